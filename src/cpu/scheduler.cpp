#include "cpu/scheduler.hpp"

#include <algorithm>
#include <cohort/target/location.hpp>
#include <thread>
#include <utility>

#include "runtime/text.hpp"

namespace cohort::cpu {
namespace {

using runtime::text;
using target::item_index;
using target::loop_state;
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
  worker.atomics_until_yield = target::atomics_between_yields;
  for (int axis = 0; axis < 3; ++axis) {
    worker.local_size[axis] = launch.plan.local[axis];
    worker.group_count[axis] = launch.plan.groups[axis];
  }
}

}  // namespace

void take_part(kernel_run& run, std::uint32_t seat) {
  if (this_scheduler == nullptr) this_scheduler = new scheduler;  // Workers last as long as the process.
  this_scheduler->run(run, seat);
}

void scheduler::run(kernel_run& launch, std::uint32_t seat) {
  launch_ = &launch;
  publish(launch);
  claimed_next_ = claimed_end_ = 0;
  if (has_root_sync()) {
    const std::size_t first = launch.plan.group_count() * seat / launch.workers;
    unfinished_ = launch.plan.group_count() * (seat + 1) / launch.workers - first;
    resident_.resize(unfinished_);
    for (std::size_t i = 0; i < unfinished_; ++i) admit(resident_[i], first + i);
    enter(resident_.front());
  } else {
    resident_.resize(1);
    group_ = &resident_.front();
    unfinished_ = begin_next_group() ? 1 : 0;
  }

  if (unfinished_ != 0) {
    stack_ = stacks_.take();
    stack_ != nullptr ? leave_thread(stack_, stack_pool::stack_bytes)
                      : record_failure(sycl::errc::memory_allocation, out_of_stacks);
  }
  if (!stacks_.is_idle_within(stacks_kept)) stacks_.keep_at_most(stacks_kept);
  if (resident_.size() > groups_kept) resident_ = std::vector<resident_group>();
  worker = {};
}

void scheduler::admit(resident_group& group, std::size_t linear_id) {
  const std::size_t full = launch_->plan.group_size();
  group.linear_id = linear_id;
  group.size = static_cast<std::uint32_t>(std::min(full, launch_->plan.work_items - linear_id * full));
  group.slot = static_cast<std::uint32_t>(&group - resident_.data());
  group.is_tracked = group.has_ended = group.is_between_arrive_and_wait = false;
  group.root_arrivals = 0;
}

void scheduler::enter(resident_group& group) {
  group_ = &group;
  const runtime::launch_plan& plan = launch_->plan;
  if (group.linear_id < plan.groups[0]) {
    worker.group_id[0] = group.linear_id;
    worker.group_id[1] = worker.group_id[2] = 0;
  } else {
    std::ranges::copy(target::delinearize(group.linear_id, plan.groups).axes, worker.group_id);
  }
  worker.group_size = worker.end = group.size;
  worker.first_slot =
      group.slot == 0
          ? 0
          : group.slot * static_cast<std::uint32_t>((plan.group_size() - 1) / plan.sub_group_size + 1);
  worker.local_memory = group.local_memory.at_least(launch_->local_memory_bytes, target::max_local_alignment);
  worker.item = item_index{0};
}

bool scheduler::begin_next_group() {
  if (has_root_sync()) return false;
  if (claimed_next_ == claimed_end_) {
    // Short runs balance the load; long ones keep the counter and the memory of a cheap kernel apart.
    const std::size_t total = launch_->plan.group_count();
    const std::size_t run = std::clamp<std::size_t>(total / (std::size_t{32} * launch_->workers), 1, 256);
    if (launch_->has_failed) return false;
    claimed_next_ = std::min(total, launch_->next_group.fetch_add(run, std::memory_order_relaxed));
    claimed_end_ = std::min(total, claimed_next_ + run);
    if (claimed_next_ == claimed_end_) return false;
  }
  admit(*group_, claimed_next_++);
  enter(*group_);
  return true;
}

target::group_record* scheduler::timeline_record() const {
  const target::timeline_slots& slots = launch_->plan.info.timeline;
  return group_->linear_id < slots.group_capacity ? &slots.groups[group_->linear_id] : nullptr;
}

void scheduler::end_group() {
  group_->has_ended = true;
  if (target::group_record* const record = timeline_record()) record->last_end = target::device_clock();
  if (!has_root_sync()) return;
  const std::uint64_t departure = std::uint64_t{group_->root_arrivals} << 32 | group_->linear_id;
  std::uint64_t first = launch_->first_departure;
  while (departure < first && !launch_->first_departure.compare_exchange_weak(first, departure)) {
  }
}

void fiber_main() {
  scheduler& self = *this_scheduler;
  try {
    self.run_items();
  } catch (...) {
    self.launch_->fail(std::current_exception());
  }
  self.leave();
}

