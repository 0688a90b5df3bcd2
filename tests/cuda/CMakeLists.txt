include(../../cmake/NvccProgram.cmake)

if(COHORT_CUDA_ROOT)
  nvcc_program(device_headers_test device_headers_test.cu "$<TARGET_FILE:GTest::gtest>")
endif()

add_test(NAME generated_code COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/check_generated_code.py"
                                     "$<TARGET_FILE:cohort++>" "${COHORT_CLANG}" "${COHORT_CUDA_ROOT}")
set_tests_properties(generated_code PROPERTIES SKIP_RETURN_CODE 77)
