add_subdirectory(driver)

add_executable(cohort-info cohort_info.cpp)

add_executable(cohort-timeline
  timeline/json_reader.cpp
  timeline/main.cpp
  timeline/merge.cpp
  timeline/read_chrome_trace.cpp
  timeline/read_page.cpp)

# They use parts of the runtime that libcohort.so does not export.
foreach(tool cohort++ cohort-info cohort-timeline)
  target_link_libraries(${tool} PRIVATE cohort_static cohort_build_settings)
  set_target_properties(${tool} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
endforeach()
install(TARGETS cohort++ cohort-info cohort-timeline EXPORT CohortTargets RUNTIME DESTINATION bin)
