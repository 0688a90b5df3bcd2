// CPU: what the lanes of a sub-group do together. A lane that has returned is not waited for.
#pragma once

#include <cohort/target/bits.hpp>
#include <cohort/target/cpu/vector_collectives.hpp>
#include <cohort/target/cpu/waiting.hpp>

namespace cohort::target {

/// Zero where the size is known only at run time.
inline constexpr std::uint32_t static_sub_group_width = 0;
inline constexpr std::uint32_t max_sub_group_width = 64;

COHORT_PRIMITIVE void enter_collective(call_site site) { current_site() = site; }

/// Returns `members`, for a collective that they need not reach by the same call.
COHORT_PRIMITIVE lane_mask from_any_call(lane_mask members) {
  COHORT_IF_VECTOR_CODE return marker::from_any_call(members);
  return members;
}

/// Stops the kernel, because it asked for something that this target cannot do.
COHORT_PRIMITIVE void refuse(const char* reason) { scheduler::refuse(reason, current_site()); }

/// The size of a new sub_group_mask, which can also be made outside a kernel.
inline std::uint32_t mask_width() {
  COHORT_IF_VECTOR_CODE return sub_group_width();
  return worker.launch != nullptr ? sub_group_width() : 64;
}
/// Returns `lanes`, which has none beyond the sub-group. Vector code works in narrower words if it sees that.
COHORT_PRIMITIVE lane_mask trimmed(lane_mask lanes) {
  COHORT_IF_VECTOR_CODE return lanes & low_bits<lane_mask>(sub_group_width());
  return lanes;
}
COHORT_PRIMITIVE std::uint32_t lane_id() { return local_linear_id() & (sub_group_width() - 1); }
COHORT_PRIMITIVE lane_mask lanes_below() { return trimmed((lane_mask{1} << lane_id()) - 1); }
COHORT_PRIMITIVE std::uint32_t highest_lane(lane_mask lanes) { return highest_bit(lanes); }

COHORT_PRIMITIVE lane_mask active_lanes() {
  COHORT_IF_VECTOR_CODE return marker::active_lanes();
  lane_mask lanes = 0;
  wait(scheduler::converge(&lanes));
  return lanes;
}

COHORT_PRIMITIVE void lane_barrier(lane_mask members) {
  COHORT_IF_VECTOR_CODE return marker::lane_barrier(members);
  wait_for_lanes(members, nullptr, nullptr);
}

/// The lanes share a thread, so every collective orders memory already.
COHORT_PRIMITIVE void order_lanes(lane_mask) {}

/// A hint that only a GPU has a use for.
COHORT_PRIMITIVE constexpr bool are_all_lanes_here() { return false; }

template <class Request>
COHORT_PRIMITIVE Request meet_lanes(lane_mask members, Request request) {
  COHORT_IF_VECTOR_CODE {
    marker::meet_lanes(members, &Request::resolve, &request);
    return request;
  }
  wait_for_lanes(members, &Request::resolve, &request);
  return request;
}

COHORT_PRIMITIVE lane_mask ballot(lane_mask members, bool vote) {
  COHORT_IF_VECTOR_CODE return marker::ballot(members, vote);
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

/// In bytes. Vector code moves a larger value through memory, as fibers do.
inline constexpr std::size_t largest_vector_shuffle = 32;

template <shuffle_mode Mode, class T>
COHORT_PRIMITIVE T shuffle(lane_mask members, T value, std::uint32_t operand,
                           std::uint32_t width = sub_group_width()) {
  if constexpr (sizeof(T) <= largest_vector_shuffle) {
    COHORT_IF_VECTOR_CODE return in_step::shuffle(members, value, source_lane<Mode>(operand, width));
  }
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

  template <operation Kind, class T, class Op>
  COHORT_PRIMITIVE static T reduce(lane_mask members, T value, Op op) {
    return fold<fold_kind::total, Kind>(members, value, op);
  }

  template <operation Kind, class T, class Op>
  COHORT_PRIMITIVE static T inclusive_scan(lane_mask members, T value, Op op) {
    return fold<fold_kind::inclusive, Kind>(members, value, op);
  }

  template <operation Kind, class T, class Op>
  COHORT_PRIMITIVE static scan_result<T> exclusive_scan(lane_mask members, T value, Op op) {
    if constexpr (folds_in_vectors<Kind, T>) {
      COHORT_IF_VECTOR_CODE return in_step::exclusive_scan<Kind>(members, value);
    }
    const auto done = meet_lanes(members, fold_request<fold_kind::exclusive, Kind, T, Op>{value, op});
    return {done.value, done.first};
  }

 private:
  template <fold_kind Part, operation Kind, class T, class Op>
  COHORT_PRIMITIVE static T fold(lane_mask members, T value, Op op) {
    if constexpr (folds_in_vectors<Kind, T>) {
      COHORT_IF_VECTOR_CODE return in_step::fold<Part, Kind>(members, value);
    }
    return meet_lanes(members, fold_request<Part, Kind, T, Op>{value, op}).value;
  }
};

}  // namespace cohort::target
