add_executable(cohort++
  driver/architectures.cpp
  driver/dpcpp_flags.cpp
  driver/gpu_code.cpp
  driver/installation.cpp
  driver/main.cpp
  driver/options.cpp
  driver/process.cpp
  driver/races.cpp)
set_source_files_properties(driver/installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "COHORT_CLANG=\"${COHORT_CLANG}\";COHORT_BUILD_COMPILER=\"${CMAKE_CXX_COMPILER}\";COHORT_HWLOC=\"${COHORT_HWLOC_LIBRARY}\";COHORT_CUDA_ROOT=\"${COHORT_CUDA_ROOT}\"")
target_include_directories(cohort++ PRIVATE "${PROJECT_SOURCE_DIR}/plugin")
set_source_files_properties(driver/races.cpp PROPERTIES COMPILE_DEFINITIONS
  "COHORT_RACES_LINK_OPTION=\"${COHORT_RACES_LINK_OPTION}\"")
add_dependencies(cohort++ cohort_races)
add_executable(Cohort::cohort++ ALIAS cohort++)
if(TARGET cohort-plugin)
  add_dependencies(cohort++ cohort-plugin)
endif()

add_executable(cohort-info cohort_info.cpp)

add_executable(cohort-timeline
  timeline/json_reader.cpp
  timeline/main.cpp
  timeline/merge.cpp
  timeline/read_chrome_trace.cpp
  timeline/read_page.cpp)

foreach(tool cohort++ cohort-info cohort-timeline)
  target_link_libraries(${tool} PRIVATE cohort cohort_build_settings)
  set_target_properties(${tool} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
endforeach()
install(TARGETS cohort++ cohort-info cohort-timeline EXPORT CohortTargets RUNTIME DESTINATION bin)
