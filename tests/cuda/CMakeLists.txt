include(../../cmake/NvccProgram.cmake)

if(COHORT_CUDA_ROOT)
  nvcc_program(device_headers_test device_headers_test.cu "$<TARGET_FILE:GTest::gtest>")

  # A libcuda.so.1 that needs no GPU. stand_in/machine.hpp says how to use it.
  add_library(stand_in_driver SHARED stand_in/devices.cpp stand_in/memory.cpp stand_in/work.cpp)
  target_include_directories(stand_in_driver SYSTEM PRIVATE "${COHORT_CUDA_ROOT}/include")
  target_compile_features(stand_in_driver PRIVATE cxx_std_20)
  target_link_libraries(stand_in_driver PRIVATE cohort_warnings)
  set_target_properties(stand_in_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY stand_in)
endif()

add_test(NAME generated_code COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/check_generated_code.py"
                                     "$<TARGET_FILE:cohort++>" "${COHORT_CLANG}" "${COHORT_CUDA_ROOT}")
set_tests_properties(generated_code PROPERTIES SKIP_RETURN_CODE 77)
