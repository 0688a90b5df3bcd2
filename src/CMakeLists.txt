# The objects that the runtime needs of Boost.Context and libbacktrace go into it, so that users need neither.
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
cohort_extract_objects(context_objects "${COHORT_BOOST_CONTEXT_LIBRARY}" "(jump|make|ontop)_")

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

# Its licence, which heads that file, must go with its objects.
file(READ "${COHORT_BACKTRACE_HEADER}" backtrace_text)
string(FIND "${backtrace_text}" "*/" notice_end)
string(SUBSTRING "${backtrace_text}" 0 ${notice_end} notice)
file(CONFIGURE OUTPUT LICENSE.libbacktrace CONTENT "${notice}*/\n" @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/LICENSE.libbacktrace" DESTINATION share/doc/cohort)

set(COHORT_RACES_LINK_OPTION "-Wl,--undefined=__tsan_init")
foreach(function memcpy memmove memset __cxa_guard_acquire __cxa_guard_release __cxa_guard_abort)
  string(APPEND COHORT_RACES_LINK_OPTION ",--wrap=${function}")
endforeach()
set(COHORT_RACES_LINK_OPTION "${COHORT_RACES_LINK_OPTION}" PARENT_SCOPE)
set(COHORT_CHECK_LINK_OPTION "-Wl,--undefined=__msan_warning,--wrap=pthread_mutex_lock,--wrap=pthread_mutex_trylock")
set(COHORT_CHECK_LINK_OPTION "${COHORT_CHECK_LINK_OPTION}" PARENT_SCOPE)

add_library(cohort_runtime_settings INTERFACE)
target_link_libraries(cohort_runtime_settings INTERFACE cohort_build_settings)
target_include_directories(cohort_runtime_settings INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(cohort_runtime_settings INTERFACE COHORT_IN_RUNTIME)
# The scheduler's calls to itself can then be inlined.
target_compile_options(cohort_runtime_settings INTERFACE -fno-semantic-interposition -fvisibility-inlines-hidden)

add_library(cohort_objects OBJECT backends/cpu/launch/worker_state.cpp runtime/process/module_lifetime.cpp)
foreach(part api backends/cpu backends/cpu/check backends/cuda backends/opencl
             runtime support timeline/format timeline/record)
  add_subdirectory(${part})
endforeach()
target_link_libraries(cohort_objects PRIVATE cohort_runtime_settings)
target_include_directories(cohort_objects SYSTEM PRIVATE "${COHORT_BOOST_INCLUDE_DIR}" "${COHORT_HWLOC_INCLUDE_DIR}"
  "${CMAKE_CURRENT_BINARY_DIR}/backtrace_include")
set_target_properties(cohort_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
# Parsing these is half of the time that a file takes to compile. But this would defeat ccache.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  target_precompile_headers(cohort_objects PRIVATE <algorithm> <map> runtime/commands/queue.hpp support/text.hpp)
endif()
set_source_files_properties(backends/cpu/stacks/sanitizers.cpp PROPERTIES
  COMPILE_OPTIONS -fno-sanitize=all SKIP_PRECOMPILE_HEADERS ON)

add_library(cohort_module STATIC runtime/process/module_mark.cpp)
target_include_directories(cohort_module PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(cohort_module PRIVATE "$<BUILD_INTERFACE:cohort_build_settings>")
# With -flto, the linker drops every copy of an inline variable if one of them is a unique symbol.
target_compile_options(cohort_module PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
target_link_options(cohort_module INTERFACE -Wl,--undefined=__cohort_module_mark)
set_target_properties(cohort_module PROPERTIES
  EXPORT_NAME module
  POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
install(TARGETS cohort_module EXPORT CohortTargets ARCHIVE DESTINATION lib)

add_library(cohort SHARED)
add_library(cohort_static STATIC)
add_library(Cohort::cohort ALIAS cohort)
add_library(Cohort::static ALIAS cohort_static)
add_library(Cohort::module ALIAS cohort_module)
foreach(library cohort cohort_static)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:cohort_objects> $<TARGET_OBJECTS:cohort_unwatched>
                                   ${backtrace_objects} ${context_objects} ${compiler_program})
  if(compiler_program)
    add_dependencies(${library} cohort_compiler_program)
  endif()
  target_compile_features(${library} PUBLIC cxx_std_20)
  target_include_directories(${library} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:include>")
  target_link_libraries(${library} PRIVATE "$<BUILD_INTERFACE:${COHORT_HWLOC_LIBRARY}>" -pthread ${CMAKE_DL_LIBS})
  target_compile_definitions(${library} INTERFACE $<$<NOT:$<BOOL:$<TARGET_PROPERTY:COHORT_IS_SYCL>>>:COHORT_LIBRARY_ROUTE>)
  # Without probes, a large frame would step over the guard of its fiber's stack.
  target_compile_options(${library} INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fstack-clash-protection>)
  set_target_properties(${library} PROPERTIES
    OUTPUT_NAME cohort
    ARCHIVE_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>"
    LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
endforeach()
set_target_properties(cohort_static PROPERTIES EXPORT_NAME static)
install(TARGETS cohort cohort_static EXPORT CohortTargets ARCHIVE DESTINATION lib LIBRARY DESTINATION lib)

# The shared runtime exports just this list. A program with the static one exports it too, and so serves the
# libraries that it loads.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS exports.list)
file(READ exports.list exports)
set(version_script "${CMAKE_CURRENT_BINARY_DIR}/exports.map")
set(dynamic_list "${PROJECT_BINARY_DIR}/lib/cohort/exports.list")
file(CONFIGURE OUTPUT "${version_script}" CONTENT "{\n  global:\n${exports}  local: *;\n};\n" @ONLY)
file(CONFIGURE OUTPUT "${dynamic_list}" CONTENT "{\n${exports}};\n" @ONLY)
install(FILES "${dynamic_list}" DESTINATION lib/cohort)

# Its threads outlive the library that first loaded it, so it is never unloaded.
target_link_options(cohort PRIVATE "-Wl,--version-script=${version_script}" -Wl,-z,nodelete -Wl,-Bsymbolic-functions)
set_target_properties(cohort PROPERTIES
  SOVERSION ${COHORT_ABI}
  INSTALL_RPATH_USE_LINK_PATH ON
  LINK_DEPENDS "${version_script}")
