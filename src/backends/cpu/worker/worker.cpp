#include "backends/cpu/worker/worker.hpp"

#include "backends/cpu/fibers/dispatcher.hpp"
#include "backends/cpu/vector/vector_runner.hpp"
#include "backends/cpu/worker/overflow.hpp"
#include "support/assert.hpp"

namespace cohort::cpu {
namespace {

using target::worker;

/// What a worker keeps from launch to launch, so that a small launch allocates nothing.
struct worker_memory {
  fiber_host host;
  resident_groups<fiber_group> fiber_groups;
  idle_fibers idle;
  resident_groups<vector_group> vector_groups;
  vector_layout layout;
};

worker_memory& own_memory() {
  static constinit thread_local worker_memory* own = nullptr;
  if (own == nullptr) {
    watch_for_overflow();
    own = new worker_memory;  // Workers last as long as the process.
  }
  return *own;
}

/// Tells kernel code what holds for the whole launch. The rest of `worker` is blank between launches.
void publish(const kernel_run& launch) {
  const runtime::launch_plan& plan = launch.plan;
  COHORT_ASSERT(64 % plan.sub_group_size == 0, "a sub-group's lanes are a power of two that a mask holds");
  COHORT_ASSERT(plan.group_size() - 1 < target::max_work_group_size,
                "the work-group's size has been checked");
  worker.launch = &plan.info;
  worker.width = target::lane_count{plan.sub_group_size};
  worker.slot_bound = launch.slot_bound;
  worker.lane_bound = launch.lane_bound;
  worker.checks = launch.monitor ? target::check_state::on : target::check_state::off;
  worker.simulated_core_bound = launch.seed ? seeded_core_bound : 0;
  worker.atomics_until_yield = target::atomics_between_yields;
  for (int axis = 0; axis < 3; ++axis) {
    worker.local_size[axis] = plan.local[axis];
    worker.group_count[axis] = plan.groups[axis];
    worker.cluster.size[axis] = static_cast<std::uint32_t>(plan.cluster[axis]);
  }
}

void run_vectors(kernel_run& launch, std::uint32_t index, worker_memory& own) {
  if (!launch.compiled->is_screen)
    return vector_runner(launch, index, own.vector_groups, own.layout, nullptr).run();
  check::group_monitor screen(*launch.monitor);
  const supervisor checks(launch, index);
  vector_runner(launch, index, own.vector_groups, own.layout, &screen).run();
}

void run_groups(kernel_run& launch, std::uint32_t index, worker_memory& own) {
  if (launch.compiled != nullptr) return run_vectors(launch, index, own);
  if (!launch.monitor) return dispatcher(launch, index, own.fiber_groups, own.idle, nullptr).run();
  supervisor checks(launch, index);
  dispatcher(launch, index, own.fiber_groups, own.idle, &checks).run();
}

}  // namespace

void take_part(kernel_run& launch, std::uint32_t worker_index) {
  COHORT_ASSERT(running.launch == nullptr, "a worker takes part in one launch at a time");
  COHORT_ASSERT(worker_index < launch.workers, "no more workers come than the launch has asked for");
  worker_memory& own = own_memory();
  running = {&launch, &own.host, nullptr};
  publish(launch);
  try {
    run_groups(launch, worker_index, own);
  } catch (...) {
    launch.fail(std::current_exception());
  }
  this_dispatcher = nullptr;
  this_vector_runner = nullptr;
  running = {};
  worker = {};
  own.host.trim();
  launch.compiled != nullptr ? own.vector_groups.trim() : own.fiber_groups.trim();
}

}  // namespace cohort::cpu

int cohort::target::__cohort_is_in_kernel() { return worker.launch != nullptr ? 1 : 0; }
