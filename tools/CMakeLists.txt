add_executable(cohort++
  driver/architectures.cpp
  driver/cache_key.cpp
  driver/diagnostics.cpp
  driver/dpcpp_flags.cpp
  driver/gpu_code.cpp
  driver/gpu_pass.cpp
  driver/installation.cpp
  driver/linking.cpp
  driver/main.cpp
  driver/options.cpp
  driver/process.cpp
  driver/races.cpp
  driver/toolkit.cpp)
if(COHORT_CLANG)
  target_sources(cohort++ PRIVATE driver/clang_command_line.cpp)
  target_include_directories(cohort++ SYSTEM PRIVATE "${COHORT_LLVM_INCLUDE_DIR}")
  target_link_libraries(cohort++ PRIVATE ${COHORT_OPTION_LIBRARIES})
else()
  target_sources(cohort++ PRIVATE driver/plain_command_line.cpp)
endif()
set_source_files_properties(driver/installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "COHORT_CLANG=\"${COHORT_CLANG}\";COHORT_BUILD_COMPILER=\"${CMAKE_CXX_COMPILER}\";COHORT_HWLOC=\"${COHORT_HWLOC_LIBRARY}\";COHORT_CUDA_ROOT=\"${COHORT_CUDA_ROOT}\"")
target_include_directories(cohort++ PRIVATE "${PROJECT_SOURCE_DIR}/plugin")
set_source_files_properties(driver/races.cpp PROPERTIES COMPILE_DEFINITIONS
  "COHORT_RACES_LINK_OPTION=\"${COHORT_RACES_LINK_OPTION}\"")
add_dependencies(cohort++ cohort cohort_module cohort_races)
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

# They use parts of the runtime that libcohort.so does not export.
foreach(tool cohort++ cohort-info cohort-timeline)
  target_link_libraries(${tool} PRIVATE cohort_static cohort_build_settings)
  set_target_properties(${tool} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
endforeach()
install(TARGETS cohort++ cohort-info cohort-timeline EXPORT CohortTargets RUNTIME DESTINATION bin)
