find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(support/SyclTests.cmake)

add_executable(values_test
  values/builtins_test.cpp
  values/half_test.cpp
  values/lookup_test.cpp
  values/marray_test.cpp
  values/vec_test.cpp)
target_link_libraries(values_test PRIVATE cohort cohort_warnings GTest::gtest_main)
target_compile_options(values_test PRIVATE -O1)
add_test(NAME values COMMAND values_test)

include(timeline/recording.cmake)
include(timeline/writers.cmake)
add_subdirectory(check)
add_subdirectory(cuda)
add_subdirectory(kernels)
add_subdirectory(linking)
add_subdirectory(location)
add_subdirectory(mpi)
add_subdirectory(runtime)
add_subdirectory(tools)
