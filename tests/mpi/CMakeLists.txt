add_executable(rank_test rank_test.cpp)
target_link_libraries(rank_test PRIVATE cohort_static cohort_build_settings GTest::gtest_main)
add_test(NAME mpi.ranks COMMAND rank_test)

# MPIEXEC_EXECUTABLE is in the cache if the examples found MPI.
foreach(name merge job)
  add_test(NAME mpi.${name} COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
  set_tests_properties(mpi.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
    "BUILD_DIRECTORY=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/tools;MPIEXEC=${MPIEXEC_EXECUTABLE}")
endforeach()
cohort_quick_tests(mpi.ranks mpi.merge NEEDS rank_test write_synthetic)
