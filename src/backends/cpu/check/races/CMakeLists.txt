target_sources(cohort_unwatched PRIVATE
  access.cpp
  atomic_operation.cpp
  call_tree.cpp
  cluster_order.cpp
  copies_in_flight.cpp
  group_order.cpp
  handover.cpp
  launch_state.cpp
  race_detector.cpp
  runs.cpp
  screen.cpp
  shadow.cpp
  undefined_values.cpp
  vector_clock.cpp)

# Only that option of cohort++ links such a library, since it defines the symbols of a sanitizer's runtime.
function(cohort_hook_library option link_option)
  add_library(cohort_${option} STATIC ${ARGN})
  add_library(Cohort::${option} ALIAS cohort_${option})
  target_link_libraries(cohort_${option} PRIVATE "$<BUILD_INTERFACE:cohort_runtime_settings>")
  target_compile_options(cohort_${option} PRIVATE ${unwatched})
  target_link_options(cohort_${option} INTERFACE "${link_option}")
  set_target_properties(cohort_${option} PROPERTIES
    EXPORT_NAME ${option}
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    ARCHIVE_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
  install(TARGETS cohort_${option} EXPORT CohortTargets ARCHIVE DESTINATION lib)
endfunction()

cohort_hook_library(races "${COHORT_RACES_LINK_OPTION}" atomic_hooks.cpp hooks.cpp wide_atomic_hooks.cpp)
cohort_hook_library(check "${COHORT_CHECK_LINK_OPTION}" check_hooks.cpp)
target_link_libraries(cohort_check INTERFACE cohort_races)
