// What a target may do better than the portable forms. Its primitives.hpp defines two structures, which may
// be empty, and each of their static members is found with `requires`.
//
// `native_steps` may have any function of this file. `native_collectives` may have whole collectives, as
// cohort/collectives/ looks for them.
#pragma once

#include <cohort/target/common/bits.hpp>
#include <cohort/target/primitives.hpp>

// For loops on rare paths, which a GPU compiler would unroll at the cost of registers.
#ifndef COHORT_DO_NOT_UNROLL
#define COHORT_DO_NOT_UNROLL
#endif

namespace cohort::target {

/// The parameter makes its members dependent. COHORT_PORTABLE_COLLECTIVES hides them, so that a machine with
/// no GPU can test the algorithms that a GPU runs.
template <class T>
struct overrides
#ifndef COHORT_PORTABLE_COLLECTIVES
    : native_collectives
#endif
{
};

/// A target may overload this for any operation and type. The rest are loops of compare and exchange.
template <operation Kind>
void atomic_fetch() = delete;

/// Returns `lanes`, which has none beyond the sub-group, and tells the compiler so.
template <class Native = native_steps>
COHORT_PRIMITIVE lane_mask trimmed(lane_mask lanes) {
  if constexpr (requires { Native::trimmed(lanes); }) {
    return Native::trimmed(lanes);
  } else {
    return lanes;
  }
}

template <class Native = native_steps>
COHORT_PRIMITIVE lane_mask lanes_below() {
  if constexpr (requires { Native::lanes_below(); }) {
    return Native::lanes_below();
  } else {
    return trimmed((lane_mask{1} << lane_id()) - 1);
  }
}

/// What is computed from this may leave a loop, and then takes up registers throughout it.
template <class Native = native_steps>
COHORT_PRIMITIVE std::uint32_t hoistable_lane_id() {
  if constexpr (requires { Native::hoistable_lane_id(); }) {
    return Native::hoistable_lane_id();
  } else {
    return lane_id();
  }
}

/// Any value if there is none.
template <class Native = native_steps>
COHORT_PRIMITIVE std::uint32_t highest_lane(lane_mask lanes) {
  if constexpr (requires { Native::highest_lane(lanes); }) {
    return Native::highest_lane(lanes);
  } else {
    return highest_bit(lanes);
  }
}

template <class Native = native_steps>
COHORT_PRIMITIVE bool any(lane_mask members, bool vote) {
  if constexpr (requires { Native::any(members, vote); }) {
    return Native::any(members, vote);
  } else {
    return ballot(members, vote) != 0;
  }
}

/// Follows a vote or a shuffle, to order the members' memory.
template <class Native = native_steps>
COHORT_PRIMITIVE void order_lanes(lane_mask members) {
  if constexpr (requires { Native::order_lanes(members); }) {
    Native::order_lanes(members);
  } else {
    lane_barrier(members);
  }
}

/// A shuffle up that also tells whether there was such a lane.
template <class T, class Native = native_steps>
COHORT_PRIMITIVE bool take_from_below(lane_mask members, T& value, std::uint32_t distance,
                                      std::uint32_t width) {
  if constexpr (requires { Native::take_from_below(members, value, distance, width); }) {
    return Native::take_from_below(members, value, distance, width);
  } else {
    copy_value(value, target::shuffle<shuffle_mode::up>(members, value, distance, width));
    return distance <= (lane_id() & (width - 1));
  }
}

/// True only if all lanes are here. They can then name each other, which spares hardware a slow comparison of
/// masks that differ from lane to lane.
template <class Native = native_steps>
COHORT_PRIMITIVE bool are_all_lanes_here() {
  if constexpr (requires { Native::are_all_lanes_here(); }) {
    return Native::are_all_lanes_here();
  } else {
    return false;
  }
}

/// Returns `members`, for a collective that they need not reach by the same call.
template <class Native = native_steps>
COHORT_PRIMITIVE lane_mask from_any_call(lane_mask members) {
  if constexpr (requires { Native::from_any_call(members); }) {
    return Native::from_any_call(members);
  } else {
    return members;
  }
}

/// A shuffle of the whole sub-group, which a program may leave some `members` out of. Kokkos does.
template <shuffle_mode Mode, class T, class Native = native_steps>
COHORT_PRIMITIVE T shuffle_sub_group(lane_mask members, const T& value, std::uint32_t operand) {
  if constexpr (requires { Native::template shuffle_sub_group<Mode>(members, value, operand); }) {
    return Native::template shuffle_sub_group<Mode>(members, value, operand);
  } else {
    return target::shuffle<Mode>(members, value, operand, sub_group_width());
  }
}

/// Whether the target has `in_local_memory(object)`, which gives the work-group's own T for a
/// work_group_object.
template <class T, class Native = native_steps>
concept has_work_group_objects = requires(work_group_object<T>& object) { Native::in_local_memory(object); };

template <class T, class Native = native_steps>
COHORT_PRIMITIVE T& in_local_memory(work_group_object<T>& object) {
  return Native::in_local_memory(object);
}

/// Returns `value`, which the compiler then computes by here, and nothing from it sooner. That keeps the work
/// of a rare path out of registers, and work that can overlap a wait ahead of it.
template <class Native = native_steps>
COHORT_PRIMITIVE std::uint32_t pin_here(std::uint32_t value) {
  if constexpr (requires { Native::pin_here(value); }) {
    return Native::pin_here(value);
  } else {
    return value;
  }
}

/// Runs `action()` while the caller holds the lock, which is zero when it is free.
template <class Action, class Native = native_steps>
COHORT_IN_KERNEL void with_lock(std::uint32_t* lock, memory_scope scope, const Action& action) {
  if constexpr (requires { Native::with_lock(lock, scope, action); }) {
    Native::with_lock(lock, scope, action);
  } else {
    while (atomic_exchange(lock, 1U, memory_order::acquire, scope) != 0) {
    }
    action();
    atomic_exchange(lock, 0U, memory_order::release, scope);
  }
}

/// Returns `body(arguments...)`, run for one work-item at a time where lanes in step could not make progress.
/// It must not ask which work-item that is.
template <class Native = native_steps, class Body, class... Arguments>
COHORT_PRIMITIVE auto without_lockstep(const Body& body, Arguments... arguments) {
  if constexpr (requires { Native::without_lockstep(body, arguments...); }) {
    return Native::without_lockstep(body, arguments...);
  } else {
    return body(arguments...);
  }
}

}  // namespace cohort::target
