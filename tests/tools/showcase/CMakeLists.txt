# A user's project of two source files. test_packages.py copies them in beside this file.
cmake_minimum_required(VERSION 3.25)
project(Showcase LANGUAGES CXX)

if(COHORT_URL)
  include(FetchContent)
  FetchContent_Declare(Cohort GIT_REPOSITORY "${COHORT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(Cohort)
else()
  find_package(Cohort 0.1 REQUIRED)
endif()

include(CTest)
if(NOT BUILD_TESTING)
  message(FATAL_ERROR "Cohort has switched off this project's tests")
endif()

add_executable(showcase bfs/main.cpp static_kernel.cpp)
target_compile_definitions(showcase PRIVATE VALUE=1234)
add_sycl_to_target(TARGET showcase OPTIONS ${LINKING})
install(TARGETS showcase)
