#include "backends/cpu/worker/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "backends/cpu/worker/group_turnover.hpp"
#include "backends/cpu/worker/overflow.hpp"
#include "backends/cpu/worker/worker.hpp"
#include "runtime/kernel_text.hpp"
#include "support/text.hpp"

namespace cohort::cpu {
namespace {

using target::item_index;
using target::worker;

/// Between launches a worker keeps enough for a few of the largest work-groups.
constexpr std::size_t stacks_kept = 4096;
constexpr std::size_t groups_kept = 16;

void publish(const kernel_run& launch) {
  worker = {};
  worker.launch = &launch.plan.info;
  worker.width = target::lane_count{launch.plan.sub_group_size};
  worker.slot_bound = launch.slot_bound;
  worker.lane_bound = launch.lane_bound;
  worker.checks = launch.monitor ? target::check_state::on : target::check_state::off;
  worker.simulated_core_bound = launch.seed ? seeded_core_bound : 0;
  worker.atomics_until_yield = target::atomics_between_yields;
  for (int axis = 0; axis < 3; ++axis) {
    worker.local_size[axis] = launch.plan.local[axis];
    worker.group_count[axis] = launch.plan.groups[axis];
  }
}

}  // namespace

void take_part(kernel_run& run, std::uint32_t seat) {
  if (this_scheduler == nullptr) {
    watch_for_overflow();
    this_scheduler = new scheduler;  // Workers last as long as the process.
  }
  this_scheduler->run(run, seat);
}

void scheduler::run(kernel_run& launch, std::uint32_t seat) {
  launch_ = &launch;
  publish(launch);
  try {
    choose_modes(seat);
    admit_first_groups(seat);
    if (unfinished_ != 0) run_fibers();
  } catch (...) {
    launch.fail(std::current_exception());
  }
  clear_up();
}

void scheduler::admit_first_groups(std::uint32_t seat) {
  const std::size_t total = launch_->plan.group_count();
  claimed_next_ = claimed_end_ = unfinished_ = 0;
  if (has_root_sync()) {
    const std::size_t first = total * seat / launch_->workers;
    unfinished_ = total * (seat + 1) / launch_->workers - first;
    resident_.resize(unfinished_);
    for (std::size_t i = 0; i < unfinished_; ++i) admit(resident_[i], first + i);
    enter(resident_.front());
    return;
  }
  resident_.resize(dice_ ? std::min<std::size_t>(total, 1 + dice_->below(dice::most_resident_groups)) : 1);
  for (resident_group& each : resident_) {
    group_ = &each;
    if (begin_next_group()) ++unfinished_;
  }
}

void scheduler::run_fibers() {
  if (launch_->compiled == nullptr) begin_loop(dice_ ? first_at_random().item : 0);
  auto* const stack = static_cast<std::byte*>(stacks_.take());
  if (stack == nullptr) return record_lack_of_stacks();
  if (makes_switches_) sanitizers_.leave_thread(stack - 1);
  leave_thread(stack, stack_pool::stack_bytes);
  if (makes_switches_) sanitizers_.return_to_thread();
  if (interruption_.broken != nullptr) report_interruption();
  if (stacks_.has_unguarded_overflow()) report_unguarded_overflow();
}

void scheduler::clear_up() {
  if (launch_->monitor && launch_->monitor->races) launch_->monitor->races->leave();
  idle_fibers_.clear();  // They wait inside this launch's kernel, with nothing to destroy.
  stacks_.keep_at_most(stacks_kept);
  if (resident_.size() > groups_kept) resident_ = std::vector<resident_group>();
  for (resident_group& each : resident_) each.monitor.reset();
  dice_.reset();
  spins_.reset();
  worker = {};
}

void fiber_main() {
  scheduler& self = *this_scheduler;
  try {
    self.launch_->compiled != nullptr ? self.run_vectors() : self.run_loops();
  } catch (...) {
    check::call_chain = 0;
    self.launch_->fail(std::current_exception());
  }
  return_to_thread();
}

void scheduler::run_loops() {
  check::call_chain = check::kernel_call_chain;
  while (true) {
    launch_->kernel->run_on_cpu(launch_->entry);
    target::make_switch([this] {
      const check::unwatched in_runtime;
      return end_loop();
    }());
    if (!target::is_in_handoff()) continue;
    // A handoff has started a work-item here, but the kernel can be entered only as a plain loop.
    close_handoff();
    begin_loop(current_item());
  }
}

inline void scheduler::begin_loop(std::uint32_t item) {
  loop_first_ = item;
  worker.item = item_index{item};
  worker.end = dice_ ? item + 1 : group_->size;
  target::group_record* const record = timeline_record();
  if (record == nullptr || record->first_end_complement != 0) return;
  worker.end = item + 1;  // The loop pauses there, to stamp the end of the first work-item.
  stamp_start();
}

void scheduler::interrupt_loop() {
  work_group& waits = group_->waits;
  if (!group_->is_tracked) {
    track(*group_);
    loop_first_ = 0;  // The loop may have paused for the timeline.
  }
  waits.note_started(current_item() + 1);
  if (loop_first_ != current_item()) waits.retire(loop_first_, current_item());
}

inline context_switch scheduler::end_loop() {
  stamp_first_end();
  if (group_->is_tracked) {
    group_->waits.note_started(worker.end);
    group_->waits.retire(loop_first_, worker.end);
    return reuse_fiber(find_next());
  }
  if (worker.end != group_->size) return reuse_fiber({next_step::start, worker.end});
  end_group();
  if (begin_next_group()) return reuse_fiber({next_step::start, 0});
  if (--unfinished_ == 0) return_to_thread();
  return reuse_fiber(find_in_other_group());
}

context_switch scheduler::end_work_item() {
  close_handoff();
  stamp_first_end();
  group_->waits.retire(current_item(), current_item() + 1);
  const next_step step = find_next();
  if (step.action == next_step::resume && uses_handoffs_)
    open_handoff(step, group_->waits.followers_of(step), {stop_kind::kernel_end});
  return reuse_fiber(step);
}

context_switch scheduler::suspend() {
  fiber_context& own = group_->contexts[current_item()];
  return take_step(find_next(), own);
}

context_switch scheduler::suspend_with_handoff(const stop_reason& reason) {
  if (!uses_handoffs_) [[unlikely]]
    return suspend();
  work_group& waits = group_->waits;
  fiber_context& own = group_->contexts[current_item()];
  const next_step step = waits.next_after(current_item());
  if (step.action == next_step::none) {
    note_stall();
    return take_step(find_in_other_group(), own);
  }
  if (reason.kind == stop_kind::lane_meeting && !waits.share_sub_group(step.item, current_item()))
    return take_step(step, own);

  std::uint32_t followers = waits.followers_of(step);
  if (step.action == next_step::start) {
    // New fibers are made one at a time, as they prove to be needed.
    const auto count =
        std::min<std::uint32_t>(followers + 1, static_cast<std::uint32_t>(idle_fibers_.size()));
    if (count < 2) return take_step(step, own);
    std::copy(idle_fibers_.end() - count, idle_fibers_.end(), &group_->contexts[step.item]);
    idle_fibers_.resize(idle_fibers_.size() - count);
    worker.end = group_->size;
    followers = count - 1;
  }
  open_handoff(step, followers, reason);
  worker.item = item_index{step.item};
  return {&group_->contexts[step.item], &own};
}

inline void scheduler::open_handoff(next_step step, std::uint32_t followers, const stop_reason& reason) {
  if (followers == 0) return;
  handoff_ = {step.item, step.action == next_step::start};
  worker.handoff = {item_index{step.item + followers}, reason, reason.key(), group_->contexts.data()};
  worker.requests = group_->waits.requests();
}

/// Tells the waits what the work-items before the current one have done.
void scheduler::close_handoff() {
  const auto last = static_cast<std::uint32_t>(std::exchange(worker.handoff.last, item_index{0}));
  if (last == 0) return;
  work_group& waits = group_->waits;
  const fiber_context* const contexts = group_->contexts.data();
  const std::uint32_t first = handoff_.first;
  const std::uint32_t item = current_item();
  if (handoff_.starts_them) {
    waits.note_started(item + 1);
    idle_fibers_.insert(idle_fibers_.end(), contexts + item + 1, contexts + last + 1);
  } else {
    waits.note_resumed(first, item + 1);
  }
  if (item == first) return;

  // A handoff joins a meeting that is open already, and has its site.
  const stop_reason& reason = worker.handoff.expected;
  if (reason.kind == stop_kind::kernel_end) {
    idle_fibers_.insert(idle_fibers_.end(), contexts + first, contexts + item);
    waits.retire(first, item);
  } else if (reason.kind == stop_kind::lane_meeting) {
    waits.meet_lanes(first, item, {}, reason.members, reason.resolve);
  } else {
    waits.meet_all(item - first, {}, reason.kind, reason.resolve);
  }
}

/// For a fiber whose work-item waits in `own`.
inline context_switch scheduler::take_step(next_step step, fiber_context& own) {
  if (step.action == next_step::start) {
    starting_ = take_idle_fiber();
    begin_loop(step.item);
    return deliver({&starting_, &own});
  }
  worker.item = item_index{step.item};
  const fiber_context& next = group_->contexts[step.item];
  return &next == &own ? context_switch{} : deliver({&next, &own});
}

/// For a fiber whose work-item has ended. It starts the next one itself, or becomes idle.
inline context_switch scheduler::reuse_fiber(next_step step) {
  if (step.action == next_step::start) {
    begin_loop(step.item);
    return {};
  }
  worker.item = item_index{step.item};
  return deliver({&group_->contexts[step.item], &idle_fibers_.emplace_back()});
}

/// Leaves the switch to the work-item, which has fewer registers to save, unless it has to be made here.
inline context_switch scheduler::deliver(context_switch to) {
  if (!makes_switches_) [[likely]]
    return to;
  switch_with_notes(to);
  return {};
}

fiber_context scheduler::take_idle_fiber() {
  if (idle_fibers_.empty()) {
    void* const stack = stacks_.take();
    if (stack == nullptr) {
      record_lack_of_stacks();
      return_to_thread();
    }
    return make_fiber(stack, stack_pool::stack_bytes);
  }
  const fiber_context idle = idle_fibers_.back();
  idle_fibers_.pop_back();
  return idle;
}

inline next_step scheduler::find_next() {
  if (dice_) [[unlikely]]
    return find_at_random();
  const next_step step = group_->waits.next_after(current_item());
  if (step.action != next_step::none) [[likely]]
    return step;
  note_stall();
  return find_in_other_group();
}

void scheduler::note_stall() {
  work_group& waits = group_->waits;
  if (waits.is_finished()) {
    end_group();
    if (!begin_next_group() && --unfinished_ == 0) return_to_thread();
  } else if (waits.is_held()) {
    announce_arrival(waits.held_for(), waits.meeting_site());
  } else if (waits.is_deadlocked()) {
    fail(waits.has_rival_meetings() ? check::rules::mismatched_deadlock : check::rules::deadlock,
         [&] { return describe_waits(*group_); });
  }
}

/// Takes the resident groups in turn, ending with the current one, until one can run.
next_step scheduler::find_in_other_group() {
  while (true) {
    resident_group& next = resident_[group_->slot + 1 == resident_.size() ? 0 : group_->slot + 1];
    group_ = &next;
    if (next.slot == 0 && launch_->has_failed) return_to_thread();
    if (next.has_ended) continue;
    if (next.is_tracked && !try_resume(next)) continue;
    enter(next);
    if (dice_) return first_at_random();
    return next.is_tracked ? next.waits.next_after(0) : next_step{next_step::start, 0};
  }
}

bool scheduler::try_resume(resident_group& group) {
  work_group& waits = group.waits;
  if (!waits.is_held()) {
    note_idle_turn();
    waits.wake_yielded();
    return true;
  }
  if (!may_pass_root(group)) return false;
  waits.release();
  return true;
}

void scheduler::report_unguarded_overflow() {
  launch_->found.add({&check::rules::stack_overflow,
                      group_->linear_id,
                      {{{},
                        support::text("a work-item of this work-group, or of one near it, needed more than ",
                                      stack_pool::stack_bytes / 1024, " KiB")}}});
}

void scheduler::record_lack_of_stacks() {
  launch_->fail(std::make_exception_ptr(
      support::error(sycl::errc::memory_allocation, "kernel ", runtime::kernel_name(*launch_->kernel),
                     ": no address space for the work-items' stacks. Raise `ulimit -v`")));
}

}  // namespace cohort::cpu
