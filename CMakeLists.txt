cmake_minimum_required(VERSION 3.25)
project(Cohort VERSION 0.1.0 LANGUAGES CXX)

# In another project's build, this option is that project's.
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and examples" ON)
endif()
option(COHORT_BUILD_EXAMPLES "Build the examples even without the tests" OFF)
option(COHORT_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(COHORT_ENABLE_PLUGIN "Build the clang plugin, if LLVM 22 is found" ON)
option(COHORT_ENABLE_CUDA "Build the CUDA back end, if a toolkit is found" ON)
option(COHORT_TEST_GPU_AT_O0 "Give the -O0 kernel tests GPU code even if COHORT_TEST_GPU is not native" OFF)
option(COHORT_PACKAGE "Configure CPack" ${PROJECT_IS_TOP_LEVEL})
option(COHORT_WERROR "Treat warnings as errors" OFF)
set(COHORT_TEST_GPU sm_90 CACHE STRING "The architecture that tests, examples and benchmarks are built for")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# Another project that names no build type still gets a fast runtime.
add_compile_options($<$<CONFIG:>:-O2>)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/cohort/abi.hpp)
file(STRINGS include/cohort/abi.hpp COHORT_ABI REGEX "^#define COHORT_ABI ")
string(REGEX MATCH "[0-9]+$" COHORT_ABI "${COHORT_ABI}")

include(cmake/FindDependencies.cmake)
include(cmake/AddSyclToTarget.cmake)
include(cmake/CohortCheckedTest.cmake)

add_library(cohort_warnings INTERFACE)
target_compile_options(cohort_warnings INTERFACE -Wall -Wextra $<$<BOOL:${COHORT_WERROR}>:-Werror>)

add_library(cohort_build_settings INTERFACE)
target_link_libraries(cohort_build_settings INTERFACE cohort_warnings)
target_compile_options(cohort_build_settings INTERFACE -Wconversion)
target_compile_definitions(cohort_build_settings INTERFACE COHORT_VERSION="${PROJECT_VERSION}")
target_include_directories(cohort_build_settings INTERFACE src)

# The build tree has the layout of an installed one, so cohort++ works from either.
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
endif()
set_property(GLOBAL PROPERTY COHORT_PREFIX "${PROJECT_BINARY_DIR}")

add_subdirectory(src)
if(COHORT_CLANG)
  add_subdirectory(plugin)
endif()
add_subdirectory(tools)

include(cmake/Packaging.cmake)

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
elseif(COHORT_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(COHORT_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
