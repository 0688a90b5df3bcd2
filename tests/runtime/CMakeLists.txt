set(device_code_sources device_code_test.cpp device_math_test.cpp)
# What these two see of the headers depends on their own order of includes.
set_source_files_properties(${device_code_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(sources
  accessor_test.cpp
  async_error_test.cpp
  bad_input_test.cpp
  buffer_test.cpp
  dependency_test.cpp
  device_test.cpp
  event_test.cpp
  extension_test.cpp
  hierarchical_test.cpp
  host_threads_test.cpp
  kernel_query_test.cpp
  launch_test.cpp
  loop_test.cpp
  process_test.cpp
  repeated_launch_test.cpp
  specialization_test.cpp
  stream_test.cpp
  usm_test.cpp
  ${device_code_sources})
cohort_test_program(runtime_test ROUTE plugin LEVEL O2 SPIRV SOURCES ${sources})
cohort_test_on(runtime_test cpu sim:nvidia sim:amd sim:intel cuda specialised opencl)
cohort_quick_tests(runtime_test.cpu runtime_test.sim:nvidia runtime_test.cuda NEEDS runtime_test)

# For scripts/sanitize and scripts/check-suite.
cohort_test_program(runtime_linked ROUTE linked LEVEL O0 SOURCES ${sources} EXCLUDE_FROM_ALL)
cohort_test_program(runtime_checked ROUTE plugin LEVEL O2 SOURCES ${sources} OPTIONS --gpu=none ${fullest_check} EXCLUDE_FROM_ALL)

if(COHORT_CLANG)
  target_sources(runtime_test PRIVATE attribute_test.cpp)
  target_sources(runtime_checked PRIVATE attribute_test.cpp)
endif()

# Only an empty COHORT_DEVICE shows both kinds of device.
add_test(NAME runtime_test.cpu_and_gpu COMMAND runtime_test --gtest_filter=CpuAndGpu.*)
set_tests_properties(runtime_test.cpu_and_gpu PROPERTIES
  ENVIRONMENT "COHORT_DEVICE=" SKIP_REGULAR_EXPRESSION "SKIPPED" TIMEOUT 600)

cohort_test_program(device_code_test_O0 ROUTE plugin LEVEL O0 SPIRV SOURCES ${device_code_sources})
cohort_test_on(device_code_test_O0 cpu cuda opencl)
