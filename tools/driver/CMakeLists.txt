# Includes point one way: base < toolchains < options < this folder. Only toolchains/ knows any vendor's tools.
add_executable(cohort++
  base/installation.cpp
  base/process.cpp
  cache_key.cpp
  cpu_pass.cpp
  diagnostics.cpp
  gpu_code.cpp
  gpu_pass.cpp
  linking.cpp
  main.cpp
  options/acpp_flags.cpp
  options/dpcpp_flags.cpp
  options/options.cpp
  predefined_macros.cpp
  instrumentation.cpp
  targets.cpp
  toolchains/nvidia/architectures.cpp
  toolchains/nvidia/nvidia_toolchain.cpp
  toolchains/nvidia/source_lines.cpp
  toolchains/nvidia/toolkit.cpp
  toolchains/spirv/spirv_toolchain.cpp
  toolchains/toolchains.cpp)
add_executable(Cohort::cohort++ ALIAS cohort++)
cohort_unity_build(cohort++)
configure_file(base/build_facts.hpp.in generated/build_facts.hpp @ONLY)
target_include_directories(cohort++ PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}/generated" "${PROJECT_SOURCE_DIR}/plugin")
add_dependencies(cohort++ cohort cohort_check cohort_module cohort_races)

if(COHORT_CLANG)
  target_sources(cohort++ PRIVATE options/clang_command_line.cpp)
  # It takes in the names of clang's options.
  set_source_files_properties(options/clang_command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(cohort++ SYSTEM PRIVATE "${COHORT_LLVM_INCLUDE_DIR}")
  target_link_libraries(cohort++ PRIVATE ${COHORT_OPTION_LIBRARIES})
  add_dependencies(cohort++ cohort-plugin)
  # A compiler cache takes the time of cohort++ for that of the whole compiler.
  set_target_properties(cohort++ PROPERTIES LINK_DEPENDS "$<TARGET_FILE:cohort-plugin>")
else()
  target_sources(cohort++ PRIVATE options/plain_command_line.cpp)
endif()
