// SPIR-V: the required primitives, and the overrides.
#pragma once

#ifndef COHORT_WITH_PLUGIN
#error "Cohort's groups need cohort++ for SPIR-V. Another compiler can take only <cohort/location.hpp>"
#endif

#include <cohort/target/spirv/atomics.hpp>
#include <cohort/target/spirv/folds.hpp>
#include <cohort/target/spirv/lanes.hpp>
#include <cohort/target/spirv/work_group.hpp>

#define COHORT_DO_NOT_UNROLL _Pragma("unroll 1")

namespace cohort::target {

namespace spirv {
/// The plugin takes no loop around this for one that waits.
std::uint32_t exchange_unseen(std::uint32_t* address, scope, semantics, std::uint32_t value)
    COHORT_SPIRV("_Z22__spirv_AtomicExchangePU3AS4jiij");
}  // namespace spirv

struct native_steps {
  /// The plugin has moved the object there.
  template <class T>
  COHORT_PRIMITIVE static T& in_local_memory(work_group_object<T>& object) {
    return object.value;
  }

  COHORT_PRIMITIVE static lane_mask from_any_call(lane_mask members) { return spirv::from_any_call(members); }

  /// Lanes try one at a time, so none waits for a lane that is in step with it.
  template <class Action>
  static void with_lock(std::uint32_t* lock, memory_scope, const Action& action) {
    for (lane_mask left = spirv::lanes_where(true); left != 0; left &= left - 1) {
      if (lowest_bit(left) == spirv::lane()) {
        while (spirv::exchange_unseen(lock, spirv::device, spirv::acquire, 1) != 0) {
        }
        action();
        spirv::exchange_unseen(lock, spirv::device, spirv::release, 0);
      }
      spirv::lanes_where(true);  // Or each lane could run ahead to its own turn.
    }
  }
};

}  // namespace cohort::target
