// Barriers, votes, shuffles and matches among lanes. Every member calls; indices are ranks.
#pragma once

#include <cohort/collectives/lane_shapes.hpp>

namespace cohort::detail {

using target::shuffle_mode;

template <lane_team Team>
COHORT_IN_KERNEL void barrier(Team team) {
  target::lane_barrier(team.members());
}

/// Makes what the members wrote before a collective visible to each other after it.
template <lane_team Team>
COHORT_IN_KERNEL void order_memory(Team team) {
  target::order_lanes(team.callers());
}

template <lane_team Team>
COHORT_IN_KERNEL bool any(Team team, bool vote) {
  return target::any(team.members(), vote);
}

template <lane_team Team, class T>
COHORT_COLLECTIVE T read_lane(Team team, const T& value, std::uint32_t lane) {
  return target::shuffle<shuffle_mode::index>(team.members(), value, lane);
}

template <shuffle_mode Mode, dense_team Team, class T>
COHORT_COLLECTIVE T shuffle(Team team, const T& value, std::uint32_t operand) {
  return target::shuffle<Mode>(team.callers(), value, operand, team.width());
}

template <shuffle_mode Mode>
COHORT_IN_KERNEL std::uint32_t source_rank(std::uint32_t rank, std::uint32_t operand) {
  if constexpr (Mode == shuffle_mode::up) return rank - operand;
  if constexpr (Mode == shuffle_mode::down) return rank + operand;
  if constexpr (Mode == shuffle_mode::butterfly) return rank ^ operand;
  return operand;
}

template <shuffle_mode Mode, class T>
COHORT_COLLECTIVE T shuffle(lane_set team, const T& value, std::uint32_t operand) {
  // A neighbour takes one bit search; any other rank takes about twenty instructions.
  std::uint32_t lane = 0;
  if (Mode == shuffle_mode::up && operand == 1) {
    lane = team.previous_lane();
  } else if (Mode == shuffle_mode::down && operand == 1) {
    lane = team.next_lane();
  } else {
    lane = team.lane_of(source_rank<Mode>(team.rank(), operand));
  }
  return read_lane(team, value, lane);
}

template <dense_team Team, class T>
COHORT_IN_KERNEL T broadcast(Team team, const T& value, std::size_t rank) {
  return shuffle<shuffle_mode::index>(team, value, static_cast<std::uint32_t>(rank));
}

template <class T>
COHORT_IN_KERNEL T broadcast(lane_set team, const T& value, std::size_t rank) {
  const auto source = static_cast<std::uint32_t>(rank);
  if constexpr (requires { target::overrides<T>::lane_where(team.members(), true); }) {
    return read_lane(team, value, target::overrides<T>::lane_where(team.members(), team.rank() == source));
  } else {
    return read_lane(team, value, source == 0 ? team.first_lane() : team.lane_of(source));
  }
}

template <class T>
COHORT_IN_KERNEL bool have_same_bits(const T& a, const T& b) {
  unsigned char left[sizeof(T)];
  unsigned char right[sizeof(T)];
  __builtin_memcpy(left, &a, sizeof(T));
  __builtin_memcpy(right, &b, sizeof(T));
  for (std::size_t i = 0; i < sizeof(T); ++i) {
    if (left[i] != right[i]) return false;
  }
  return true;
}

/// The members whose key has the same bits as the caller's.
template <lane_team Team, class T>
COHORT_IN_KERNEL lane_mask match(Team team, const T& key) {
  static_assert(std::is_floating_point_v<T> || std::has_unique_object_representations_v<T>,
                "keys are compared by their bits, so a key must be trivially copyable and have no padding");
  if constexpr (requires { target::overrides<T>::match(team.members(), key); }) {
    return target::overrides<T>::match(team.members(), key);
  } else {
    lane_mask equal = 0;
    for (lane_mask left = target::ballot(team.members(), true); left != 0;) {
      const bool same = have_same_bits(key, read_lane(team, key, target::highest_lane(left)));
      const lane_mask lanes = target::ballot(team.members(), same);
      if (same) equal = lanes;
      left &= ~lanes;
    }
    return equal;
  }
}

}  // namespace cohort::detail
