# cohort_add_checked_test(NAME name COMMAND command [argument...]
#                         [SUB_GROUP_SIZES size...] [DEVICES device...] [SEEDS count] [PROPERTIES name value...])
#
# Registers the command as tests with COHORT_CHECK=1: on the CPU at each sub-group size and on each sim: device,
# there with the usual schedule and with the seeds from 1 to `count`. They are named like name.cpu16 and
# name.sim:amd.seed2, and have the label `checked`. With neither list, it takes every size and device. The default
# count is 3.
function(cohort_add_checked_test)
  cmake_parse_arguments(PARSE_ARGV 0 given "" "NAME;SEEDS" "COMMAND;SUB_GROUP_SIZES;DEVICES;PROPERTIES")
  if(NOT given_NAME OR NOT given_COMMAND OR given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cohort_add_checked_test: call it as cohort_add_checked_test(NAME name COMMAND command ...).")
  endif()
  if(NOT DEFINED given_SEEDS)
    set(given_SEEDS 3)
  elseif(NOT given_SEEDS MATCHES "^[0-9]+$")
    message(FATAL_ERROR "cohort_add_checked_test: SEEDS is '${given_SEEDS}'. Give the number of seeds.")
  endif()
  if(NOT DEFINED given_SUB_GROUP_SIZES AND NOT DEFINED given_DEVICES)
    set(given_SUB_GROUP_SIZES 1 2 4 8 16 32 64)
    set(given_DEVICES sim:nvidia sim:amd sim:intel)
  endif()

  foreach(place IN LISTS given_SUB_GROUP_SIZES given_DEVICES)
    # Every variable is set, if only to nothing, so that none comes from the caller's environment.
    if(place MATCHES "^(1|2|4|8|16|32|64)$")
      set(environment COHORT_DEVICE=cpu COHORT_SUB_GROUP_SIZE=${place})
      set(place cpu${place})
    elseif(place MATCHES "^sim:(nvidia|amd|intel)$")
      set(environment COHORT_DEVICE=${place} COHORT_SUB_GROUP_SIZE=)
    else()
      message(FATAL_ERROR "cohort_add_checked_test: '${place}' is no sub-group size or device. Use 1, 2, 4, 8, 16, "
                          "32 or 64, and sim:nvidia, sim:amd or sim:intel.")
    endif()
    foreach(seed RANGE ${given_SEEDS})
      set(name "${given_NAME}.${place}.seed${seed}")
      if(seed EQUAL 0)
        set(name "${given_NAME}.${place}")
        set(seed "")
      endif()
      add_test(NAME "${name}" COMMAND ${given_COMMAND})
      if(given_PROPERTIES)
        set_tests_properties("${name}" PROPERTIES ${given_PROPERTIES})
      endif()
      set_property(TEST "${name}" APPEND PROPERTY ENVIRONMENT ${environment} COHORT_CHECK=1 COHORT_SEED=${seed})
      set_property(TEST "${name}" APPEND PROPERTY LABELS checked)
    endforeach()
  endforeach()
endfunction()
