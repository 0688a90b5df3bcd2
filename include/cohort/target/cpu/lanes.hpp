// CPU: what the lanes of a sub-group do together. A lane that has returned is not waited for.
#pragma once

#include <cohort/target/common/bits.hpp>
#include <cohort/target/cpu/vector_collectives.hpp>
#include <cohort/target/cpu/waiting.hpp>

namespace cohort::target {

inline constexpr std::uint32_t static_sub_group_width = 0;
inline constexpr std::uint32_t max_sub_group_width = 64;

COHORT_PRIMITIVE void refuse(const char* reason) { scheduler::refuse(reason, current_site()); }

inline std::uint32_t mask_width() {
  COHORT_IF_VECTOR_CODE return sub_group_width();
  return worker.launch != nullptr ? sub_group_width() : 64;
}

COHORT_PRIMITIVE std::uint32_t lane_id() { return local_linear_id() & (sub_group_width() - 1); }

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

}  // namespace cohort::target
