target_sources(cohort_objects PRIVATE opencl_backend.cpp)
if(COHORT_OPENCL_INCLUDE_DIR)
  target_sources(cohort_objects PRIVATE
    command_end.cpp
    device_facts.cpp
    driver.cpp
    find_devices.cpp
    kernel_table.cpp
    launches.cpp
    opencl_device.cpp
    opencl_executor.cpp
    program_cache.cpp
    programs.cpp
    transfers.cpp
    units.cpp)
  target_include_directories(cohort_objects SYSTEM PRIVATE "${COHORT_OPENCL_INCLUDE_DIR}")
else()
  target_sources(cohort_objects PRIVATE no_opencl.cpp)
endif()
