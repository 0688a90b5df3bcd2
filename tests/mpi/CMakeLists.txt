add_executable(rank_test rank_test.cpp)
target_link_libraries(rank_test PRIVATE cohort cohort_build_settings GTest::gtest_main)
add_test(NAME mpi.ranks COMMAND rank_test --gtest_filter=-Gpus.*)

if(COHORT_CUDA_ROOT)
  # A stand-in for NVIDIA's driver, with three GPUs that run nothing.
  add_library(three_gpus SHARED refusing_driver.cpp three_gpus.cpp)
  target_include_directories(three_gpus SYSTEM PRIVATE "${COHORT_CUDA_ROOT}/include")
  target_link_libraries(three_gpus PRIVATE cohort_build_settings)
  set_target_properties(three_gpus PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY three_gpus)
  add_test(NAME mpi.gpus COMMAND rank_test --gtest_filter=Gpus.*)
  set_tests_properties(mpi.gpus PROPERTIES  # The checker would hide the GPUs.
    ENVIRONMENT "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:three_gpus>;COHORT_DEVICE=;COHORT_CHECK=;COHORT_SEED=")
endif()

# MPIEXEC_EXECUTABLE is in the cache if the examples found MPI.
foreach(name merge job)
  add_test(NAME mpi.${name} COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
  set_tests_properties(mpi.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
    "BUILD_DIRECTORY=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/tools;MPIEXEC=${MPIEXEC_EXECUTABLE}")
endforeach()
