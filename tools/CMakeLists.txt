add_subdirectory(driver)
if(COHORT_CLANG)
  add_subdirectory(oneapi)
endif()

add_executable(cohort-info cohort_info.cpp self_test/run_checks.cpp)
target_include_directories(cohort-info PRIVATE .)
add_subdirectory(self_test)

add_executable(cohort-timeline
  timeline/json.cpp
  timeline/main.cpp
  timeline/merge.cpp
  timeline/read_chrome_trace.cpp
  timeline/read_file.cpp
  timeline/read_page.cpp)
cohort_unity_build(cohort-timeline)
# The JSON library's own assertions would take a tenth of the time of reading a file.
target_compile_definitions(cohort-timeline PRIVATE NDEBUG)
# It only reads the options, and CLI11 is slow to optimise.
set_source_files_properties(timeline/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(cohort-timeline PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_include_directories(cohort-timeline PRIVATE .)

# They use parts of the runtime that libcohort.so does not export.
foreach(tool cohort++ cohort-info cohort-timeline)
  target_link_libraries(${tool} PRIVATE cohort_static cohort_build_settings)
  set_target_properties(${tool} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
endforeach()
install(TARGETS cohort++ cohort-info cohort-timeline EXPORT CohortTargets RUNTIME DESTINATION bin)
