# A project that knows nothing of Cohort. Each check stops the configuration if cohort++ gives a wrong answer.
cmake_minimum_required(VERSION 3.25)
project(Unaware LANGUAGES CXX)

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "^(Clang|GNU)$")
  message(FATAL_ERROR "The compiler poses as ${CMAKE_CXX_COMPILER_ID}")
endif()
if(NOT "stdc++" IN_LIST CMAKE_CXX_IMPLICIT_LINK_LIBRARIES OR NOT "/usr/include" IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
  message(FATAL_ERROR "The compiler's own libraries or include path are unknown")
endif()
find_library(maths m REQUIRED)

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag("-fsycl -Wno-sycl-strict" takes_sycl)
check_cxx_compiler_flag(-fnovel takes_anything)
if(NOT takes_sycl OR takes_anything)
  message(FATAL_ERROR "A probe of flags has the wrong result")
endif()

set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
try_compile(compiles SOURCE_FROM_CONTENT pass.cpp "#ifdef __NVPTX__\n#warning In a pass for NVIDIA\n#endif\n" OUTPUT_VARIABLE log)
if(log MATCHES "In a pass for NVIDIA")
  message(STATUS "Builds for NVIDIA")
endif()

add_executable(squares ../programs/squares.cpp)
