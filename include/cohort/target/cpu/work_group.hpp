// CPU: a work-item's place in the launch, and what the work-items of a work-group do together.
#pragma once

#include <cohort/target/cpu/vector_collectives.hpp>
#include <cohort/target/cpu/waiting.hpp>

namespace cohort::target {

COHORT_PRIMITIVE const launch_info& this_launch() {
  COHORT_IF_VECTOR_CODE return *static_cast<const launch_info*>(marker::constant(worker.launch));
  return *worker.launch;
}

COHORT_PRIMITIVE std::uint32_t work_group_size() { return worker.group_size; }

COHORT_PRIMITIVE std::size_t group_linear_id() {
  return (worker.group_id[2] * worker.group_count[1] + worker.group_id[1]) * worker.group_count[0] +
         worker.group_id[0];
}

COHORT_PRIMITIVE std::size_t work_group_count() {
  return worker.group_count[0] * worker.group_count[1] * worker.group_count[2];
}

/// Says all that is known of the ids, from which the plugin sees which accesses are side by side.
COHORT_PRIMITIVE void place_in_vector([[maybe_unused]] position& at, [[maybe_unused]] int dimensions) {
  if constexpr (marker::may_be_vector_code) {
    const auto& ids = static_cast<const local_id_table*>(marker::constant(worker.local_ids))->along;
    const std::uint32_t item = marker::stays_in_row() ? marker::first_item() : local_linear_id();
    for (int axis = 0; axis < 3 && dimensions > 1; ++axis)
      at.local_id[axis] = ids[axis][item] % max_work_group_size;
    if (marker::is_regular()) {
      at.offset[0] = at.offset[1] = at.offset[2] = 0;
      at.local_size[0] = in_whole_vectors(static_cast<std::uint32_t>(at.local_size[0]));
      if (dimensions > 1) at.local_id[0] = in_whole_vectors(static_cast<std::uint32_t>(at.local_id[0]));
    }
    if (dimensions > 1 && marker::stays_in_row()) at.local_id[0] += marker::lane();
  }
}

COHORT_PRIMITIVE position this_position(int dimensions = 3) {
  const worker_state& w = worker;
  const std::size_t (&offset)[3] = this_launch().offset;
  position at{{w.group_id[0], w.group_id[1], w.group_id[2]},
              {w.group_count[0], w.group_count[1], w.group_count[2]},
              {offset[0], offset[1], offset[2]},
              {local_linear_id(), 0, 0},
              {w.local_size[0], w.local_size[1], w.local_size[2]}};
  COHORT_IF_VECTOR_CODE {
    place_in_vector(at, dimensions);
    return at;
  }
  if (dimensions > 1 && local_linear_id() >= w.local_size[0]) {
    const range_index index = delinearize(local_linear_id(), w.local_size);
    for (int axis = 0; axis < 3; ++axis) at.local_id[axis] = index.axes[axis];
  }
  return at;
}

/// The caller's index in a plain range, whose work-groups are runs of linear ids.
COHORT_PRIMITIVE range_index this_range_index(int dimensions = 3) {
  const std::size_t group_start = worker.group_id[0] * worker.local_size[0];
  COHORT_IF_VECTOR_CODE {
    if (marker::stays_in_range_row()) {
      const std::size_t first = group_start + marker::first_item();
      const std::size_t (&extent)[3] = this_launch().extent;
      range_index index = dimensions == 2 ? range_index{{first % extent[0], first / extent[0], 0}}
                                          : delinearize(first, extent);
      index.axes[0] += marker::lane();
      return index;
    }
  }
  const std::size_t linear = group_start + local_linear_id();
  return dimensions == 1 ? range_index{{linear, 0, 0}} : delinearize(linear, this_launch().extent);
}

COHORT_PRIMITIVE void work_group_barrier() {
  COHORT_IF_VECTOR_CODE return in_step::stop(stop_kind::work_group_meeting, nullptr, lockstep.site);
  wait_for_work_group(nullptr, nullptr);
}

/// The same, but the work-group goes on only when the runtime lets it, as `kind` requires.
COHORT_PRIMITIVE void hold_work_group(stop_kind kind) {
  COHORT_IF_VECTOR_CODE return in_step::stop(kind, nullptr, lockstep.site);
  wait_for_release(kind);
}

template <class Request>
COHORT_PRIMITIVE Request meet_work_group(Request request) {
  COHORT_IF_VECTOR_CODE {
    const call_site site = lockstep.site;
    worker.requests[local_linear_id()] = &request;
    in_step::stop(stop_kind::work_group_meeting, &in_step::resolve_and_clear<Request>, site);
    return request;
  }
  wait_for_work_group(&Request::resolve, &request);
  return request;
}

inline std::uint32_t work_group_roll_call() {
  COHORT_IF_VECTOR_CODE {
    const auto add = [](std::uint32_t a, std::uint32_t b) { return a + b; };
    return in_step::fold_work_group<fold_kind::total, operation::plus>(1U, add).value;
  }
  return meet_work_group(count_request{1}).total;
}

inline bool work_group_any(bool vote) {
  COHORT_IF_VECTOR_CODE {
    const call_site site = lockstep.site;
    if (vote) in_step::set_running(true);
    return in_step::publish<count_request>(false, site);
  }
  return meet_work_group(count_request{vote}).total != 0;
}

inline constexpr std::uint32_t max_sub_groups = 1024;

template <class Storage>
Storage& work_group_scratch() {
  static char key;
  return *static_cast<Storage*>(scheduler::work_group_scratch(&key, sizeof(Storage), alignof(Storage)));
}

}  // namespace cohort::target
