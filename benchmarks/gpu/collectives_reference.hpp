// What the kernels of the collectives benchmark must leave, worked out serially.
#pragma once

#include <algorithm>
#include <bitset>
#include <optional>
#include <vector>

#include "collectives_twins.hpp"

namespace bench {

/// Nothing stands for a result that is unspecified, or never written.
template <class T>
using expected_results = std::vector<std::optional<T>>;

/// One collective, for the member of each rank.
template <class T>
expected_results<T> serial_collective(twin::operation what, unsigned round, const std::vector<T>& operands) {
  using twin::operation;
  const auto size = static_cast<unsigned>(operands.size());
  std::vector<T> sums_before{T{}};
  for (const T& each : operands) sums_before.push_back(sums_before.back() + each);
  expected_results<T> results(size);
  for (unsigned rank = 0; rank < size; ++rank) {
    if (what == operation::reduce) results[rank] = sums_before[size];
    if (what == operation::inclusive_scan) results[rank] = sums_before[rank + 1];
    if (what == operation::exclusive_scan) results[rank] = sums_before[rank];
    if (what == operation::broadcast) results[rank] = operands[twin::some_rank(round, size)];
    if (what == operation::shift && rank != 0) results[rank] = operands[rank - 1];
    if (what == operation::select) results[rank] = operands[twin::some_rank(round + rank, size)];
  }
  return results;
}

/// Each work-item ends with the result of the last round in which it was a member. Operands are the same in
/// every round, so this goes back from the last one until it has met them all.
template <class T>
expected_results<T> serial_results(twin::operation what, twin::group where, unsigned density, int rounds,
                                   const std::vector<T>& values, const std::vector<std::uint32_t>& keys) {
  using twin::group;
  const bool mask_changes = where == group::fragment;
  const unsigned span = where == group::work_group ? twin::group_size
                        : where == group::chunk    ? twin::chunk_size
                                                   : 32;
  const auto end_round = static_cast<unsigned>(rounds);
  const unsigned first_round = mask_changes ? 0 : end_round - 1;
  expected_results<T> expected(values.size());
  if (mask_changes) std::ranges::copy(values, expected.begin());  // For one that is never a member.
  std::vector<unsigned> members;
  std::vector<T> operands;
  for (unsigned start = 0; start < values.size(); start += span) {
    std::bitset<twin::group_size> met;
    for (unsigned round = end_round; round-- > first_round && met.count() < span;) {
      members.clear();
      operands.clear();
      for (unsigned i = 0; i < span; ++i) {
        if (twin::is_sparse(where) && !twin::is_member(keys[start + i], mask_changes ? round : 0, density))
          continue;
        members.push_back(i);
        operands.push_back(values[start + i]);
      }
      if (std::ranges::all_of(members, [&](unsigned i) { return met.test(i); })) continue;
      const expected_results<T> results = serial_collective(what, round, operands);
      for (unsigned rank = 0; rank < members.size(); ++rank) {
        if (!met.test(members[rank])) expected[start + members[rank]] = results[rank];
        met.set(members[rank]);
      }
    }
  }
  return expected;
}

template <class T>
bool agrees(const std::vector<T>& got, const expected_results<T>& expected) {
  return std::ranges::equal(
      got, expected, [](const T& own, const std::optional<T>& wanted) { return !wanted || own == *wanted; });
}

}  // namespace bench
