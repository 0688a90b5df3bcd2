// Optional part: the barrier across a whole launch. These forms are for a target that has none.
#pragma once

#include <cohort/target/launch.hpp>

#if __has_include(COHORT_TARGET_PART(root_barrier.hpp))
#include COHORT_TARGET_PART(root_barrier.hpp)
#else
namespace cohort::target {

COHORT_PRIMITIVE void root_barrier() {
  refuse("this device has no barrier across work-groups. Use a launch for each step");
}
/// Its two halves.
COHORT_PRIMITIVE void root_arrive() { root_barrier(); }
COHORT_PRIMITIVE void root_wait() { root_barrier(); }

/// How many root barriers this work-group has passed.
COHORT_PRIMITIVE std::uint32_t root_barriers_passed() { return 0; }

/// How many work-items of the group are left. Only between two work-group barriers, where none can return.
COHORT_PRIMITIVE std::uint32_t root_items_left() { return work_group_roll_call(); }

/// Runs the body of a root-synchronised kernel.
template <class Body>
COHORT_PRIMITIVE void take_part_in_root(const Body& body) {
  body();
}

/// The middle of a barrier, step by step, so that a reduction can work inside it. See cuda/root_barrier.hpp.
struct native_root_steps {};

}  // namespace cohort::target
#endif

namespace cohort::target {

/// The parameter makes its members dependent, so that `requires` can look for them.
template <class T>
struct root_steps : native_root_steps {};

}  // namespace cohort::target
