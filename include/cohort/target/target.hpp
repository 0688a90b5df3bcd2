// The primitives of the target that this compiler pass is for. docs/architecture.md lists them.
#pragma once

#include <cohort/target/proofs.hpp>
#include <cohort/target/qualifiers.hpp>

#if COHORT_TARGET_CUDA
#include <cohort/target/cuda/atomics.hpp>
#include <cohort/target/cuda/lanes.hpp>
#include <cohort/target/cuda/work_group.hpp>
#include <cohort/target/no_checks.hpp>
#else
#include <cohort/target/cpu/atomics.hpp>
#include <cohort/target/cpu/checks.hpp>
#include <cohort/target/cpu/index_checks.hpp>
#include <cohort/target/cpu/lanes.hpp>
#include <cohort/target/cpu/work_group.hpp>
#endif

// For loops on rare paths, which a GPU compiler would unroll at the cost of registers.
#if COHORT_TARGET_CUDA
#define COHORT_DO_NOT_UNROLL _Pragma("unroll 1")
#else
#define COHORT_DO_NOT_UNROLL
#endif

namespace cohort::target {

/// Returns `value`, which the compiler then computes by here, and nothing from it sooner. That keeps the work
/// of a rare path out of registers, and work that can overlap a wait ahead of it.
COHORT_PRIMITIVE std::uint32_t pin_here(std::uint32_t value) {
#if COHORT_TARGET_CUDA
  asm volatile(COHORT_PTX_LANES "mov.u32 %0, %0;" : "+r"(value));
#endif
  return value;
}

/// Returns `body(arguments...)`, which the CPU runs for one work-item at a time even in vector code. It must
/// not ask which work-item that is.
template <class Body, class... Arguments>
COHORT_PRIMITIVE auto without_lockstep(const Body& body, Arguments... arguments) {
#if !COHORT_TARGET_CUDA
  COHORT_IF_VECTOR_CODE return marker::in_turn(body, arguments...);
#endif
  return body(arguments...);
}

#if COHORT_TARGET_CUDA
COHORT_PRIMITIVE lane_mask trimmed(lane_mask lanes) { return lanes; }
COHORT_PRIMITIVE lane_mask from_any_call(lane_mask members) { return members; }
#endif

/// The collectives that the target does better than the portable algorithms, found with `requires`.
/// COHORT_PORTABLE_COLLECTIVES hides them, so that a machine with no GPU can test the algorithms a GPU runs.
template <class T>
struct overrides
#ifndef COHORT_PORTABLE_COLLECTIVES
    : native_lane_collectives,
      native_work_group_collectives
#endif
{
};

}  // namespace cohort::target
