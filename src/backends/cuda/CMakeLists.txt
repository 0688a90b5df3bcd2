target_sources(cohort_objects PRIVATE cuda_backend.cpp gpus.cpp)
set_source_files_properties(cuda_backend.cpp TARGET_DIRECTORY cohort_objects PROPERTIES
  COMPILE_DEFINITIONS "COHORT_WITH_CUDA=$<BOOL:${COHORT_CUDA_ROOT}>")
if(COHORT_CUDA_ROOT)
  target_sources(cohort_objects PRIVATE
    call_stack.cpp
    cuda_device.cpp
    cuda_executor.cpp
    device_facts.cpp
    device_memory.cpp
    driver.cpp
    gpu_clock.cpp
    load_failure.cpp
    module_table.cpp
    stream.cpp
    transfers.cpp)
  target_include_directories(cohort_objects SYSTEM PRIVATE "${COHORT_CUDA_INCLUDE_DIR}")
endif()
