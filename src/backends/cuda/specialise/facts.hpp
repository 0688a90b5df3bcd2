// What a version of a kernel may take for granted: a launch's sizes, its scalars, and how its pointers are
// aligned.
#pragma once

#include <algorithm>
#include <bit>
#include <cohort/abi.hpp>
#include <cstring>
#include <span>
#include <vector>

namespace cohort::cuda {

/// Facts are numbered: the work-group's size along each axis, the grid's, and then the kernel's
/// launch_values.
inline constexpr std::size_t first_grid_fact = 3;
inline constexpr std::size_t first_value_fact = 6;
inline constexpr std::size_t max_facts = first_value_fact + target::max_launch_values;

/// A bit for each.
using fact_set = std::uint64_t;
static_assert(max_facts <= 64);
inline constexpr fact_set work_group_facts = 0b111;

using launch_facts = std::span<const std::uint64_t>;

/// Of a pointer, it is the largest power of two that divides it, up to the widest load's size.
inline std::uint64_t fact_about(const target::launch_value& value, void* const* parameters) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, static_cast<const char*>(parameters[value.parameter]) + value.offset, value.bytes);
  return value.type == target::launch_value::kind::pointer ? std::uint64_t{1} << std::countr_zero(bits | 16)
                                                           : bits;
}

struct assumptions {
  assumptions() = default;
  assumptions(launch_facts facts, fact_set chosen) : values(facts.size()) {
    for (std::size_t i = 0; i < facts.size(); ++i) {
      if ((chosen >> i & 1) == 0) continue;
      assumed |= fact_set{1} << i;
      values[i] = facts[i];
    }
  }

  bool has(std::size_t fact) const { return (assumed >> fact & 1) != 0; }

  bool hold_for(launch_facts facts) const {
    for (fact_set left = assumed; left != 0; left &= left - 1) {
      const auto fact = static_cast<std::size_t>(std::countr_zero(left));
      if (facts[fact] != values[fact]) return false;
    }
    return true;
  }

  friend bool operator==(const assumptions&, const assumptions&) = default;

  fact_set assumed = 0;
  std::vector<std::uint64_t> values;  ///< Zero for a fact that is not assumed.
};

}  // namespace cohort::cuda
