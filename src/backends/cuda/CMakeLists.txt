target_sources(cohort_objects PRIVATE cuda_backend.cpp gpus.cpp)
if(COHORT_CUDA_ROOT)
  target_sources(cohort_objects PRIVATE
    allocation_map.cpp
    call_stack.cpp
    captured_graph.cpp
    clusters.cpp
    cuda_device.cpp
    cuda_executor.cpp
    device_facts.cpp
    device_memory.cpp
    driver.cpp
    driver_pool.cpp
    gpu_clock.cpp
    kernel_memory.cpp
    launches.cpp
    load_failure.cpp
    module_table.cpp
    pattern_filler.cpp
    result_pages.cpp
    specialise/cache_file.cpp
    specialise/compiler_process.cpp
    specialise/compiler_queue.cpp
    specialise/kernel_versions.cpp
    specialise/launch_history.cpp
    specialise/specialiser.cpp
    specialise/trial.cpp
    stream.cpp
    transfers.cpp)
  target_include_directories(cohort_objects SYSTEM PRIVATE "${COHORT_CUDA_INCLUDE_DIR}")

  # The runtime holds this program as data.
  add_library(cohort_compile_parts OBJECT
    ../../support/cache.cpp
    ../../support/file_descriptor.cpp
    specialise/cache_file.cpp
    specialise/compiler/cache_writer.cpp
    specialise/compiler/rewrite_ptx.cpp)
  target_include_directories(cohort_compile_parts PUBLIC "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(cohort_compile_parts PUBLIC cohort_build_settings)
  add_executable(cohort-compile specialise/compiler/main.cpp)
  target_link_libraries(cohort-compile PRIVATE cohort_compile_parts ZLIB::ZLIB ${CMAKE_DL_LIBS} -s)
  set(as_data "${CMAKE_CURRENT_BINARY_DIR}/compiler_program${CMAKE_CXX_OUTPUT_EXTENSION}")
  add_custom_command(OUTPUT "${as_data}"
    COMMAND "${CMAKE_CXX_COMPILER}" -c "-Wa,-I$<TARGET_FILE_DIR:cohort-compile>"
            "${CMAKE_CURRENT_SOURCE_DIR}/specialise/compiler_program.s" -o "${as_data}"
    DEPENDS cohort-compile specialise/compiler_program.s)
  add_custom_target(cohort_compiler_program DEPENDS "${as_data}")
  set(compiler_program "${as_data}" PARENT_SCOPE)
else()
  target_sources(cohort_objects PRIVATE no_cuda.cpp)
endif()
