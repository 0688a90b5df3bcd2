// NVIDIA: the two levels of a hierarchical kernel.
#pragma once

#include <cohort/target/common/walk_box.hpp>
#include <cohort/target/cuda/work_group.hpp>

namespace cohort::target {

// The first thread leads, and the others wait for its tasks. The plugin moves the leader's variables to local
// memory, where the others can reach them, and resolves these three.
extern "C" {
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

/// Unlike `bar`, this lets the leader come from other code than the rest of its warp.
COHORT_ASSEMBLY(group_barrier)
COHORT_PRIMITIVE void meet_leader() { asm volatile("barrier.sync 0;" ::: "memory"); }

template <class Callable>
void call_through(const void* callable) {
  (*static_cast<const Callable*>(callable))();
}

template <int Dimensions, class Body>
COHORT_PRIMITIVE void share_out(range_index extent, const Body& body) {
  const auto own_share = [extent, body] {
    walk_box<Dimensions>({{COHORT_THREAD_ID(x), COHORT_THREAD_ID(y), COHORT_THREAD_ID(z)}},
                         {{COHORT_BLOCK_SIZE(x), COHORT_BLOCK_SIZE(y), COHORT_BLOCK_SIZE(z)}}, extent, body);
  };
  work_group_scratch<posted_task>() = {__cohort_task_number(&call_through<decltype(own_share)>), &own_share};
  meet_leader();
  own_share();
  meet_leader();
}

template <int Dimensions, class Kernel, class Body>
COHORT_PRIMITIVE void for_each_work_group(const Kernel& kernel, const Body& body) {
  const posted_task& task = work_group_scratch<posted_task>();
  if (local_linear_id() == 0) {
    const auto lead = [&] {
      const Kernel shared = kernel;  // Each thread's parameters are its own.
      body(shared, this_position());
    };
    __cohort_lead(&call_through<decltype(lead)>, &lead);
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
