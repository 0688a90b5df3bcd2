// SPIR-V: the barrier across a launch. OpenCL promises residency only to the work-items of one work-group, so
// the back end allows no more under use_root_sync.
#pragma once

#include <cohort/target/spirv/work_group.hpp>

namespace cohort::target {

COHORT_PRIMITIVE void require_root_sync() {
  const spirv::launch& launch = spirv::this_launch();
  if (!launch.has_root_sync) *launch.faults.report = {launch.faults.kernel, spirv::root_sync_missing};
}

COHORT_PRIMITIVE void root_barrier() {
  require_root_sync();
  work_group_barrier();
}

COHORT_PRIMITIVE void root_arrive() { root_barrier(); }
COHORT_PRIMITIVE void root_wait() { require_root_sync(); }

/// Collectives ask in order to choose a bank that nobody is reading. After a barrier, the first will do.
COHORT_PRIMITIVE std::uint32_t root_barriers_passed() {
  root_barrier();
  return 0;
}

COHORT_PRIMITIVE std::uint32_t root_items_left() { return work_group_roll_call(); }

template <class Body>
COHORT_PRIMITIVE void take_part_in_root(const Body& body) {
  body();
}

struct native_root_steps {};

}  // namespace cohort::target
