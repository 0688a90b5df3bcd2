# One test body, built by several routes and run on several devices.

set(support_directory "${CMAKE_CURRENT_LIST_DIR}")

add_library(test_main STATIC "${support_directory}/main.cpp")
target_link_libraries(test_main PUBLIC cohort cohort_warnings GTest::gtest)
target_include_directories(test_main PUBLIC "${support_directory}/..")

# The --gpu option of a test, if it needs one.
function(cohort_test_gpu_option result with_spirv)
  set(targets "")
  if(COHORT_CLANG AND COHORT_CUDA_ROOT)
    list(APPEND targets ${COHORT_TEST_GPU})
  endif()
  if(COHORT_CLANG AND with_spirv)
    list(APPEND targets spirv)
  endif()
  list(JOIN targets "," targets)
  list(TRANSFORM targets PREPEND --gpu=)
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

# conda-forge's build of Intel's runtime needs its own libstdc++.
set(opencl_environment "")
if(COHORT_TEST_OPENCL)
  set(opencl_environment "OCL_ICD_VENDORS=${COHORT_TEST_OPENCL}/etc/OpenCL/vendors"
                         "LD_PRELOAD=${COHORT_TEST_OPENCL}/lib/libstdc++.so.6")
endif()

# cohort_test_program(name ROUTE plugin|library|linked LEVEL O0|O2 SOURCES ... [OPTIONS cohort++ options...]
#                     [SPIRV] [EXCLUDE_FROM_ALL])
# The plugin route includes GPU code if CUDA is on, and SPIR-V if asked to.
# Without the plugin it falls back to the library route.
# `linked` is the library route without cohort++: the program just links Cohort::cohort.
function(cohort_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 given "SPIRV;EXCLUDE_FROM_ALL" "ROUTE;LEVEL" "SOURCES;OPTIONS")
  if(given_ROUTE STREQUAL "library")
    list(APPEND given_OPTIONS "--cxx=${CMAKE_CXX_COMPILER}")
  else()
    cohort_test_gpu_option(gpu ${given_SPIRV})
    list(PREPEND given_OPTIONS ${gpu})
  endif()
  add_executable(${name} ${given_SOURCES})
  set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ${given_EXCLUDE_FROM_ALL})
  target_compile_options(${name} PRIVATE -${given_LEVEL})
  target_link_libraries(${name} PRIVATE test_main)
  cohort_unity_build(${name})
  if(NOT given_ROUTE STREQUAL "linked")
    add_sycl_to_target(TARGET ${name} OPTIONS ${given_OPTIONS})
  endif()
endfunction()

# cohort_test_on(program device...), where a device is a COHORT_DEVICE value, a number for the CPU at that
# sub-group size, `fibers` for the CPU with no vector code, or `specialised` for a GPU that compiles each launch anew.
# `opencl8` is OpenCL at that size. With no GPU, the runs on one show as skipped.
function(cohort_test_on program)
  foreach(device IN LISTS ARGN)
    set(environment "COHORT_DEVICE=${device}")
    if(device MATCHES "^[0-9]+$")
      set(environment "COHORT_DEVICE=cpu;COHORT_SUB_GROUP_SIZE=${device}")
      set(device "cpu${device}")
    elseif(device STREQUAL "fibers")
      set(environment "COHORT_DEVICE=cpu;COHORT_FIBERS=1")
    elseif(device STREQUAL "specialised")
      set(environment "COHORT_DEVICE=cuda;COHORT_SPECIALISE=force")
    endif()
    if(device MATCHES "^opencl([0-9]*)$")
      set(environment "COHORT_DEVICE=opencl;COHORT_SUB_GROUP_SIZE=${CMAKE_MATCH_1}" ${opencl_environment})
    endif()
    list(APPEND environment "COHORT_CACHE=${PROJECT_BINARY_DIR}/cache")
    add_test(NAME ${program}.${device} COMMAND ${program} --gtest_brief=1)
    set_tests_properties(${program}.${device} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)
  endforeach()
endfunction()
