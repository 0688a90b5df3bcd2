target_sources(cohort_objects PRIVATE
  call.cpp
  call_log.cpp
  findings.cpp
  monitor.cpp
  report.cpp
  source_lines.cpp
  spin_watch.cpp
  suppressions.cpp)

# What the hooks of instrumented code reach is always optimised: a call to an inline function could reach the program's
# instrumented copy, and so call itself.
set(unwatched -O2 -fno-sanitize=all)
function(cohort_unwatched_sources)
  target_sources(cohort_objects PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} TARGET_DIRECTORY cohort_objects PROPERTIES
    COMPILE_OPTIONS "${unwatched}" SKIP_PRECOMPILE_HEADERS ON)
endfunction()

add_subdirectory(memory)
add_subdirectory(races)
