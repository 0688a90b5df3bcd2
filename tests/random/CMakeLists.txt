# The interpreter's tangles are exact, as only the plugin's are.
if(NOT COHORT_CLANG)
  return()
endif()
set(tool "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/run_random_kernels.py"
         --driver "${PROJECT_BINARY_DIR}/bin/cohort++")
add_test(NAME random.cpu COMMAND ${tool} --count 24 --ways default fibers checked O0 --least-compiled 0.6)
add_test(NAME random.narrow COMMAND ${tool} --seed 27 --count 4 --width 8 --ways default fibers)
add_test(NAME random.wide COMMAND ${tool} --seed 31 --count 4 --width 64 --ways default fibers)
add_test(NAME random.few COMMAND ${tool} --seed 25 --count 2 --ways default fibers checked)
set_tests_properties(random.cpu random.narrow random.wide random.few PROPERTIES TIMEOUT 600)
cohort_quick_tests(random.few)
add_test(NAME random.opencl COMMAND ${tool} --seed 8000 --count 10 --width 8 --ways opencl-O0)
# A loop of this one ends in cleanups, for which clang makes a second slot only in SPIR-V.
add_test(NAME random.opencl_cleanups COMMAND ${tool} --seed 305 --count 1 --ways opencl-O0)
# Lanes of this one meet by ways that the driver takes for one.
add_test(NAME random.opencl_joins COMMAND ${tool} --seed 16267 --count 1 --width 16 --ways opencl-O0)
# A short sub-group of this one has a private variable that the driver would carry from lane to lane.
add_test(NAME random.opencl_lifetimes COMMAND ${tool} --seed 8085 --count 1 --width 8 --ways opencl-O0)
set_tests_properties(random.opencl random.opencl_cleanups random.opencl_joins random.opencl_lifetimes PROPERTIES
  ENVIRONMENT "${opencl_environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)
if(COHORT_CUDA_ROOT)
  add_test(NAME random.cuda COMMAND ${tool} --count 24 --ways gpu-general gpu-specialised)
  set_tests_properties(random.cuda PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endif()
