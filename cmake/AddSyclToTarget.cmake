set(COHORT_OPTIONS "" CACHE STRING "Options of cohort++ for every SYCL target, such as --gpu=sm_90")

# add_sycl_to_target(TARGET target [SOURCES ...] [OPTIONS ...])
#
# Has cohort++ compile the target's C++ sources, and links the runtime. OPTIONS are cohort++'s own, and follow
# COHORT_OPTIONS. SOURCES is accepted as other implementations spell it; every source of the target is SYCL.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 given "" TARGET "SOURCES;OPTIONS")
  if(NOT TARGET "${given_TARGET}")
    message(FATAL_ERROR "add_sycl_to_target: '${given_TARGET}' is no target. Call add_sycl_to_target(TARGET name).")
  endif()
  get_property(driver GLOBAL PROPERTY COHORT_DRIVER)
  set(launcher "${driver}" ${COHORT_OPTIONS} ${given_OPTIONS} --launcher)
  set_target_properties(${given_TARGET} PROPERTIES
    CXX_COMPILER_LAUNCHER "${launcher}")
  # Set directly, since target_link_libraries would tie the caller to one of its two signatures.
  set_property(TARGET ${given_TARGET} APPEND PROPERTY LINK_LIBRARIES Cohort::cohort)
  set_property(TARGET ${given_TARGET} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Cohort::cohort)
  if("--races" IN_LIST launcher)
    set_property(TARGET ${given_TARGET} APPEND PROPERTY LINK_LIBRARIES Cohort::races)
    set_property(TARGET ${given_TARGET} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Cohort::races)
  endif()
  add_dependencies(${given_TARGET} Cohort::cohort++)
endfunction()
