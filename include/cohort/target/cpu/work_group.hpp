// CPU: a work-item's place in the launch, and what the work-items of a work-group do together.
#pragma once

#include <cohort/target/cpu/resolvers.hpp>
#include <cohort/target/cpu/waiting.hpp>

namespace cohort::target {

COHORT_PRIMITIVE const launch_info& this_launch() { return *worker.launch; }
COHORT_PRIMITIVE std::uint32_t local_linear_id() { return static_cast<std::uint32_t>(worker.item); }
COHORT_PRIMITIVE std::uint32_t work_group_size() { return worker.group_size; }

COHORT_PRIMITIVE std::size_t group_linear_id() {
  return (worker.group_id[2] * worker.group_count[1] + worker.group_id[1]) * worker.group_count[0] +
         worker.group_id[0];
}

COHORT_PRIMITIVE std::size_t work_group_count() {
  return worker.group_count[0] * worker.group_count[1] * worker.group_count[2];
}

COHORT_PRIMITIVE position this_position(int dimensions = 3) {
  const worker_state& w = worker;
  const std::size_t (&offset)[3] = w.launch->offset;
  position at{{w.group_id[0], w.group_id[1], w.group_id[2]},
              {w.group_count[0], w.group_count[1], w.group_count[2]},
              {offset[0], offset[1], offset[2]},
              {local_linear_id(), 0, 0},
              {w.local_size[0], w.local_size[1], w.local_size[2]}};
  if (dimensions > 1 && local_linear_id() >= w.local_size[0]) {
    const range_index index = delinearize(local_linear_id(), w.local_size);
    for (int axis = 0; axis < 3; ++axis) at.local_id[axis] = index.axes[axis];
  }
  return at;
}

/// The caller's index in a plain range, whose work-groups are runs of linear ids.
COHORT_PRIMITIVE range_index this_range_index(int dimensions = 3) {
  const std::size_t linear = worker.group_id[0] * worker.local_size[0] + local_linear_id();
  return dimensions == 1 ? range_index{{linear, 0, 0}} : delinearize(linear, this_launch().extent);
}

COHORT_PRIMITIVE void work_group_barrier() { wait_for_work_group(nullptr, nullptr); }

template <class Request>
COHORT_PRIMITIVE Request meet_work_group(Request request) {
  wait_for_work_group(&Request::resolve, &request);
  return request;
}

/// A barrier that tells how many work-items came to it.
inline std::uint32_t work_group_roll_call() { return meet_work_group(count_request{1}).total; }
inline bool work_group_any(bool vote) { return meet_work_group(count_request{vote}).total != 0; }

inline constexpr std::uint32_t max_sub_groups = 1024;

/// Uninitialised memory of the work-group, the same for all callers that name the same type.
template <class Storage>
Storage& work_group_scratch() {
  static char key;
  return *static_cast<Storage*>(scheduler::work_group_scratch(&key, sizeof(Storage), alignof(Storage)));
}

struct native_work_group_collectives {
  template <class T>
  static T work_group_select(T value, std::uint32_t source) {
    return meet_work_group(gather_request<T>{value, source}).result;
  }

  template <class T, class Op>
  static T work_group_reduce(T value, Op op) {
    return meet_work_group(reduce_request<T, Op>{value, op}).value;
  }

  template <class T, class Op>
  static T work_group_inclusive_scan(T value, Op op) {
    return meet_work_group(inclusive_scan_request<T, Op>{value, op}).value;
  }

  template <class T, class Op>
  static auto work_group_exclusive_scan(T value, Op op) {
    return meet_work_group(exclusive_scan_request<T, Op>{value, op});
  }
};

}  // namespace cohort::target
