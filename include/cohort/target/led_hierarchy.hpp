// The two levels of a hierarchical kernel, where a work-group has several work-items.
#pragma once

#include <cohort/target/common/walk_box.hpp>
#include <cohort/target/launch.hpp>

#include COHORT_TARGET_PART(hierarchy.hpp)

namespace cohort::target {

// The plugin resolves these. Where it can, it has every thread run the work-group's code. Otherwise the first
// thread leads, with its variables in local memory, and the others wait for its tasks.
extern "C" {
COHORT_ROLE(replicate)
bool __cohort_replicate(void (*group_code)(const void*), const void* context, void (*barrier)(),
                        bool (*is_leader)());
COHORT_ROLE(run_own_share) bool __cohort_run_own_share(void (*task)(const void*), const void* context);
/// Calls `leader(context)`.
COHORT_ROLE(lead) void __cohort_lead(void (*leader)(const void*), const void* context);
/// A number for `task`, counting from 1.
COHORT_ROLE(task_number) std::uint32_t __cohort_task_number(void (*task)(const void*));
COHORT_ROLE(run_task) void __cohort_run_task(std::uint32_t number, const void* context);
}

struct posted_task {
  std::uint32_t number;  ///< Zero when the leader has finished.
  const void* context;
};

template <class Callable>
void call_through(const void* callable) {
  (*static_cast<const Callable*>(callable))();
}

COHORT_PRIMITIVE bool is_leader() { return local_linear_id() == 0; }

COHORT_PRIMITIVE range_index as_index(const std::size_t (&axes)[3]) { return {{axes[0], axes[1], axes[2]}}; }

template <class Task>
COHORT_PRIMITIVE void run_in_all_threads(const Task& own_share) {
  if (__cohort_run_own_share(&call_through<Task>, &own_share)) return;
  work_group_scratch<posted_task>() = {__cohort_task_number(&call_through<Task>), &own_share};
  meet_leader();
  own_share();
  meet_leader();
}

template <int Dimensions, class Body>
COHORT_PRIMITIVE void share_out(range_index extent, const Body& body) {
  run_in_all_threads([extent, body] {
    const position own = this_position(Dimensions);
    walk_box<Dimensions>(as_index(own.local_id), as_index(own.local_size), extent, body);
  });
}

template <int Dimensions, class Body>
COHORT_PRIMITIVE void share_out_work_group(range_index, const Body& body) {
  run_in_all_threads([body] { body(as_index(this_position(Dimensions).local_id)); });
}

template <class Kernel, class Body>
void run_group_code(const void* kernel) {
  const Kernel shared = *static_cast<const Kernel*>(kernel);  // Each thread's parameters are its own.
  Body{}(shared, leaders_position());
}

template <int Dimensions, class Kernel, class Body>
COHORT_PRIMITIVE void for_each_work_group(const Kernel& kernel, const Body&) {
  const void* const context = __builtin_addressof(kernel);
  if (__cohort_replicate(&run_group_code<Kernel, Body>, context, &work_group_barrier, &is_leader)) return;
  const posted_task& task = work_group_scratch<posted_task>();
  if (is_leader()) {
    __cohort_lead(&run_group_code<Kernel, Body>, context);
    work_group_scratch<posted_task>().number = 0;
    meet_leader();
    return;
  }
  for (meet_leader(); task.number != 0; meet_leader()) {
    __cohort_run_task(task.number, task.context);
    meet_leader();
  }
}

}  // namespace cohort::target
