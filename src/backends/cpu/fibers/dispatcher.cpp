#include "backends/cpu/fibers/dispatcher.hpp"

#include <algorithm>

#include "support/assert.hpp"

namespace cohort::cpu {

using target::item_index;
using target::worker;

dispatcher::dispatcher(kernel_run& launch, std::uint32_t worker_index, resident_groups<fiber_group>& groups,
                       idle_fibers& idle, supervisor* checks)
    : launch_(launch),
      scheduler_(launch, worker_index, groups, checks),
      checks_(checks),
      idle_(idle),
      makes_switches_((launch.monitor && launch.monitor->races) || running.host->has_sanitizer()),
      uses_handoffs_(!makes_switches_ && !launch.seed) {}

void dispatcher::run() {
  idle_.drop_all();
  const next_step first = scheduler_.first_step();
  if (first.action == next_step::none) return;
  begin_loop(first.item);
  this_dispatcher = this;
  running.host->run(&run_loops);
}

/// What every fiber runs.
void dispatcher::run_loops() {
  dispatcher& self = *this_dispatcher;
  check::call_chain = check::kernel_call_chain;
  while (true) {
    self.launch_.kernel->run_on_cpu(self.launch_.entry);
    target::make_switch([&] {
      const check::unwatched in_runtime;
      return self.end_loop();
    }());
    if (!target::is_in_handoff()) continue;
    // A handoff has started a work-item here, but the kernel can be entered only as a plain loop.
    self.close_handoff();
    self.begin_loop(current_item());
  }
}

inline void dispatcher::begin_loop(std::uint32_t item) {
  loop_.begin(group(), item, scheduler_.is_seeded() ? item + 1 : group().size);
}

void dispatcher::interrupt_loop() { loop_.interrupt(group()); }

[[gnu::always_inline]] inline context_switch dispatcher::end_loop() {
  const std::uint32_t end = loop_.finish(group());
  if (group().is_tracked) return leave_ended(scheduler_.next());
  if (end != group().size) return start_here(end);
  return scheduler_.replace_group() ? start_here(0) : leave_ended(scheduler_.take_turns());
}

context_switch dispatcher::end_work_item() {
  if (target::is_in_handoff()) close_handoff();
  group().stamps.stamp_first_end();
  group().waits.retire(current_item(), current_item() + 1);
  const next_step step = scheduler_.next();
  if (step.action == next_step::resume && uses_handoffs_)
    handoff_.open(group(), step, group().waits.followers_of(step), {stop_kind::kernel_end});
  return leave_ended(step);
}

context_switch dispatcher::suspend() {
  fiber_context& own = group().contexts[current_item()];
  return leave_waiting(scheduler_.next(), own);
}

context_switch dispatcher::suspend_with_handoff(const stop_reason& reason) {
  if (!uses_handoffs_) [[unlikely]]
    return suspend();
  fiber_group& own_group = group();
  group_waits& waits = own_group.waits;
  fiber_context& own = own_group.contexts[current_item()];
  const next_step step = waits.next_after(current_item());
  if (step.action == next_step::none) return leave_waiting(scheduler_.next_beyond_group(), own);
  if (target::is_of_lanes(reason.kind) && !waits.share_sub_group(step.item, current_item()))
    return leave_waiting(step, own);

  std::uint32_t followers = waits.followers_of(step);
  if (step.action == next_step::start) {
    // New fibers are made one at a time, as they prove to be needed.
    const std::uint32_t count = std::min(followers + 1, idle_.size());
    if (count < 2) return leave_waiting(step, own);
    idle_.take(count, &own_group.contexts[step.item]);
    worker.end = own_group.size;
    followers = count - 1;
  }
  handoff_.open(own_group, step, followers, reason);
  worker.item = item_index{step.item};
  return {&own_group.contexts[step.item], &own};
}

/// For a fiber whose work-item waits in `own`.
[[gnu::always_inline]] inline context_switch dispatcher::leave_waiting(next_step step, fiber_context& own) {
  if (step.action == next_step::start) {
    starting_ = idle_.take();
    begin_loop(step.item);
    return make_or_return({&starting_, &own});
  }
  worker.item = item_index{step.item};
  const fiber_context& next = group().contexts[step.item];
  return &next == &own ? context_switch{} : make_or_return({&next, &own});
}

/// For a fiber whose work-item has ended. It starts the next one itself, or becomes idle.
[[gnu::always_inline]] inline context_switch dispatcher::leave_ended(next_step step) {
  if (step.action == next_step::start) return start_here(step.item);
  worker.item = item_index{step.item};
  return make_or_return({&group().contexts[step.item], idle_.add_running()});
}

inline context_switch dispatcher::start_here(std::uint32_t item) {
  begin_loop(item);
  return {};
}

inline context_switch dispatcher::make_or_return(context_switch to) const {
  if (!makes_switches_) [[likely]]
    return to;
  running.host->switch_with_notes(to.next, to.save);
  return {};
}

}  // namespace cohort::cpu
