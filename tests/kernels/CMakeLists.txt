set(sources
  atomics_test.cpp
  collectives_test.cpp
  divergent_shuffle_test.cpp
  field_cases_test.cpp
  group_memory_test.cpp
  lanes_test.cpp
  ranges_test.cpp
  reduction_test.cpp
  root_test.cpp
  whereabouts_test.cpp)

# It takes half as long to compile as all the others, which another core can take meanwhile.
set_source_files_properties(collectives_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# ptxas takes minutes over these at -O0, which is wasted where no GPU will run them.
set(unoptimised_options "")
if(NOT COHORT_TEST_GPU STREQUAL "native" AND NOT COHORT_TEST_GPU_AT_O0)
  set(unoptimised_options --gpu=none)
endif()
if(COHORT_TEST_OPENCL_IN_FULL)
  list(TRANSFORM unoptimised_options REPLACE none spirv)
endif()
set(plugin_sources ${sources})
if(COHORT_CLANG)
  list(APPEND plugin_sources plain_kernels_test.cpp tangle_test.cpp vector_code_test.cpp work_group_static_test.cpp)
endif()
cohort_test_program(kernels_plugin_O0 ROUTE plugin LEVEL O0 SPIRV SOURCES ${plugin_sources} OPTIONS ${unoptimised_options})
cohort_test_program(kernels_plugin_O2 ROUTE plugin LEVEL O2 SPIRV SOURCES ${plugin_sources})
cohort_test_program(kernels_library_O2 ROUTE library LEVEL O2 SOURCES ${sources})
# This one has the CPU run the algorithms that a GPU runs, in place of its own serial ones.
cohort_test_program(kernels_library_O0 ROUTE linked LEVEL O0 SOURCES ${sources})
target_compile_definitions(kernels_library_O0 PRIVATE COHORT_PORTABLE_COLLECTIVES)
# For scripts/check-suite.
cohort_test_program(kernels_checked ROUTE plugin LEVEL O2 SOURCES ${sources} OPTIONS --gpu=none ${fullest_check} EXCLUDE_FROM_ALL)

foreach(program kernels_plugin_O0 kernels_plugin_O2 kernels_library_O0 kernels_library_O2)
  cohort_test_on(${program} 1 2 4 8 16 32 64)
endforeach()
cohort_test_on(kernels_plugin_O0 cuda)
cohort_test_on(kernels_plugin_O2 cuda opencl8 sim:amd sim:intel sim:nvidia)
if(COHORT_TEST_OPENCL_IN_FULL)
  cohort_test_on(kernels_plugin_O0 opencl)
  cohort_test_on(kernels_plugin_O2 opencl16 opencl)
endif()

cohort_test_program(accuracy_test ROUTE plugin LEVEL O2 SPIRV SOURCES accuracy_test.cpp)
cohort_test_on(accuracy_test cpu fibers cuda opencl)

cohort_add_checked_test(NAME kernels_plugin_O2.checked COMMAND kernels_plugin_O2 --gtest_brief=1
  SUB_GROUP_SIZES 4 DEVICES sim:amd SEEDS 2 PROPERTIES TIMEOUT 600)
cohort_add_checked_test(NAME kernels_library_O0.checked COMMAND kernels_library_O0 --gtest_brief=1
  SUB_GROUP_SIZES 8 SEEDS 1 PROPERTIES TIMEOUT 600)

cohort_quick_tests(kernels_plugin_O2.cpu1 kernels_plugin_O2.cpu8 kernels_plugin_O2.cpu32 kernels_plugin_O2.sim:amd
                   kernels_plugin_O2.cuda kernels_plugin_O2.checked.cpu4.seed1 kernels_library_O0.cpu16
                   NEEDS kernels_plugin_O2 kernels_library_O0)
