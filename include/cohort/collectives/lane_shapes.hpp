// The three shapes of a group of lanes. The shape is a type, so that each gets its own code.
#pragma once

#include <cohort/target/target.hpp>

namespace cohort::detail {

using target::lane_mask;

/// The position of the set bit that has `rank` set bits below it. Some value if there is no such bit.
/// Finds the byte and then the bit, each by comparing all running counts with `rank` in one subtraction.
COHORT_ANYWHERE inline std::uint32_t nth_set_bit(std::uint32_t bits, std::uint32_t rank) {
  std::uint32_t counts = bits - (bits >> 1 & 0x55555555);
  counts = (counts & 0x33333333) + (counts >> 2 & 0x33333333);
  counts = (counts + (counts >> 4)) & 0x0F0F0F0F;
  const std::uint32_t below_each_byte = counts * 0x01010100;
  const std::uint32_t bytes_reached = (rank * 0x01010101 + (0x80808080 - below_each_byte)) & 0x80808000;
  const std::uint32_t byte_start = 8 * target::count_bits(bytes_reached);
  rank -= below_each_byte >> byte_start & 0xFF;

  std::uint32_t nibbles = bits >> byte_start & 0xFF;  // One bit to a nibble.
  nibbles = (nibbles | nibbles << 12) & 0x000F000F;
  nibbles = (nibbles | nibbles << 6) & 0x03030303;
  nibbles = (nibbles | nibbles << 3) & 0x11111111;
  return byte_start + target::count_bits(~((nibbles - rank) * 0x11111111 + 0x77777777) & 0x88888888);
}

COHORT_ANYWHERE inline std::uint32_t nth_set_bit(std::uint64_t bits, std::uint32_t rank) {
  const auto low = static_cast<std::uint32_t>(bits);
  const std::uint32_t in_low = target::count_bits(low);
  return rank < in_low || bits == low
             ? nth_set_bit(low, rank)
             : 32 + nth_set_bit(static_cast<std::uint32_t>(bits >> 32), rank - in_low);
}

COHORT_IN_KERNEL inline lane_mask all_lanes() {
  return target::low_bits<lane_mask>(target::sub_group_width());
}

/// The aligned run of `size` lanes that holds `lane`.
COHORT_IN_KERNEL inline lane_mask block_around(std::uint32_t lane, std::uint32_t size) {
  return target::low_bits<lane_mask>(size) << (lane & ~(size - 1));
}

/// A sub-group. It names every lane: those that a short one lacks count as having returned.
struct whole_sub_group {
  COHORT_IN_KERNEL lane_mask members() const { return all_lanes(); }
  COHORT_IN_KERNEL lane_mask callers() const { return members(); }
  COHORT_IN_KERNEL std::uint32_t width() const { return target::sub_group_width(); }
  COHORT_IN_KERNEL std::uint32_t rank() const { return target::lane_id(); }
};

/// An aligned run of Size lanes. `InStep` says that its siblings are known to be making the same call.
template <std::uint32_t Size, bool InStep = false>
struct lane_chunk {
  COHORT_IN_KERNEL lane_chunk<Size, true> in_step() const { return {}; }
  /// The lanes that a shuffle names.
  COHORT_IN_KERNEL lane_mask callers() const { return InStep ? all_lanes() : members(); }
  COHORT_IN_KERNEL lane_mask members() const { return block_around(target::lane_id(), Size); }
  COHORT_IN_KERNEL std::uint32_t width() const { return Size; }
  COHORT_IN_KERNEL std::uint32_t rank() const { return target::lane_id() % Size; }
  COHORT_IN_KERNEL std::uint32_t size() const { return Size; }
};

/// Any lanes at all. The mask has room for 64 in every compiler pass; a narrower target reads half of it.
struct lane_set {
  std::uint64_t lanes;

  COHORT_IN_KERNEL lane_mask members() const { return target::trimmed(static_cast<lane_mask>(lanes)); }
  COHORT_IN_KERNEL lane_mask callers() const { return members(); }
  COHORT_IN_KERNEL std::uint32_t rank() const {
    return target::count_bits(members() & target::lanes_below());
  }
  COHORT_IN_KERNEL std::uint32_t size() const { return target::count_bits(members()); }
  COHORT_IN_KERNEL std::uint32_t lane_of(std::uint32_t rank) const { return nth_set_bit(members(), rank); }
  COHORT_IN_KERNEL std::uint32_t first_lane() const { return lowest_of(members()); }
  COHORT_IN_KERNEL std::uint32_t previous_lane() const {
    return target::highest_lane(members() & target::lanes_below());
  }
  COHORT_IN_KERNEL std::uint32_t next_lane() const {
    return lowest_of(members() & ~target::lanes_below() << 1);
  }

 private:
  COHORT_IN_KERNEL static std::uint32_t lowest_of(lane_mask bits) {
    return target::highest_lane(bits & (0 - bits));
  }
};

template <class Team>
concept lane_team = requires(const Team team) { team.members(); };

/// Lanes whose ranks are their offsets in a segment, so the hardware's relative shuffles apply.
template <class Team>
concept dense_team = lane_team<Team> && requires(const Team team) { team.width(); };

}  // namespace cohort::detail
