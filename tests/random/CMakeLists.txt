# The interpreter's tangles are exact, as only the plugin's are.
if(NOT COHORT_CLANG)
  return()
endif()
set(tool "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/run_random_kernels.py"
         --driver "${PROJECT_BINARY_DIR}/bin/cohort++")
add_test(NAME random.cpu COMMAND ${tool} --count 24 --ways default fibers checked O0 --least-compiled 0.6)
add_test(NAME random.few COMMAND ${tool} --seed 25 --count 2 --ways default fibers checked)
set_tests_properties(random.cpu random.few PROPERTIES TIMEOUT 600)
cohort_quick_tests(random.few)
if(COHORT_CUDA_ROOT)
  add_test(NAME random.cuda COMMAND ${tool} --count 24 --ways gpu-general gpu-specialised)
  set_tests_properties(random.cuda PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endif()
