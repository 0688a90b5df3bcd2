find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(support/SyclTests.cmake)

add_executable(values_test
  values/bfloat16_test.cpp
  values/builtins_test.cpp
  values/complex_math_test.cpp
  values/exp_log_test.cpp
  values/half_test.cpp
  values/lookup_test.cpp
  values/marray_test.cpp
  values/vec_test.cpp)
target_link_libraries(values_test PRIVATE cohort cohort_warnings GTest::gtest_main)
target_include_directories(values_test PRIVATE .)
target_compile_options(values_test PRIVATE -O1 -ffp-contract=off)
# An x86-64 compiler fuses only for a processor that it has been told of.
set(processor $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-march=native>)
foreach(build "plain;-ffp-contract=off" "fused;${processor};-ffp-contract=fast" "fast_math;${processor};-ffast-math")
  list(POP_FRONT build name)
  add_library(exp_log_${name} OBJECT values/exp_log_loops.cpp)
  target_include_directories(exp_log_${name} PRIVATE ../include)
  target_compile_options(exp_log_${name} PRIVATE -O3 -DBUILD=${name} ${build})
  target_link_libraries(values_test PRIVATE exp_log_${name})
endforeach()
add_test(NAME values COMMAND values_test)
cohort_quick_tests(values NEEDS values_test)

include(timeline/recording.cmake)
include(timeline/writers.cmake)
add_subdirectory(check)
add_subdirectory(clusters)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(docs)
add_subdirectory(graphs)
add_subdirectory(kernels)
add_subdirectory(linking)
add_subdirectory(location)
add_subdirectory(modules)
add_subdirectory(mpi)
add_subdirectory(opencl)
add_subdirectory(passes)
add_subdirectory(plugin)
add_subdirectory(random)
add_subdirectory(runtime)
add_subdirectory(tools)
add_subdirectory(toy)
