target_sources(cohort_objects PRIVATE cuda_backend.cpp gpus.cpp)
if(COHORT_CUDA_ROOT)
  target_sources(cohort_objects PRIVATE
    allocation_map.cpp
    call_stack.cpp
    cuda_device.cpp
    cuda_executor.cpp
    device_facts.cpp
    device_memory.cpp
    driver.cpp
    gpu_clock.cpp
    load_failure.cpp
    module_table.cpp
    pattern_filler.cpp
    result_pages.cpp
    stream.cpp
    transfers.cpp)
  target_include_directories(cohort_objects SYSTEM PRIVATE "${COHORT_CUDA_INCLUDE_DIR}")
else()
  target_sources(cohort_objects PRIVATE no_cuda.cpp)
endif()
