// NVIDIA: a work-item's place in the grid, and what the work-items of a block do together.
#pragma once

#include <cohort/target/cuda/registers.hpp>
#include <cohort/target/cuda/roles.hpp>
#include <cohort/target/types.hpp>

namespace cohort::target {

#if COHORT_HAS_RUNTIME
/// The kernel's first parameter. The plugin passes it down to every function that asks.
extern "C" const launch_info* __cohort_launch_info();
COHORT_PRIMITIVE const launch_info& this_launch() { return *__cohort_launch_info(); }
#else
COHORT_PRIMITIVE launch_info this_launch() {
  return {{0, 0, 0}, {0, 0, 0}, nullptr, nullptr, nullptr, nullptr, {}, 3, false};
}
#endif

COHORT_PRIMITIVE position this_position(int /*dimensions*/ = 3) {
  const launch_info& launch = this_launch();
  return {{COHORT_BLOCK_ID(x), COHORT_BLOCK_ID(y), COHORT_BLOCK_ID(z)},
          {COHORT_GRID_SIZE(x), COHORT_GRID_SIZE(y), COHORT_GRID_SIZE(z)},
          {launch.offset[0], launch.offset[1], launch.offset[2]},
          {COHORT_THREAD_ID(x), COHORT_THREAD_ID(y), COHORT_THREAD_ID(z)},
          {COHORT_BLOCK_SIZE(x), COHORT_BLOCK_SIZE(y), COHORT_BLOCK_SIZE(z)}};
}

COHORT_PRIMITIVE std::uint32_t local_linear_id() {
  return (COHORT_THREAD_ID(z) * COHORT_BLOCK_SIZE(y) + COHORT_THREAD_ID(y)) * COHORT_BLOCK_SIZE(x) +
         COHORT_THREAD_ID(x);
}

COHORT_PRIMITIVE std::uint32_t work_group_size() {
  return COHORT_BLOCK_SIZE(x) * COHORT_BLOCK_SIZE(y) * COHORT_BLOCK_SIZE(z);
}

COHORT_PRIMITIVE std::size_t group_linear_id() {
  return std::size_t{COHORT_BLOCK_ID(z) * COHORT_GRID_SIZE(y) + COHORT_BLOCK_ID(y)} * COHORT_GRID_SIZE(x) +
         COHORT_BLOCK_ID(x);
}

COHORT_PRIMITIVE std::size_t work_group_count() {
  return std::size_t{COHORT_GRID_SIZE(z) * COHORT_GRID_SIZE(y)} * COHORT_GRID_SIZE(x);
}

/// The caller's index in a plain range. A grid is at most 65,535 blocks along its slower axes, so the runtime
/// lays a range that needs more along the fastest axis alone.
COHORT_PRIMITIVE range_index this_range_index(int dimensions = 3) {
  const position at = this_position();
  const auto along = [&](int axis) { return at.group_id[axis] * at.local_size[axis] + at.local_id[axis]; };
  if (dimensions > 1 && this_launch().is_flattened) return delinearize(along(0), this_launch().extent);
  return {{along(0), along(1), along(2)}};
}

// `bar`, as __syncthreads is. The PTX manual wants all threads to reach the same one, but also has a barrier
// wait only for threads that have not exited, and Cohort relies on that as CUDA code does. After a `barrier`,
// which lets a warp stay diverged, its shuffles can be far slower.
COHORT_PRIMITIVE void work_group_barrier() { asm volatile("bar.sync 0;" ::: "memory"); }

/// A barrier that tells how many work-items came to it.
COHORT_PRIMITIVE std::uint32_t work_group_roll_call() {
  std::uint32_t present;
  asm volatile(COHORT_PTX_GROUP_VOTE "bar.red.popc.u32 %0, 0, 1;" : "=r"(present)::"memory");
  return present;
}

COHORT_PRIMITIVE bool work_group_any(bool vote) {
  std::uint32_t result;
  asm volatile(COHORT_PTX_GROUP_VOTE
               "{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.or.pred p, 0, p; selp.u32 %0, 1, 0, p; }"
               : "=r"(result)
               : "r"(std::uint32_t{vote})
               : "memory");
  return result != 0;
}

inline constexpr std::uint32_t max_sub_groups = 32;

/// Uninitialised memory of the work-group, the same for all callers that name the same type.
template <class Storage>
COHORT_IN_KERNEL inline Storage& work_group_scratch() {
  struct alignas(Storage) bytes {
    unsigned char data[sizeof(Storage)];
  };
#if COHORT_HAS_RUNTIME
  [[clang::loader_uninitialized]] static __attribute__((address_space(3))) bytes storage;
#else
  static __attribute__((shared)) bytes storage;
#endif
  return *(Storage*)(void*)&storage;  // Only a C cast changes the address space.
}

struct native_work_group_collectives {};

}  // namespace cohort::target
