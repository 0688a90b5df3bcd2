set(work_item_steps
  compile_kernels.cpp
  describe_kernel.cpp
  find_spin.cpp
  flatten.cpp
  kernel_record.cpp
  markers.cpp
  optimiser.cpp
  private_memory.cpp
  regions.cpp
  screen.cpp
  specialise.cpp)
set(vector_steps
  convergence.cpp
  lane_builder.cpp
  linearise.cpp
  schedule.cpp
  shapes.cpp
  widen.cpp
  widen_arithmetic.cpp
  widen_collectives.cpp
  widen_memory.cpp)

# Each list is compiled as one file, since LLVM's headers take far longer than any step.
set_target_properties(cohort-plugin PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
  UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
foreach(group work_item_steps vector_steps)
  list(TRANSFORM ${group} PREPEND cpu/)
  target_sources(cohort-plugin PRIVATE ${${group}})
  set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
endforeach()
