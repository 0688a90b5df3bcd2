set(detector
  access.cpp
  atomic_operation.cpp
  call_tree.cpp
  group_order.cpp
  launch_state.cpp
  race_detector.cpp
  runs.cpp
  shadow.cpp
  vector_clock.cpp)
target_sources(cohort_objects PRIVATE ${detector})

# Only --races links the hooks, since they define the symbols of ThreadSanitizer's runtime.
add_library(cohort_races STATIC atomic_hooks.cpp hooks.cpp wide_atomic_hooks.cpp)
add_library(Cohort::races ALIAS cohort_races)
target_link_libraries(cohort_races PRIVATE "$<BUILD_INTERFACE:cohort_runtime_settings>")

# Always optimised: a call to an inline function could reach the program's instrumented copy, and so call itself.
set(unwatched -O2 -fno-sanitize=all)
target_compile_options(cohort_races PRIVATE ${unwatched})
set_source_files_properties(${detector} TARGET_DIRECTORY cohort_objects PROPERTIES
  COMPILE_OPTIONS "${unwatched}" SKIP_PRECOMPILE_HEADERS ON)

target_link_options(cohort_races INTERFACE "${COHORT_RACES_LINK_OPTION}")
set_target_properties(cohort_races PROPERTIES
  EXPORT_NAME races
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  ARCHIVE_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
install(TARGETS cohort_races EXPORT CohortTargets ARCHIVE DESTINATION lib)
