# clang supplies every LLVM symbol when it loads these, so nothing is linked. The front end is apart from the
# passes because opt has none of clang's symbols.
add_library(cohort-plugin MODULE)
add_library(cohort-plugin-front-end MODULE)

# The sources of one call are compiled as one file, since LLVM's headers take far longer than any pass.
function(cohort_plugin_unit target unit folder)
  list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE sources)
  target_sources(${target} PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${unit})
endfunction()

cohort_plugin_unit(cohort-plugin-front-end front_end front_end
  attributes.cpp
  capture_layout.cpp
  cpu_pass.cpp
  kernel_list.cpp
  kernel_pairing.cpp
  match_kernels.cpp
  source_identity.cpp)
cohort_plugin_unit(cohort-plugin every_target common
  annotations.cpp
  apply_kernel_attributes.cpp
  calls.cpp
  exchange_loops.cpp
  hidden_parameters.cpp
  name_variable_keys.cpp
  origin.cpp
  records.cpp
  roles.cpp
  spins.cpp
  work_group_objects.cpp)
cohort_plugin_unit(cohort-plugin every_target tangles
  clang_blocks.cpp
  lane_masks.cpp
  limits.cpp
  source_loops.cpp
  thread_cleanups.cpp
  track_tangles.cpp
  waits.cpp)
cohort_plugin_unit(cohort-plugin cpu_work_item cpu
  compile_kernels.cpp
  describe_kernel.cpp
  describe_local_memory.cpp
  flatten.cpp
  kernel_record.cpp
  legality.cpp
  markers.cpp
  number_stages.cpp
  optimiser.cpp
  private_memory.cpp
  regions.cpp
  single_steps.cpp
  specialise.cpp
  split_index_checks.cpp
  take_device_code.cpp
  variants.cpp)
cohort_plugin_unit(cohort-plugin check check
  allow_end_pointers.cpp
  follow_values.cpp
  uses.cpp)
cohort_plugin_unit(cohort-plugin cpu_vector cpu
  convergence.cpp
  estimate_gain.cpp
  external_calls.cpp
  lane_builder.cpp
  linearise.cpp
  schedule.cpp
  screen.cpp
  shapes.cpp
  widen.cpp
  widen_arithmetic.cpp
  widen_collectives.cpp
  widen_division.cpp
  widen_math.cpp
  widen_memory.cpp)
cohort_plugin_unit(cohort-plugin gpu gpu
  add_disjoint_twins.cpp
  align_private_arrays.cpp
  answer_proof_queries.cpp
  check_intrinsics.cpp
  define_string_functions.cpp
  embed_images.cpp
  faults.cpp
  fix_roundings.cpp
  group_scope.cpp
  hoist_memory_order.cpp
  indirect_calls.cpp
  inline_library.cpp
  isolate_kernels.cpp
  large_copies.cpp
  link_across_files.cpp
  linking.cpp
  list_launch_values.cpp
  lower_computed_gotos.cpp
  lower_wide_conversions.cpp
  memory_use.cpp
  move_to_local_memory.cpp
  pass_launch_info.cpp
  refusals.cpp
  reject_unsupported.cpp
  relax_plain_assembly.cpp
  replicate_group_scope.cpp
  report_back_end_failure.cpp
  resolve_indirect_calls.cpp
  share_group_scope.cpp
  trap_throws.cpp
  uniformity.cpp
  unroll_strided_loops.cpp)
cohort_plugin_unit(cohort-plugin gpu gpu/nvptx
  admit_divergent_calls.cpp
  allow_unrolling.cpp
  approximate_math.cpp
  await_predecessor.cpp
  bound_launches.cpp
  check_limits.cpp
  discount_assembly.cpp
  drop_idle_fences.cpp
  foreign_ptx.cpp
  hide_from_folding.cpp
  keep_counts.cpp
  lower_native_atomics.cpp
  map_library_calls.cpp
  mark_unbounded_stack.cpp
  move_to_start.cpp
  name_address_spaces.cpp
  name_symbols.cpp
  note_source_lines.cpp
  protect_float_bits.cpp
  scale_ring_indices.cpp
  target.cpp
  widen_comparisons.cpp)
cohort_plugin_unit(cohort-plugin spirv gpu/spirv
  address_spaces.cpp
  answer_questions.cpp
  built_ins.cpp
  carry_values.cpp
  choose_form.cpp
  expand_divisions.cpp
  large_captures.cpp
  mark_joins.cpp
  legalise_integers.cpp
  lower_atomics.cpp
  lower_printf.cpp
  map_library_calls.cpp
  prepare_for_inlining.cpp
  report_faults.cpp
  simplify_for_back_end.cpp
  split_aggregates.cpp
  take_turns.cpp
  target.cpp
  translate.cpp
  widen_atomics.cpp
  write_image.cpp)
cohort_plugin_unit(cohort-plugin entry "${CMAKE_CURRENT_SOURCE_DIR}"
  plugin.cpp
  registry.cpp)

foreach(part cohort-plugin cohort-plugin-front-end)
  set_target_properties(${part} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  target_include_directories(${part} PRIVATE . "${PROJECT_SOURCE_DIR}/include")
  target_include_directories(${part} SYSTEM PRIVATE "${COHORT_LLVM_INCLUDE_DIR}")
  target_link_libraries(${part} PRIVATE cohort_build_settings)
  # Assertions stay on. No layout of LLVM's depends on that: those go by its own abi-breaking.h.
  target_compile_options(${part} PRIVATE -fno-rtti -fno-exceptions $<$<NOT:$<CONFIG:Debug>>:-O1> -g0 -UNDEBUG)
endforeach()

# Its file has the plugin's name, and loads the other two once it has checked clang's version.
add_library(cohort-plugin-loader MODULE loader.cpp)
target_include_directories(cohort-plugin-loader SYSTEM PRIVATE "${COHORT_LLVM_INCLUDE_DIR}")
target_link_libraries(cohort-plugin-loader PRIVATE cohort_build_settings ${CMAKE_DL_LIBS})
target_link_options(cohort-plugin-loader PRIVATE LINKER:--no-undefined)
target_compile_definitions(cohort-plugin-loader PRIVATE
  COHORT_PASSES="cohort-passes${CMAKE_SHARED_MODULE_SUFFIX}"
  COHORT_FRONT_END="cohort-front-end${CMAKE_SHARED_MODULE_SUFFIX}")
add_dependencies(cohort-plugin cohort-plugin-loader cohort-plugin-front-end)

set_target_properties(cohort-plugin PROPERTIES OUTPUT_NAME cohort-passes)
set_target_properties(cohort-plugin-front-end PROPERTIES OUTPUT_NAME cohort-front-end)
set_target_properties(cohort-plugin-loader PROPERTIES OUTPUT_NAME cohort-plugin)
set_target_properties(cohort-plugin cohort-plugin-front-end cohort-plugin-loader PROPERTIES
  PREFIX ""
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/cohort>")
install(TARGETS cohort-plugin cohort-plugin-front-end cohort-plugin-loader LIBRARY DESTINATION lib/cohort)
