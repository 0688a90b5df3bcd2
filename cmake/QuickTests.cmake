# `scripts/test --quick` builds the target `quick`, and runs the tests that have the label `quick`.
add_custom_target(quick)
add_dependencies(quick cohort++ cohort-info cohort-timeline)

# cohort_quick_tests(test... [NEEDS target...])
#
# Puts tests of this directory among the quick ones. NEEDS names what they run, besides the product. After a change to
# one source of the runtime, all of them together must answer within two minutes on two cores.
function(cohort_quick_tests)
  cmake_parse_arguments(PARSE_ARGV 0 given "" "" NEEDS)
  set_property(TEST ${given_UNPARSED_ARGUMENTS} APPEND PROPERTY LABELS quick)
  if(given_NEEDS)
    add_dependencies(quick ${given_NEEDS})
  endif()
endfunction()
