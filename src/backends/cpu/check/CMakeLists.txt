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
add_library(cohort_unwatched OBJECT)
target_compile_options(cohort_unwatched PRIVATE ${unwatched})
target_link_libraries(cohort_unwatched PRIVATE cohort_runtime_settings)
target_include_directories(cohort_unwatched SYSTEM PRIVATE "${COHORT_BOOST_INCLUDE_DIR}")
# As one file, the calls along the path of each access are inlined.
set_target_properties(cohort_unwatched PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")

add_subdirectory(memory)
add_subdirectory(races)
