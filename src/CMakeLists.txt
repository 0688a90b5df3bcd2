# The runtime is static, so that a program carries it to any machine. The objects that it needs of Boost.Context
# and libbacktrace go into the same archive, so that users need neither.
function(cohort_extract_objects result archive pattern)
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/${result}")
  file(MAKE_DIRECTORY "${directory}")
  execute_process(COMMAND "${CMAKE_AR}" t "${archive}" OUTPUT_VARIABLE members COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "${pattern}[^\n]*" objects "${members}")
  execute_process(COMMAND "${CMAKE_AR}" xo "${archive}" ${objects} WORKING_DIRECTORY "${directory}"
                  COMMAND_ERROR_IS_FATAL ANY)
  list(TRANSFORM objects PREPEND "${directory}/")
  set(${result} ${objects} PARENT_SCOPE)
endfunction()
cohort_extract_objects(context_objects "${COHORT_BOOST_CONTEXT_LIBRARY}" "(jump|make)_")

# GCC keeps libbacktrace among its own files, where only it looks for headers.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
cmake_path(GET libgcc PARENT_PATH gcc_directory)
find_library(COHORT_BACKTRACE_LIBRARY libbacktrace.a HINTS "${gcc_directory}")
find_file(COHORT_BACKTRACE_HEADER backtrace.h HINTS "${gcc_directory}/include")
if(NOT COHORT_BACKTRACE_LIBRARY OR NOT COHORT_BACKTRACE_HEADER)
  message(FATAL_ERROR "Cohort needs the static libbacktrace, which comes with g++ on Debian and Ubuntu. Elsewhere, "
                      "install it and add its prefix to CMAKE_PREFIX_PATH.")
endif()
cohort_extract_objects(backtrace_objects "${COHORT_BACKTRACE_LIBRARY}" "[a-z]")
configure_file("${COHORT_BACKTRACE_HEADER}" backtrace_include/backtrace.h COPYONLY)

add_library(cohort_objects OBJECT)
foreach(part api check cpu cuda runtime timeline)
  add_subdirectory(${part})
endforeach()

add_library(cohort STATIC $<TARGET_OBJECTS:cohort_objects> ${backtrace_objects} ${context_objects})
add_library(Cohort::cohort ALIAS cohort)
add_library(cohort_static ALIAS cohort)

target_include_directories(cohort_objects PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(cohort_objects PRIVATE cohort_build_settings)
set_target_properties(cohort_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(cohort PUBLIC cxx_std_20)
target_include_directories(cohort PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:include>")
target_include_directories(cohort_objects SYSTEM PRIVATE "${COHORT_BOOST_INCLUDE_DIR}" "${COHORT_HWLOC_INCLUDE_DIR}"
  "${CMAKE_CURRENT_BINARY_DIR}/backtrace_include")
target_link_libraries(cohort PRIVATE
  "$<BUILD_INTERFACE:${COHORT_HWLOC_LIBRARY}>" -pthread ${CMAKE_DL_LIBS})
set_target_properties(cohort PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
# Parsing these is half of the time that a file takes to compile. But this would defeat ccache.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  target_precompile_headers(cohort_objects PRIVATE <algorithm> <map> runtime/queue.hpp runtime/text.hpp)
endif()
# The scheduler's calls to itself can then be inlined.
target_compile_options(cohort_objects PRIVATE -fno-semantic-interposition)
# Without probes, a large frame would step over the guard of its fiber's stack.
target_compile_options(cohort INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fstack-clash-protection>)
set_source_files_properties(cpu/sanitizers.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
install(TARGETS cohort EXPORT CohortTargets ARCHIVE DESTINATION lib)

# Only --races links this, since it defines the symbols of ThreadSanitizer's runtime. It is always optimised: a
# call to an inline function could reach the program's instrumented copy, and so call itself.
add_library(cohort_races STATIC
  check/races/access.cpp
  check/races/atomic_hooks.cpp
  check/races/call_tree.cpp
  check/races/group_order.cpp
  check/races/hooks.cpp
  check/races/knowledge.cpp
  check/races/launch_state.cpp
  check/races/runs.cpp
  check/races/shadow.cpp
  check/races/wide_atomic_hooks.cpp)
add_library(Cohort::races ALIAS cohort_races)
target_link_libraries(cohort_races PUBLIC cohort PRIVATE "$<BUILD_INTERFACE:cohort_build_settings>")
target_compile_options(cohort_races PRIVATE -O2 -fno-sanitize=all -fno-semantic-interposition)
set(COHORT_RACES_LINK_OPTION "-Wl,--undefined=__tsan_init")
foreach(function memcpy memmove memset __cxa_guard_acquire __cxa_guard_release __cxa_guard_abort)
  string(APPEND COHORT_RACES_LINK_OPTION ",--wrap=${function}")
endforeach()
set(COHORT_RACES_LINK_OPTION "${COHORT_RACES_LINK_OPTION}" PARENT_SCOPE)
target_link_options(cohort_races INTERFACE "${COHORT_RACES_LINK_OPTION}")
set_target_properties(cohort_races PROPERTIES
  EXPORT_NAME races
  POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
install(TARGETS cohort_races EXPORT CohortTargets ARCHIVE DESTINATION lib)
