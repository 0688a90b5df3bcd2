# What find_package(IntelSYCL) gives a project whose compiler is in this folder.
get_filename_component(_cohort_oneapi "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
get_filename_component(_cohort_own_driver "${_cohort_oneapi}/bin/icpx" REALPATH)
get_filename_component(_cohort_given_driver "${CMAKE_CXX_COMPILER}" REALPATH)
if(NOT _cohort_given_driver STREQUAL _cohort_own_driver)
  set(IntelSYCL_FOUND FALSE)
  set(IntelSYCL_NOT_FOUND_MESSAGE
      "This package is Cohort's, and needs its compiler: configure with -DCMAKE_CXX_COMPILER=${_cohort_oneapi}/bin/icpx")
  return()
endif()

set(SYCL_COMPILER "${CMAKE_CXX_COMPILER}")
set(SYCL_FLAGS -fsycl)
set(SYCL_LINK_FLAGS -fsycl)
set(SYCL_INCLUDE_DIR "${_cohort_oneapi}/include")
set(SYCL_LIBRARY_DIR "${_cohort_oneapi}/lib")
set(SYCL_LIBRARY "${SYCL_LIBRARY_DIR}/libsycl.so")
set(SYCL_LANGUAGE_VERSION 202012)

if(NOT TARGET IntelSYCL::SYCL_CXX)
  add_library(IntelSYCL::SYCL_CXX INTERFACE IMPORTED)
  set_target_properties(IntelSYCL::SYCL_CXX PROPERTIES INTERFACE_COMPILE_OPTIONS -fsycl INTERFACE_LINK_OPTIONS -fsycl)
endif()

# Every C++ source is SYCL to this compiler, so SOURCES is not needed.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 given "" TARGET SOURCES)
  if(NOT TARGET "${given_TARGET}")
    message(FATAL_ERROR "add_sycl_to_target: '${given_TARGET}' is no target. Call add_sycl_to_target(TARGET name).")
  endif()
  set_property(TARGET ${given_TARGET} APPEND PROPERTY LINK_OPTIONS -fsycl)
endfunction()
