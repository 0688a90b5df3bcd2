#include "backends/cpu/fibers/supervisor.hpp"

#include "backends/cpu/fibers/watchdog.hpp"
#include "backends/cpu/launch/faults.hpp"
#include "backends/cpu/launch/fiber_host.hpp"
#include "support/text.hpp"

namespace cohort::cpu {
namespace {

/// For the watchdog, whose timer goes on between checked launches.
constinit thread_local supervisor* this_supervisor = nullptr;

static_assert(check::private_bytes_above_stack <= stack_pool::guard_bytes);

check::address_range stack_around(std::uintptr_t address) {
  const stack_pool::location found = running.host->stacks().locate(reinterpret_cast<const void*>(address));
  return {found.bottom, found.bytes};
}

}  // namespace

supervisor::supervisor(kernel_run& launch, std::uint32_t worker_index)
    : launch_(launch), spins_(launch.monitor->spins, worker_index) {
  start_watchdog(&on_tick);
  if (launch.monitor->races) launch.monitor->races->join(&stack_around);
  this_supervisor = this;
}

supervisor::~supervisor() {
  this_supervisor = nullptr;
  try {
    if (launch_.monitor->races) launch_.monitor->races->leave();
  } catch (...) {  // It examines the last accesses, whose shadow may find no memory.
    launch_.fail(std::current_exception());
  }
}

void supervisor::begin(fiber_group& group) {
  if (group.monitor == nullptr) group.monitor = &monitors_.emplace_front(*launch_.monitor);
  group.use_local_memory(group.monitor->begin(group.linear_id, group.size,
                                              {target::worker.local_memory, launch_.local_memory_bytes},
                                              *group.neighbours.front()->monitor));
}

void supervisor::watch_spin(const fiber_group& group, const check::poll& read) {
  if (group.monitor->has_shrunk_to(group.waits.live())) spins_.note_progress();
  if (!spins_.is_endless(read)) return;
  fail_launch(check::rules::endless_spin, group, [&] {
    evidence_list lines = group.describe_waits();
    const std::string act = read.address == nullptr
                                ? " repeats a fence"
                                : text(" reads ", read.value(), " from ", read.address, " again and again");
    lines.insert(lines.begin(),
                 {{{target::worker.site, check::capture_stack()}, text("work-item ", current_item(), act)},
                  {{}, "running, and changing nothing: " + check::items_text(group.waits.busy_items())}});
    return lines;
  });
}

/// It runs on the work-item's stack, so the registers that the system saved lie just below that item's
/// frames.
void supervisor::on_tick(int, siginfo_t* cause, void* context) {
  if (check::call_chain == 0 || this_supervisor == nullptr) return;
  const check::unwatched in_runtime;
  const std::span<const std::uintptr_t> stack = running.host->stacks().words_above(context);
  const std::size_t work_item = running.group->linear_id * target::max_work_group_size + current_item();
  if (!stack.empty() && this_supervisor->spins_.is_in_endless_cycle(work_item, stack))
    running.host->fail_in_handler(check::rules::plain_spin, *cause);
}

}  // namespace cohort::cpu
