# A project that asks for oneAPI by name, in each way that real ones do.
cmake_minimum_required(VERSION 3.25)
project(ForOneApi LANGUAGES C CXX)

foreach(language C CXX)
  if(NOT CMAKE_${language}_COMPILER_ID STREQUAL IntelLLVM OR NOT CMAKE_${language}_COMPILER_VERSION VERSION_EQUAL 2025.3)
    message(FATAL_ERROR "${language} has ${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
  endif()
endforeach()

cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH tools)
find_library(runtime sycl PATHS "${tools}/../lib" NO_DEFAULT_PATH REQUIRED)
find_path(headers sycl/sycl.hpp PATHS "${tools}/../include" NO_DEFAULT_PATH REQUIRED)
find_path(opencl_headers CL/cl.h PATHS "${tools}/../include" NO_DEFAULT_PATH REQUIRED)
find_package(IntelSYCL REQUIRED)

include(CheckIPOSupported)
check_ipo_supported(LANGUAGES C)

add_executable(plain plain.c)
add_executable(squares ../../programs/squares.cpp names.cpp)
add_sycl_to_target(TARGET squares SOURCES ../../programs/squares.cpp)
target_include_directories(squares PRIVATE "${headers}")
target_link_libraries(squares PRIVATE IntelSYCL::SYCL_CXX "${runtime}")
