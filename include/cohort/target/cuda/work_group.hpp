// NVIDIA: a work-item's place in the grid, and what the work-items of a block do together.
#pragma once

#include <cohort/target/common/types.hpp>
#include <cohort/target/cuda/registers.hpp>

namespace cohort::target {

#if COHORT_HAS_RUNTIME
/// The kernel's first parameter. The plugin passes it down to every function that asks.
extern "C" {
COHORT_ROLE(launch_info) const launch_info* __cohort_launch_info();
}
COHORT_PRIMITIVE const launch_info& this_launch() { return *__cohort_launch_info(); }
#else
COHORT_PRIMITIVE launch_info this_launch() {
  const std::uint32_t x = COHORT_GRID_SIZE(x);
  const std::uint32_t y = COHORT_GRID_SIZE(y);
  const std::uint32_t z = COHORT_GRID_SIZE(z);
  const launch_part whole{{0, 0, 0}, {x, y, z}, x, std::size_t{x} * y, std::size_t{z * y} * x, 0, {}, {}, 0};
  return {{0, 0, 0}, {0, 0, 0}, nullptr, nullptr, nullptr, nullptr, {}, 3, 0, whole};
}
#endif

COHORT_PRIMITIVE position position_at(std::size_t x, std::size_t y, std::size_t z) {
  const launch_info& launch = this_launch();
  // Along the fastest axis, one grid holds as many work-groups as an nd_range may have.
  const launch_part& part = launch.part;
  return {{COHORT_BLOCK_ID(x), part.first_group[1] + COHORT_BLOCK_ID(y),
           part.first_group[2] + COHORT_BLOCK_ID(z)},
          {COHORT_GRID_SIZE(x), part.group_count[1], part.group_count[2]},
          {launch.offset[0], launch.offset[1], launch.offset[2]},
          {x, y, z},
          {COHORT_BLOCK_SIZE(x), COHORT_BLOCK_SIZE(y), COHORT_BLOCK_SIZE(z)}};
}

COHORT_PRIMITIVE position this_position(int /*dimensions*/ = 3) {
  return position_at(COHORT_THREAD_ID(x), COHORT_THREAD_ID(y), COHORT_THREAD_ID(z));
}

COHORT_PRIMITIVE std::uint32_t local_linear_id() {
  return (COHORT_THREAD_ID(z) * COHORT_BLOCK_SIZE(y) + COHORT_THREAD_ID(y)) * COHORT_BLOCK_SIZE(x) +
         COHORT_THREAD_ID(x);
}

COHORT_PRIMITIVE std::uint32_t work_group_size() {
  return COHORT_BLOCK_SIZE(x) * COHORT_BLOCK_SIZE(y) * COHORT_BLOCK_SIZE(z);
}

COHORT_PRIMITIVE std::size_t group_linear_id() {
  const launch_info& launch = this_launch();
  return launch.part.first_linear_group + COHORT_BLOCK_ID(z) * launch.part.plane_groups +
         COHORT_BLOCK_ID(y) * launch.part.row_groups + COHORT_BLOCK_ID(x);
}

COHORT_PRIMITIVE std::size_t work_group_count() { return this_launch().part.all_groups; }

COHORT_PRIMITIVE range_index index_in_grid() {
  return {{std::size_t{COHORT_BLOCK_ID(x)} * COHORT_BLOCK_SIZE(x) + COHORT_THREAD_ID(x),
           COHORT_BLOCK_ID(y) * COHORT_BLOCK_SIZE(y) + COHORT_THREAD_ID(y),
           COHORT_BLOCK_ID(z) * COHORT_BLOCK_SIZE(z) + COHORT_THREAD_ID(z)}};
}

COHORT_PRIMITIVE range_index this_range_index(int dimensions = 3) {
  const launch_info& launch = this_launch();
  const range_index own = index_in_grid();
  // A work-item's id adds the offset again, and so costs no more than if launches had no parts.
  if (dimensions == 1) return {{own.axes[0] + launch.part.first_id - launch.offset[0], 0, 0}};
  const std::size_t (&first)[3] = launch.part.first_index;
  return {{first[0] + own.axes[0], first[1] + own.axes[1], first[2] + own.axes[2]}};
}

// `bar`, as __syncthreads is. The PTX manual wants all threads to reach the same one, but also has a barrier
// wait only for threads that have not exited, and Cohort relies on that as CUDA code does. After a `barrier`,
// which lets a warp stay diverged, its shuffles can be far slower.
COHORT_ASSEMBLY(group_barrier)
COHORT_PRIMITIVE void work_group_barrier() { asm volatile("bar.sync 0;" ::: "memory"); }

COHORT_ASSEMBLY(group_vote)
COHORT_PRIMITIVE std::uint32_t work_group_roll_call() {
  std::uint32_t present;
  asm volatile("bar.red.popc.u32 %0, 0, 1;" : "=r"(present)::"memory");
  return present;
}

COHORT_ASSEMBLY(group_vote)
COHORT_PRIMITIVE bool work_group_any(bool vote) {
  std::uint32_t result;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.or.pred p, 0, p; selp.u32 %0, 1, 0, p; }"
               : "=r"(result)
               : "r"(std::uint32_t{vote})
               : "memory");
  return result != 0;
}

inline constexpr std::uint32_t max_sub_groups = 32;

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

}  // namespace cohort::target
