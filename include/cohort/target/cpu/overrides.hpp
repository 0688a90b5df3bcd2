// CPU: nearly every collective, so that it is one marker in vector code, and one switch for each work-item on
// fibers.
#pragma once

#include <cohort/target/cpu/lanes.hpp>
#include <cohort/target/cpu/work_group.hpp>

namespace cohort::target {

struct native_steps {
  /// The lanes share a thread, so every collective orders memory already.
  COHORT_PRIMITIVE static void order_lanes(lane_mask) {}

  /// Vector code works in narrower words if it sees this.
  COHORT_PRIMITIVE static lane_mask trimmed(lane_mask lanes) {
    COHORT_IF_VECTOR_CODE return lanes & low_bits<lane_mask>(sub_group_width());
    return lanes;
  }

  COHORT_PRIMITIVE static lane_mask from_any_call(lane_mask members) {
    COHORT_IF_VECTOR_CODE return marker::from_any_call(members);
    return members;
  }

  /// It goes on without the members that cannot come.
  template <shuffle_mode Mode, class T>
  COHORT_PRIMITIVE static T shuffle_sub_group([[maybe_unused]] lane_mask members, T value,
                                              std::uint32_t operand) {
    const std::uint32_t stage = shuffle_stage();
    const std::uint32_t source = source_lane<Mode>(operand, sub_group_width());
    if constexpr (sizeof(T) <= largest_vector_shuffle) {
      COHORT_IF_VECTOR_CODE return in_step::shuffle(members, value, source, stage);
    }
    gather_request<T> request{value, source};
    COHORT_IF_VECTOR_CODE {
      marker::meet_lanes(members, &gather_request<T>::resolve, &request, stage);
      return request.result;
    }
    wait_at_shuffle(&gather_request<T>::resolve, &request, stage);
    return request.result;
  }

#ifdef COHORT_WITH_PLUGIN
  /// The object itself is only a key.
  template <class T>
  COHORT_PRIMITIVE static T& in_local_memory(work_group_object<T>& object) {
    return static_cast<work_group_object<T>*>(scheduler::work_group_scratch(&object, sizeof(T), alignof(T)))
        ->value;
  }
#endif

  template <class Body, class... Arguments>
  COHORT_PRIMITIVE static auto without_lockstep(const Body& body, Arguments... arguments) {
    COHORT_IF_VECTOR_CODE return marker::in_turn(body, arguments...);
    return body(arguments...);
  }
};

struct native_collectives {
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

  template <class T>
  static T work_group_select(T value, std::uint32_t source) {
    return meet_work_group(gather_request<T>{value, source}).result;
  }

  /// A select whose source is the same for all.
  template <class T>
  static T work_group_broadcast(T value, std::uint32_t source) {
    if constexpr (in_step::fits_running<T>) {
      COHORT_IF_VECTOR_CODE {
        const call_site site = lockstep.site;
        if (local_linear_id() == source) in_step::set_running(value);
        return in_step::publish<gather_request<T>>(value, site);
      }
    }
    return work_group_select(value, source);
  }

  template <fold_kind Part, operation Kind, class T, class Op>
  static scan_result<T> work_group_fold(T value, Op op) {
    if constexpr (folds_in_vectors<Kind, T>) {
      COHORT_IF_VECTOR_CODE return in_step::fold_work_group<Part, Kind>(value, op);
    }
    const auto done = meet_work_group(fold_request<Part, Kind, T, Op>{value, op});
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
