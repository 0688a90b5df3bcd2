// One access to memory, in one word, so that threads can share a shadow without locks: whatever a thread
// reads there did happen. From the top, it holds the work-group, that group's time, the work-item, the scope
// of an atomic, and the place in the code. Time starts at 1, so zero means no access.
#pragma once

#include <algorithm>
#include <bit>
#include <cohort/target/common/types.hpp>
#include <cstdint>

#include "backends/cpu/check/memory_access.hpp"

namespace cohort::check {

using cell = std::uint64_t;

/// Time gets the bits that the launch's shape leaves.
class cell_layout {
 public:
  static constexpr int scope_shift = 16;
  static constexpr int item_shift = 18;

  cell_layout(std::size_t groups, std::size_t group_size)
      : time_shift_(item_shift + static_cast<int>(std::bit_width(group_size - 1))),
        group_shift_(std::max(time_shift_, 64 - static_cast<int>(std::bit_width(groups)))) {}

  std::uint32_t latest_time() const {
    return static_cast<std::uint32_t>((cell{1} << std::min(group_shift_ - time_shift_, 32)) - 1);
  }
  cell stamp(std::size_t group, std::uint32_t time) const {
    return cell{group} << group_shift_ | cell{time} << time_shift_;
  }
  /// The bits that name a work-item of the launch.
  cell agent_mask() const {
    return ~cell{0} << group_shift_ | ((cell{1} << time_shift_) - (cell{1} << item_shift));
  }

  std::size_t group_of(cell access) const { return access >> group_shift_; }
  std::uint32_t time_of(cell access) const {
    return static_cast<std::uint32_t>(access >> time_shift_) & latest_time();
  }
  std::uint32_t item_of(cell access) const {
    return static_cast<std::uint32_t>((access & ((cell{1} << time_shift_) - 1)) >> item_shift);
  }
  /// Two bits have room for the scopes from a sub-group to the device, which the system counts as. An atomic
  /// of a work-item's scope is examined as a plain access.
  static cell scope_bits(target::memory_scope scope) {
    return static_cast<cell>(std::clamp(static_cast<int>(scope), 1, 4) - 1) << scope_shift;
  }
  static target::memory_scope scope_of(cell access) {
    return static_cast<target::memory_scope>((access >> scope_shift & 3) + 1);
  }
  static std::uint32_t place_of(cell access) { return access & 0xFFFF; }

 private:
  int time_shift_;
  int group_shift_;
};

inline cell load(const cell& shared) { return __atomic_load_n(&shared, __ATOMIC_RELAXED); }
inline void store(cell& shared, cell value) { __atomic_store_n(&shared, value, __ATOMIC_RELAXED); }

}  // namespace cohort::check
