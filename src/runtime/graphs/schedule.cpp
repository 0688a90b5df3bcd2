#include "runtime/graphs/schedule.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/commands/observer.hpp"
#include "runtime/launch_check.hpp"
#include "runtime/memory/shared_mutexes.hpp"
#include "runtime/timeline_recorder.hpp"

namespace cohort::runtime {
namespace {

using sycl::detail::operation;
using sycl::detail::operation_kind;

/// All the device's commands of one even stage are a run. The others have odd stages, between the runs.
std::vector<std::size_t> stages_of(const command_sequence& commands, device& runner) {
  std::vector<std::size_t> stages;
  for (const graph_command& each : commands) {
    std::size_t stage = 0;
    for (const std::size_t earlier : each.after) stage = std::max(stage, stages[earlier]);
    stages.push_back(runner.takes_into_graph(*each.work) ? stage + stage % 2 : stage | 1);
  }
  return stages;
}

void add_once(std::vector<buffer_use>& uses, const buffer_use& use) {
  const auto same =
      std::ranges::find_if(uses, [&](const buffer_use& each) { return each.source == use.source; });
  if (same == uses.end()) return uses.push_back(use);
  same->writes |= use.writes;
  same->needs_contents |= use.needs_contents;
}

/// Each launch has its own records.
step_list with_timeline(const step_list& steps, device& runner) {
  if (the_settings().timeline_path.empty()) return steps;
  auto recorded = std::make_shared<std::vector<graph_step>>(*steps);
  for (graph_step& each : *recorded) {
    if (each.plan.work_items != 0) attach_timeline(runner, *each.work->launch.kernel, each.plan);
  }
  return recorded;
}

/// Lets the task's interop_handle find the queue.
void run_in(queue& runner, operation& task) {
  operation wrapper = host_operation([&runner, run = task.run_host_task, payload = task.payload.get()] {
    const auto restore = [outer = std::exchange(replaying_queue, &runner)](void*) {
      replaying_queue = outer;
    };
    const std::unique_ptr<void, decltype(restore)> scope(&runner, restore);
    run(payload);
  });
  task.payload = std::move(wrapper.payload);
  task.run_host_task = wrapper.run_host_task;
}

}  // namespace

schedule::schedule(const command_sequence& commands, device& runner, const schedule* earlier) {
  const std::vector<std::size_t> stages = stages_of(commands, runner);
  std::vector<std::size_t> order(commands.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return std::pair(stages[index], index); });

  std::vector<std::size_t> part_of(commands.size());
  std::vector<std::size_t> step_of(commands.size());
  std::shared_ptr<std::vector<graph_step>> steps;
  for (std::size_t last_stage = SIZE_MAX; const std::size_t index : order) {
    const graph_command& next = commands[index];
    // Outside a run the plan only checks the launch, and the queue makes its own.
    graph_step step{
        next.work,
        next.work->kind == operation_kind::kernel ? plan_launch(runner, next.work->launch) : launch_plan{},
        {}};
    const bool is_in_run = stages[index] % 2 == 0;
    if (std::exchange(last_stage, stages[index]) != stages[index] && is_in_run) {
      const std::size_t place = parts_.size();
      const bool has_graph =
          earlier != nullptr && place < earlier->parts_.size() && earlier->parts_[place].run.graph;
      steps = std::make_shared<std::vector<graph_step>>();
      parts_.emplace_back().run = {has_graph ? earlier->parts_[place].run.graph : runner.make_graph(), steps};
    }
    if (!is_in_run) parts_.push_back({next.work, {}, next.buffers, {}});
    part& own = parts_.back();
    part_of[index] = parts_.size() - 1;
    for (const std::size_t each : next.after) {
      if (part_of[each] == part_of[index]) {
        step.after.push_back(step_of[each]);
      } else if (std::ranges::count(own.after, part_of[each]) == 0) {
        own.after.push_back(part_of[each]);
        parts_[part_of[each]].is_last = false;
      }
    }
    if (!is_in_run) continue;
    for (const buffer_use& use : next.buffers) add_once(own.buffers, use);
    step_of[index] = steps->size();
    steps->push_back(std::move(step));
  }
}

void schedule::prepare() const {
  for (const part& each : parts_) {
    if (each.run.graph) each.run.graph->prepare(each.run.steps);
  }
}

operation schedule::operation_for(const part& next, queue& runner) {
  if (!next.work) {
    operation run;
    run.kind = operation_kind::graph;
    run.payload =
        sycl::detail::own(new graph_launch{next.run.graph, with_timeline(next.run.steps, runner.target)});
    return run;
  }
  operation work = copy_of(next.work);
  if (work.observed) work.observed = the_observer->copy_of(*work.observed);
  if (work.may_use_stream) run_in(runner, work);
  return work;
}

std::shared_ptr<command> schedule::submit(queue& runner, const command_list& dependencies) const {
  const auto submit_part = [&](const part& next, const command_list& earlier, bool needs_event) {
    operation work = operation_for(next, runner);
    work.is_in_graph = parts_.size() > 1;
    if (earlier.empty() && next.buffers.empty()) {
      if (auto started = runner.submit_directly(work, needs_event)) return *std::move(started);
    }
    const mutex_bracket with_mutexes(next.buffers);
    return runner.submit(std::move(work), earlier, next.buffers);
  };
  if (parts_.size() == 1) return submit_part(parts_.front(), dependencies, true);

  const std::shared_ptr<command> first = runner.submit({}, dependencies);
  command_list submitted;
  command_list ends{first};
  for (const part& each : parts_) {
    if (runner.options.in_order && the_observer == nullptr) {
      submit_part(each, {}, false);
      continue;
    }
    command_list earlier{first};
    for (const std::size_t index : each.after) earlier.push_back(submitted[index]);
    submitted.push_back(submit_part(each, earlier, true));
    if (each.is_last) ends.push_back(submitted.back());
  }
  std::shared_ptr<command> last = runner.submit({}, ends);
  last->first_of_graph = first;
  return last;
}

}  // namespace cohort::runtime
