# The tests of a runtime that is itself built with a sanitizer, as in the presets `address` and `thread`.
# Several host threads submit in them, and some of their launches deadlock.

add_custom_target(sanitized)
add_dependencies(sanitized debugging graphs_linked runtime_linked)

function(sanitized_test name mode)
  add_test(NAME sanitized.${name} COMMAND ${ARGN})
  # The tests ask for more memory than there is, and expect a null pointer.
  set(environment ASAN_OPTIONS=allocator_may_return_null=1 TSAN_OPTIONS=allocator_may_return_null=1
                  UBSAN_OPTIONS=print_stacktrace=1 COHORT_DEVICE=cpu COHORT_THREADS=3 ${mode})
  set_tests_properties(sanitized.${name} PROPERTIES ENVIRONMENT "${environment}" LABELS sanitized TIMEOUT 600)
endfunction()

# A sanitizer's operator new aborts where it should throw. Launches that are large for a GPU's sake would take minutes,
# and under a seed so would many others.
set(left_out "BufferBadInput.IsLargerThanMemory:*ThanAGpusGrid:Range.LongForAShortKernel")
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  # TSan ends a forked child that starts a thread, and takes address space of its own for each fiber.
  string(APPEND left_out ":ForkOnCpu.*:AddressSpaceDeathTest.*")
endif()
sanitized_test(graphs COHORT_CHECK=0 graphs_linked --gtest_brief=1)
foreach(run "unchecked;COHORT_CHECK=0;*" "checked;COHORT_CHECK=1;*" "seeded;COHORT_SEED=1;*Thread*")
  list(POP_FRONT run name mode filter)
  sanitized_test(runtime.${name} ${mode} runtime_linked --gtest_brief=1 --gtest_filter=${filter}-${left_out})
  foreach(version legal buggy)
    sanitized_test(threads_submit.${version}.${name} ${mode} debugging several_threads_submit ${version})
  endforeach()
endforeach()
