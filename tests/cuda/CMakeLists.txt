include(../../cmake/NvccProgram.cmake)

if(COHORT_CUDA_ROOT)
  nvcc_program(device_headers_test device_headers_test.cu "$<TARGET_FILE:GTest::gtest>")

  # A libcuda.so.1 that needs no GPU. stand_in/machine.hpp says how to use it.
  add_library(stand_in_driver SHARED stand_in/devices.cpp stand_in/memory.cpp stand_in/work.cpp)
  target_include_directories(stand_in_driver SYSTEM PRIVATE "${COHORT_CUDA_INCLUDE_DIR}")
  target_compile_features(stand_in_driver PRIVATE cxx_std_20)
  target_link_libraries(stand_in_driver PRIVATE cohort_warnings)
  cohort_unity_build(stand_in_driver)
  set_target_properties(stand_in_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY stand_in)

  add_library(stand_in_compiler SHARED stand_in/ptx_compiler.cpp)
  target_compile_definitions(stand_in_compiler PRIVATE PTXAS="${COHORT_CUDA_ROOT}/bin/ptxas")
  target_link_libraries(stand_in_compiler PRIVATE cohort_warnings)
  set_target_properties(stand_in_compiler PROPERTIES
    OUTPUT_NAME nvidia-ptxjitcompiler SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY stand_in)
  add_dependencies(stand_in_driver stand_in_compiler)

  add_executable(compiler_parts_test compiler_parts_test.cpp)
  target_compile_options(compiler_parts_test PRIVATE -O0)
  target_link_libraries(compiler_parts_test PRIVATE cohort_compile_parts GTest::gtest_main)
  add_test(NAME compiler_parts_test COMMAND compiler_parts_test --gtest_brief=1)

  set(programs discovery_test several_backends_test)
  foreach(program IN LISTS programs)
    add_executable(${program} ${program}.cpp)
    target_link_libraries(${program} PRIVATE cohort_static cohort_build_settings GTest::gtest)
    target_include_directories(${program} PRIVATE ..)
    target_compile_options(${program} PRIVATE -O0)
  endforeach()
  if(COHORT_CLANG)
    cohort_test_program(back_end_test ROUTE plugin LEVEL O0 OPTIONS --gpu=sm_90
                        SOURCES back_end_test.cpp graph_and_cluster_test.cpp recursive_kernel.cpp)
    set_source_files_properties(recursive_kernel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    cohort_test_program(optimised_kernel_test ROUTE plugin LEVEL O1 SOURCES specialise_test.cpp twin_test.cpp
                        OPTIONS --gpu=sm_90)
    list(APPEND programs back_end_test optimised_kernel_test)
  endif()
  foreach(program IN LISTS programs)
    target_include_directories(${program} SYSTEM PRIVATE "${COHORT_CUDA_INCLUDE_DIR}")
    target_link_libraries(${program} PRIVATE stand_in_driver)
    add_test(NAME stand_in.${program} COMMAND ${program} --gtest_brief=1)
    set_tests_properties(stand_in.${program} PROPERTIES TIMEOUT 600
      ENVIRONMENT "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:stand_in_driver>")  # It could lead to the real one.
    if(NOT program STREQUAL "optimised_kernel_test")
      cohort_quick_tests(stand_in.${program} NEEDS ${program})
    endif()
  endforeach()
endif()

add_test(NAME generated_code COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/check_generated_code.py"
                                     "$<TARGET_FILE:cohort++>" "${COHORT_CLANG}" "${COHORT_CUDA_ROOT}")
set_tests_properties(generated_code PROPERTIES SKIP_RETURN_CODE 77)