/// Stops the kernel's loop once, to stamp the end of the first work-item.
void scheduler::run_recorded_loop(target::group_record& record) {
  const auto call = [this] { launch_->kernel->run_on_cpu(launch_->entry); };
  if (loop_first_ == 0) {
    record.core = target::core_id();
    record.start = target::device_clock();
  }
  worker.end = loop_first_ + 1;
  call();
  worker.end = worker.group_size;
  if (record.first_end_complement == 0) record.first_end_complement = ~target::device_clock();
  if (worker.loop != loop_state::running || current_item() + 1 == worker.end) return;
  worker.item = item_index{current_item() + 1};
  call();
}

inline void scheduler::run_items() {
  while (true) {
    loop_first_ = current_item();
    if (target::group_record* const record = timeline_record();
        record != nullptr && record->first_end_complement == 0) {
      run_recorded_loop(*record);
    } else {
      launch_->kernel->run_on_cpu(launch_->entry);
    }
    if (worker.loop != loop_state::running) {
      group_->waits.retire(current_item());
    } else if (group_->is_tracked) {
      group_->waits.account_for(loop_first_, group_->size, 0);
    } else {
      end_group();
      if (begin_next_group()) continue;
      if (--unfinished_ == 0) return;
    }
    const next_step step = group_->has_ended ? find_in_other_group() : find_next();
    if (step.action == next_step::start) {
      worker.item = item_index{step.item};
      continue;
    }
    stacks_.give(stack_);  // Nothing can take it before this thread has left it.
    target::switch_fiber(context_of(step), &discarded_);
  }
}

void scheduler::track() {
  group_->is_tracked = true;
  group_->waits.reset(group_->size, launch_->plan.sub_group_size);
  group_->fibers.resize(group_->size);
}

void scheduler::note_stall() {
  work_group& waits = group_->waits;
  if (waits.is_finished()) {
    end_group();
    if (!begin_next_group() && --unfinished_ == 0) leave();
  } else if (waits.is_held()) {
    announce_arrival();
  } else if (!waits.has_yielded()) {
    fail(sycl::errc::kernel, [&] {
      return text(
          ": deadlock in work-group ", group_->linear_id, waits.describe_waits(),
          "\nEvery member of a group must reach the same collectives in the same order. Move the call out "
          "of the branch, or call it on a fragment");
    });
  }
}

/// Takes the resident groups in turn, ending with the current one, until one can run.
next_step scheduler::find_in_other_group() {
  while (true) {
    resident_group& next = resident_[group_->slot + 1 == resident_.size() ? 0 : group_->slot + 1];
    group_ = &next;
    if (next.slot == 0 && launch_->has_failed) leave();
    if (next.has_ended) continue;
    if (!next.is_tracked) {
      enter(next);
      return {next_step::start, 0};
    }
    if (try_resume(next)) {
      enter(next);
      return next.waits.next_after(0);
    }
  }
}

bool scheduler::try_resume(resident_group& group) {
  work_group& waits = group.waits;
  const bool is_over =
      waits.is_held() && (waits.held_for() == meeting_kind::root_arrive ||
                          launch_->root_arrivals >= group.root_arrivals * launch_->plan.group_count());
  if (is_over) {
    idle_turns_ = 0;
    waits.release();
    return true;
  }
  // What this thread waits for may need its core.
  if (++idle_turns_ % 64 == 0) std::this_thread::yield();
  if (waits.is_held()) {
    check_for_departure(group);
    return false;
  }
  waits.wake_yielded();
  return true;
}

void scheduler::announce_arrival() {
  const meeting_kind kind = group_->waits.held_for();
  if (group_->is_between_arrive_and_wait != (kind == meeting_kind::root_wait)) {
    fail(sycl::errc::kernel, [&] {
      return text(
          ": at ", site_text(group_->waits.meeting_site()), ", work-group ", group_->linear_id,
          " breaks the order of the root barrier. Follow each arrive with one wait before any other call");
    });
  }
  group_->is_between_arrive_and_wait = kind == meeting_kind::root_arrive;
  if (kind == meeting_kind::root_wait) return;
  ++group_->root_arrivals;
  ++launch_->root_arrivals;
}

void scheduler::check_for_departure(const resident_group& waiting) {
  const std::uint64_t departure = launch_->first_departure;
  if (departure >> 32 >= waiting.root_arrivals) return;
  fail(sycl::errc::kernel, [&] {
    return text(": ", runtime::left_root_barrier(departure & UINT32_MAX, departure >> 32), "\n  ",
                site_text(waiting.waits.meeting_site()), ": work-group ", waiting.linear_id, " waits there");
  });
}

void scheduler::record_failure(sycl::errc code, const std::string& what) {
  launch_->fail(
      std::make_exception_ptr(runtime::error(code, "kernel ", runtime::kernel_name(*launch_->kernel), what)));
}

void scheduler::leave() {
  stacks_.give(stack_);
  return_to_thread();
}

}  // namespace cohort::cpu
