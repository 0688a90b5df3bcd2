if(COHORT_CUDA_ROOT)
  target_sources(cohort_objects PRIVATE
    cuda_device.cpp
    cuda_executor.cpp
    device_facts.cpp
    driver.cpp
    module_table.cpp
    stream.cpp)
  target_include_directories(cohort_objects SYSTEM PRIVATE "${COHORT_CUDA_ROOT}/include")
else()
  target_sources(cohort_objects PRIVATE no_cuda.cpp)
endif()
