// CPU: the loops over a work-group's items.
//
// In a kernel with no collective nothing can change `worker.loop`, so compilers drop the test and are left
// with a plain loop, which they can vectorise. A fiber whose work-item had to wait stays in the kernel after
// that work-item has ended, so that starting another there takes only a switch.
#pragma once

#include <cohort/abi.hpp>
#include <cohort/target/common/architecture.hpp>
#include <cohort/target/cpu/waiting.hpp>
#include <cohort/target/cpu/work_group.hpp>

#if defined(COHORT_WITH_PLUGIN) && !defined(SYCL_EXTERNAL)
// Unlike COHORT_ROLE, this spelling may follow `extern` or `inline`.
#define SYCL_EXTERNAL __attribute__((annotate(COHORT_ROLE_ANNOTATION, ::cohort::target::role::external)))
#endif

namespace cohort::target {

COHORT_PRIMITIVE std::byte* local_memory() { return worker.local_memory; }

// The race detector must see each access while the work-item that makes it is the current one, so under it no
// access moves across these two. Their own accesses are assembly where that is known, to spare them its
// hooks.

COHORT_PRIMITIVE void enter_work_item(item_index item) {
#if defined(COHORT_WITH_RACES) && defined(__x86_64__)
  asm volatile("movl %1, %0" : "=m"(worker.item) : "r"(item) : "memory");
#else
  worker.item = item;
  if constexpr (is_built_for_races) asm volatile("" ::: "memory");
#endif
}

COHORT_PRIMITIVE loop_state leave_work_item() {
#if defined(COHORT_WITH_RACES) && defined(__x86_64__)
  loop_state loop{};
  asm volatile("movl %1, %0" : "=r"(loop) : "m"(worker.loop) : "memory");
  return loop;
#else
  if constexpr (is_built_for_races) asm volatile("" ::: "memory");
  return worker.loop;
#endif
}

/// Steps `index` through a box, row by row, and calls `body()` for each work-item from `worker.item` to
/// `worker.end`. Returns false if it stops early: after a work-item that had to wait, or that a handoff
/// started.
template <int Dimensions, class Body>
COHORT_PRIMITIVE bool walk_rows(std::size_t (&index)[3], std::size_t row_size, std::size_t rows,
                                bool by_handoff, const Body& body) {
  std::size_t item = local_linear_id();
  const std::size_t end = worker.end;
  worker.loop = loop_state::running;
  while (true) {
    const bool is_last_row = Dimensions == 1 || end - item <= row_size - index[0];
    const std::size_t row_end = is_last_row ? index[0] + (end - item) : row_size;
    for (; index[0] < row_end; ++index[0], ++item) {
      enter_work_item(static_cast<item_index>(item));
      body();
      if (leave_work_item() != loop_state::running || by_handoff) return false;
    }
    if (is_last_row) return true;
    index[0] = 0;
    if (++index[1] == rows) {
      index[1] = 0;
      ++index[2];
    }
  }
}

/// Calls `body(position)` for the work-items that fall to this fiber.
template <int Dimensions, class Body>
COHORT_PRIMITIVE void for_each_work_item(const Body& body) {
  COHORT_IF_VECTOR_CODE {
    marker::begin_work_item(Dimensions, 0);
    return body(this_position(Dimensions));
  }
  for (bool by_handoff = false;; by_handoff = is_in_handoff()) {
    position at = this_position(Dimensions);
    if (walk_rows<Dimensions>(at.local_id, at.local_size[0], at.local_size[1], by_handoff, [&] { body(at); }))
      return;
    wait_for_next_work_item();
  }
}

/// Calls `body(index)` for this fiber's share of a plain range.
template <int Dimensions, class Body>
COHORT_PRIMITIVE void for_each_index(const Body& body) {
  COHORT_IF_VECTOR_CODE {
    marker::begin_work_item(1, Dimensions);  // Its work-groups are runs of linear ids.
    return body(this_range_index(Dimensions));
  }
  const std::size_t (&extent)[3] = this_launch().extent;
  for (bool by_handoff = false;; by_handoff = is_in_handoff()) {
    range_index index = this_range_index(Dimensions);
    if (walk_rows<Dimensions>(index.axes, extent[0], extent[1], by_handoff, [&] { body(index); })) return;
    wait_for_next_work_item();
  }
}

/// The plugin adds the vector code, and that of the GPU's passes.
template <void (*Run)(const void* entry)>
constexpr void add_code(kernel_record& record) {
  record.run_on_cpu = Run;
}

struct native_entry {
#ifdef __x86_64__
  static constexpr std::uint32_t architecture = x86_64_family;
#endif
};

}  // namespace cohort::target
