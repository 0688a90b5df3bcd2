// CPU: what the lanes of a sub-group do together. A lane that has returned is not waited for.
#pragma once

#include <cohort/target/bits.hpp>
#include <cohort/target/cpu/resolvers.hpp>
#include <cohort/target/cpu/waiting.hpp>

namespace cohort::target {

/// Zero where the size is known only at run time.
inline constexpr std::uint32_t static_sub_group_width = 0;
inline constexpr std::uint32_t max_sub_group_width = 64;

COHORT_PRIMITIVE void enter_collective(call_site site) { worker.site = site; }

/// Stops the kernel, because it asked for something that this target cannot do.
COHORT_PRIMITIVE void refuse(const char* reason) { scheduler::refuse(reason); }

COHORT_PRIMITIVE std::uint32_t sub_group_width() { return static_cast<std::uint32_t>(worker.width); }
/// The size of a new sub_group_mask, which can also be made outside a kernel.
inline std::uint32_t mask_width() { return worker.launch != nullptr ? sub_group_width() : 64; }
COHORT_PRIMITIVE std::uint32_t lane_id() {
  return static_cast<std::uint32_t>(worker.item) & (sub_group_width() - 1);
}
COHORT_PRIMITIVE lane_mask lanes_below() { return (lane_mask{1} << lane_id()) - 1; }
COHORT_PRIMITIVE std::uint32_t highest_lane(lane_mask lanes) { return highest_bit(lanes); }

COHORT_PRIMITIVE lane_mask active_lanes() {
  lane_mask lanes = 0;
  wait(scheduler::converge(&lanes));
  return lanes;
}

COHORT_PRIMITIVE void lane_barrier(lane_mask members) { wait_for_lanes(members, nullptr, nullptr); }

/// The lanes share a thread, so every collective orders memory already.
COHORT_PRIMITIVE void order_lanes(lane_mask) {}

/// A hint that only a GPU has a use for.
COHORT_PRIMITIVE constexpr bool are_all_lanes_here() { return false; }

template <class Request>
COHORT_PRIMITIVE Request meet_lanes(lane_mask members, Request request) {
  wait_for_lanes(members, &Request::resolve, &request);
  return request;
}

COHORT_PRIMITIVE lane_mask ballot(lane_mask members, bool vote) {
  return meet_lanes(members, ballot_request{vote}).votes;
}
inline bool any(lane_mask members, bool vote) { return ballot(members, vote) != 0; }

template <shuffle_mode Mode>
COHORT_PRIMITIVE std::uint32_t source_lane(std::uint32_t operand, std::uint32_t width) {
  const std::uint32_t lane = lane_id();
  const std::uint32_t in_segment = lane & (width - 1);
  if constexpr (Mode == shuffle_mode::index) return lane - in_segment + (operand & (width - 1));
  if constexpr (Mode == shuffle_mode::up) return operand <= in_segment ? lane - operand : lane;
  if constexpr (Mode == shuffle_mode::down) return operand < width - in_segment ? lane + operand : lane;
  const std::uint32_t partner = lane ^ (operand & (sub_group_width() - 1));
  return partner < lane - in_segment + width ? partner : lane;
}

template <shuffle_mode Mode, class T>
COHORT_PRIMITIVE T shuffle(lane_mask members, T value, std::uint32_t operand,
                           std::uint32_t width = sub_group_width()) {
  return meet_lanes(members, gather_request<T>{value, source_lane<Mode>(operand, width)}).result;
}

/// A shuffle up that also tells whether there was such a lane.
template <class T>
COHORT_PRIMITIVE bool take_from_below(lane_mask members, T& value, std::uint32_t distance,
                                      std::uint32_t width) {
  copy_value(value, shuffle<shuffle_mode::up>(members, value, distance, width));
  return distance <= (lane_id() & (width - 1));
}

struct native_lane_collectives {
  template <class T>
  COHORT_PRIMITIVE static lane_mask match(lane_mask members, const T& key) {
    return meet_lanes(members, match_request<T>{key}).equal;
  }

  template <operation, class T, class Op>
  COHORT_PRIMITIVE static T reduce(lane_mask members, T value, Op op) {
    return meet_lanes(members, reduce_request<T, Op>{value, op}).value;
  }

  template <class T, class Op>
  COHORT_PRIMITIVE static T inclusive_scan(lane_mask members, T value, Op op) {
    return meet_lanes(members, inclusive_scan_request<T, Op>{value, op}).value;
  }

  template <class T, class Op>
  COHORT_PRIMITIVE static auto exclusive_scan(lane_mask members, T value, Op op) {
    return meet_lanes(members, exclusive_scan_request<T, Op>{value, op});
  }
};

}  // namespace cohort::target
