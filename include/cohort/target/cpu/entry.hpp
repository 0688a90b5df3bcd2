// CPU: the loops over a work-group's items.
//
// In a kernel with no collective nothing can change `worker.loop`, so compilers drop the test and are left
// with a plain loop, which they can vectorise.
#pragma once

#include <cohort/target/cpu/state.hpp>
#include <cohort/target/cpu/work_group.hpp>

namespace cohort::target {

COHORT_PRIMITIVE std::byte* local_memory() { return worker.local_memory; }

/// Steps `index` through a box, row by row, and calls `body()` for each work-item from `worker.item` to
/// `worker.end`. Stops early after a work-item that had to wait.
template <int Dimensions, class Body>
COHORT_PRIMITIVE void walk_rows(std::size_t (&index)[3], std::size_t row_size, std::size_t rows,
                                const Body& body) {
  std::size_t item = local_linear_id();
  const std::size_t end = worker.end;
  worker.loop = loop_state::running;
  while (true) {
    const bool is_last_row = Dimensions == 1 || end - item <= row_size - index[0];
    const std::size_t row_end = is_last_row ? index[0] + (end - item) : row_size;
    for (; index[0] < row_end; ++index[0], ++item) {
      worker.item = static_cast<item_index>(item);
      body();
      if (worker.loop != loop_state::running) return;
    }
    if (is_last_row) return;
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
  position at = this_position();
  walk_rows<Dimensions>(at.local_id, at.local_size[0], at.local_size[1], [&] { body(at); });
}

/// Calls `body(index)` for this fiber's share of a plain range.
template <int Dimensions, class Body>
COHORT_PRIMITIVE void for_each_index(const Body& body) {
  range_index index = this_range_index(Dimensions);
  walk_rows<Dimensions>(index.axes, this_launch().extent[0], this_launch().extent[1], [&] { body(index); });
}

/// The scheduler stamps the timeline, so the kernel has nothing to add.
template <class Body>
COHORT_PRIMITIVE void record_on_timeline(const Body& body) {
  body();
}

}  // namespace cohort::target
