// What the scheduler does besides in a run that is checked, seeded or under a sanitizer.
#include <utility>

#include "backends/cpu/worker/group_turnover.hpp"
#include "backends/cpu/worker/watchdog.hpp"
#include "support/text.hpp"

namespace cohort::cpu {

void scheduler::choose_modes(std::uint32_t seat) {
  check::launch_monitor* const monitor = launch_->monitor.get();
  const bool finds_races = monitor != nullptr && monitor->races;
  if (const std::optional<std::uint64_t> seed = launch_->seed) dice_ = std::make_unique<dice>(*seed);
  if (monitor != nullptr) {
    spins_ = std::make_unique<check::spin_watch>(monitor->spins, seat);
    start_watchdog();
  }
  if (finds_races) {
    monitor->races->join(
        [](const void* address) { return this_scheduler->stacks().locate(address).bottom != nullptr; });
  }
  is_supervised_ = monitor != nullptr || dice_;
  makes_switches_ = finds_races || sanitizer_notes::are_wanted();
  uses_handoffs_ = !makes_switches_ && !dice_;
}

void scheduler::supervise(resident_group& group) {
  if (!std::exchange(group.has_begun, true)) {
    if (launch_->monitor) {
      if (!group.monitor) group.monitor = std::make_unique<check::group_monitor>(*launch_->monitor);
      group.monitor->begin(group.linear_id, group.size, {worker.local_memory, launch_->local_memory_bytes});
    }
    if (dice_) {
      track(group);
      group.waits.make_all_runnable();
      group.simulated_core = dice_->core();
    }
  }
  if (group.monitor) group.monitor->enter();
}

void scheduler::switch_with_notes(context_switch to) {
  static const bool has_sanitizer = sanitizer_notes::are_wanted();
  const call_site site = worker.site;
  if (has_sanitizer) sanitizers_.switch_to(stack_address(*to.next));
  target::switch_fiber(to.next, to.save);
  worker.site = site;
}

void scheduler::watch_spin(const check::poll& read) {
  if (!spins_) return;
  if (group_->monitor->has_shrunk_to(group_->waits.live())) spins_->note_progress();
  if (!spins_->is_endless(read)) return;
  fail(check::rules::endless_spin, [&] {
    evidence_list lines = describe_waits(*group_);
    const std::string act = read.address == nullptr
                                ? " repeats a fence"
                                : text(" reads ", read.value(), " from ", read.address, " again and again");
    lines.insert(lines.begin(),
                 {{{worker.site, check::capture_stack()}, text("work-item ", current_item(), act)},
                  {{}, "running, and changing nothing: " + check::items_text(group_->waits.busy_items())}});
    return lines;
  });
}

}  // namespace cohort::cpu
