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
set_tests_properties(random.opencl PROPERTIES ENVIRONMENT "${opencl_environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)

function(opencl_seed name seed width)
  add_test(NAME random.opencl_${name} COMMAND ${tool} --seed ${seed} --count 1 --width ${width} --ways opencl-O0)
  set_tests_properties(random.opencl_${name} PROPERTIES
    ENVIRONMENT "${opencl_environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()
opencl_seed(cleanups 305 32)  # A loop ends in cleanups, for which clang makes a second slot only in SPIR-V.
opencl_seed(joins 16267 16)  # Lanes meet by ways that the driver takes for one.
opencl_seed(turns 8096 8)  # The driver hangs if it takes lanes to disagree on whose turn it is.
opencl_seed(lifetimes 8085 8)  # The driver would carry a private variable from lane to lane.

if(COHORT_CUDA_ROOT)
  add_test(NAME random.cuda COMMAND ${tool} --count 24 --ways gpu-general gpu-specialised)
  set_tests_properties(random.cuda PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endif()
