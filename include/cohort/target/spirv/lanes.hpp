// SPIR-V: what the lanes of a sub-group do together.
#pragma once

#include <cohort/target/spirv/stops.hpp>

// The plugin makes a fault of it.
extern "C" void __assert_fail(const char* condition, const char* file, unsigned line,
                              const char* function) noexcept __attribute__((noreturn));

namespace cohort::target {

using lane_mask = std::uint32_t;

inline constexpr std::uint32_t static_sub_group_width = 0;
inline constexpr std::uint32_t max_sub_group_width = 32;

COHORT_PRIMITIVE void refuse(const char* reason) { __assert_fail(reason, nullptr, 0, nullptr); }

/// The driver's compiler sees a constant.
COHORT_PRIMITIVE std::uint32_t sub_group_width() {
  const std::uint32_t width = spirv::constant_of_lanes(spirv::lanes_constant, 16);
  __builtin_assume(width >= 8 && width <= max_sub_group_width && __builtin_popcount(width) == 1);
  return width;
}

COHORT_PRIMITIVE std::uint32_t mask_width() { return sub_group_width(); }

COHORT_PRIMITIVE std::uint32_t lane_id() {
  const std::uint32_t lane = spirv::lane();
  __builtin_assume(lane < max_sub_group_width);
  return lane;
}

COHORT_PRIMITIVE lane_mask active_lanes() { return spirv::stop(spirv::stop_kind::converge); }

COHORT_PRIMITIVE void lane_barrier(lane_mask members) {
  spirv::stop(spirv::stop_kind::lane_barrier, members);
}

COHORT_PRIMITIVE lane_mask ballot(lane_mask members, bool vote) {
  return spirv::stop(spirv::stop_kind::ballot, members, vote);
}

template <shuffle_mode Mode>
COHORT_PRIMITIVE std::uint32_t source_lane(std::uint32_t operand, std::uint32_t width) {
  const std::uint32_t own = lane_id();
  const std::uint32_t last_rank = width - 1;
  switch (Mode) {
    case shuffle_mode::index: return (own & ~last_rank) | (operand & last_rank);
    case shuffle_mode::up: return operand <= (own & last_rank) ? own - operand : own;
    case shuffle_mode::down: return operand <= (~own & last_rank) ? own + operand : own;
    default:
      operand &= sub_group_width() - 1;
      return (own ^ operand) <= (own | last_rank) ? own ^ operand : own;
  }
}

template <shuffle_mode Mode, class T>
COHORT_PRIMITIVE T shuffle(lane_mask members, T value, std::uint32_t operand,
                           std::uint32_t width = sub_group_width()) {
  const std::uint32_t source = source_lane<Mode>(operand, width);
  std::uint32_t words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (std::uint32_t& word : words) word = spirv::stop(spirv::stop_kind::shuffle, members, word, source);
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

}  // namespace cohort::target
