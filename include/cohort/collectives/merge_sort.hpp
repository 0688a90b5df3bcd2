// A stable merge sort by a whole team, in which every element finds its own place by binary search.
#pragma once

#include <cohort/collectives/partial_folds.hpp>

namespace cohort::detail {

/// Merges neighbouring sorted runs of `run` elements from `from` into `to`.
template <class From, class To, class Less>
COHORT_IN_KERNEL void merge_runs(share own, From from, To to, std::ptrdiff_t count, std::ptrdiff_t run,
                                 Less& less) {
  for (auto i = static_cast<std::ptrdiff_t>(own.rank); i < count;
       i += static_cast<std::ptrdiff_t>(own.size)) {
    const bool in_later_run = (i & run) != 0;
    const std::ptrdiff_t other_start = (i ^ run) & ~(run - 1);
    std::ptrdiff_t low = other_start;
    std::ptrdiff_t high = other_start + run < count ? other_start + run : count;
    while (low < high) {
      const std::ptrdiff_t middle = low + (high - low) / 2;
      // Equal elements of the earlier run go first.
      if (in_later_run ? !less(from[i], from[middle]) : less(from[middle], from[i])) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    to[(i & ~run) + (low - other_start)] = from[i];
  }
}

/// Sorts `items` in place. `spare` has room for as many, and every member sees the result on return.
template <class Team, class Pointer, class T, class Less>
COHORT_IN_KERNEL void merge_sort(Team team, share own, Pointer items, T* spare, std::ptrdiff_t count,
                                 Less less) {
  barrier(team);
  // Two rounds at a time end in `items`. A round with runs as long as the range is a copy.
  for (std::ptrdiff_t run = 1; run < count; run *= 4) {
    merge_runs(own, items, spare, count, run, less);
    barrier(team);
    merge_runs(own, spare, items, count, 2 * run, less);
    barrier(team);
  }
}

}  // namespace cohort::detail
