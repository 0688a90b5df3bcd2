set(module_passes
  allow_unrolling.cpp
  annotations.cpp
  answer_questions.cpp
  apply_kernel_attributes.cpp
  assembly_roles.cpp
  common_path.cpp
  define_string_functions.cpp
  embed_gpu_image.cpp
  free_plain_assembly.cpp
  hoist_memory_order.cpp
  inline_library.cpp
  isolate_kernels.cpp
  link_across_files.cpp
  link_what_is_called.cpp
  lower_computed_gotos.cpp
  lower_native_atomics.cpp
  lower_wide_conversions.cpp
  map_library_calls.cpp
  mark_unbounded_stack.cpp
  name_address_spaces.cpp
  name_symbols.cpp
  pass_launch_info.cpp
  protect_float_bits.cpp
  records.cpp
  refusals.cpp
  reject_excess.cpp
  reject_unsupported.cpp
  report_back_end_failure.cpp
  resolve_indirect_calls.cpp
  share_group_scope.cpp
  split_index_checks.cpp
  trap_throws.cpp)
set(tangle_passes
  tangles/clang_blocks.cpp
  tangles/lane_masks.cpp
  tangles/limits.cpp
  tangles/source_loops.cpp
  tangles/thread_cleanups.cpp
  tangles/track_tangles.cpp
  tangles/waits.cpp)
set(work_item_steps
  cpu/compile_kernels.cpp
  cpu/describe_kernel.cpp
  cpu/find_spin.cpp
  cpu/flatten.cpp
  cpu/kernel_record.cpp
  cpu/markers.cpp
  cpu/optimiser.cpp
  cpu/private_memory.cpp
  cpu/regions.cpp
  cpu/screen.cpp
  cpu/specialise.cpp)
set(vector_steps
  cpu/convergence.cpp
  cpu/lane_builder.cpp
  cpu/linearise.cpp
  cpu/schedule.cpp
  cpu/shapes.cpp
  cpu/widen.cpp
  cpu/widen_arithmetic.cpp
  cpu/widen_collectives.cpp
  cpu/widen_memory.cpp)

# clang supplies every LLVM symbol when it loads the plugin, so nothing is linked.
add_library(cohort-plugin MODULE plugin.cpp)
# Each list is compiled as one file, since LLVM's headers take far longer than any pass.
set_target_properties(cohort-plugin PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
  UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
foreach(group module_passes tangle_passes work_item_steps vector_steps)
  target_sources(cohort-plugin PRIVATE ${${group}})
  set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
endforeach()
add_subdirectory(front_end)
target_include_directories(cohort-plugin PRIVATE . "${PROJECT_SOURCE_DIR}/include")
target_include_directories(cohort-plugin SYSTEM PRIVATE "${COHORT_LLVM_INCLUDE_DIR}")
target_link_libraries(cohort-plugin PRIVATE cohort_build_settings)
target_compile_options(cohort-plugin PRIVATE -fno-rtti -fno-exceptions -O1 -g0)

# Its file has the plugin's name, and loads the passes once it has checked clang's version.
add_library(cohort-plugin-loader MODULE loader.cpp)
target_include_directories(cohort-plugin-loader SYSTEM PRIVATE "${COHORT_LLVM_INCLUDE_DIR}")
target_link_libraries(cohort-plugin-loader PRIVATE cohort_build_settings ${CMAKE_DL_LIBS})
target_link_options(cohort-plugin-loader PRIVATE LINKER:--no-undefined)
target_compile_definitions(cohort-plugin-loader PRIVATE COHORT_PASSES="cohort-passes${CMAKE_SHARED_MODULE_SUFFIX}")
add_dependencies(cohort-plugin cohort-plugin-loader)

set_target_properties(cohort-plugin PROPERTIES OUTPUT_NAME cohort-passes)
set_target_properties(cohort-plugin-loader PROPERTIES OUTPUT_NAME cohort-plugin)
set_target_properties(cohort-plugin cohort-plugin-loader PROPERTIES
  PREFIX ""
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/cohort>")
install(TARGETS cohort-plugin cohort-plugin-loader LIBRARY DESTINATION lib/cohort)
