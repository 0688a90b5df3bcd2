// What a work-item on a fiber calls when it needs other work-items.
#include "backends/cpu/fibers/dispatcher.hpp"
#include "backends/cpu/launch/faults.hpp"

namespace cohort::target::scheduler {
namespace {

using check::unwatched;
using cpu::current_item;

cpu::dispatcher& own_dispatcher() {
  if (cpu::this_dispatcher == nullptr) cpu::abort_outside_kernel();
  return *cpu::this_dispatcher;
}

context_switch meet_all(cpu::dispatcher& fibers, stop_kind kind, resolver resolve, void* request) {
  cpu::group_waits& waits = fibers.prepare_to_wait();
  if (!waits.can_meet_all(kind, resolve)) {
    waits.note_mismatch(current_item(), worker.site);
    return fibers.suspend();
  }
  waits.requests()[current_item()] = request;
  return waits.meet_all(1, worker.site, kind, resolve) ? fibers.suspend_with_handoff({kind, resolve})
                                                       : fibers.suspend();
}

/// `frames` is the lowest word of the work-item's state, or null if the run is not checked.
[[gnu::noinline]] context_switch yield_now(const void* address, std::size_t bytes, memory_scope scope,
                                           const void* frames) {
  const unwatched in_runtime;
  cpu::dispatcher& fibers = *cpu::this_dispatcher;
  fibers.prepare_to_wait().yield(current_item());
  if (frames != nullptr)
    fibers.watch_spin({address, bytes, scope, cpu::running.host->stacks().words_above(frames)});
  return fibers.suspend();
}

/// Puts the registers on the stack, which then holds the work-item's whole state.
[[gnu::noinline, gnu::no_sanitize_address]] context_switch yield_watched(const void* address,
                                                                         std::size_t bytes,
                                                                         memory_scope scope) {
  __builtin_unwind_init();
  // Not a variable: on AArch64 g++ saves the registers below those.
  auto* const lowest = static_cast<std::uintptr_t*>(__builtin_alloca(sizeof(std::uintptr_t)));
  *lowest = 0;
  return yield_now(address, bytes, scope, lowest);
}

}  // namespace

context_switch meet_lanes(lane_mask members, resolver resolve, void* request, progress reached) {
  const unwatched in_runtime;
  cpu::dispatcher& fibers = own_dispatcher();
  cpu::group_waits& waits = fibers.prepare_to_wait();
  waits.requests()[current_item()] = request;
  return waits.meet_lanes(current_item(), current_item() + 1, worker.site, members, resolve, reached)
             ? fibers.suspend_with_handoff({stop_kind::lane_meeting, resolve, members})
             : fibers.suspend();
}

context_switch meet_at_shuffle(resolver resolve, void* request, progress reached) {
  const unwatched in_runtime;
  cpu::dispatcher& fibers = own_dispatcher();
  cpu::group_waits& waits = fibers.prepare_to_wait();
  waits.requests()[current_item()] = request;
  const std::uint64_t place = place_of_shuffle(reached.stage, worker.site);
  return waits.meet_at_shuffle(current_item(), current_item() + 1, worker.site, place, resolve, reached)
             ? fibers.suspend_with_handoff({stop_kind::sub_group_shuffle, resolve, place})
             : fibers.suspend();
}

context_switch meet_work_group(resolver resolve, void* request) {
  const unwatched in_runtime;
  return meet_all(own_dispatcher(), stop_kind::work_group_meeting, resolve, request);
}

context_switch meet_and_hold(stop_kind kind) {
  const unwatched in_runtime;
  return meet_all(own_dispatcher(), kind, nullptr, nullptr);
}

context_switch converge(lane_mask* lanes) {
  const unwatched in_runtime;
  cpu::dispatcher& fibers = own_dispatcher();
  fibers.prepare_to_wait().converge(current_item(), worker.site, lanes);
  return fibers.suspend();
}

bool is_time_to_yield() {
  worker.atomics_until_yield = atomics_between_yields;
  if (cpu::this_dispatcher == nullptr) return false;  // Host code may use atomic_ref too.
  if (is_checked() || cpu::running.launch->seed || worker.loop != loop_state::running) return true;
  // If other work-items of a plain loop made some of those reads, this one may not be waiting.
  static constinit thread_local std::pair<std::size_t, item_index> last_reader;
  const std::pair reader(cpu::running.group->linear_id, worker.item);
  return std::exchange(last_reader, reader) == reader;
}

context_switch yield(const void* address, std::size_t bytes, memory_scope scope) {
  return is_checked() ? yield_watched(address, bytes, scope) : yield_now(address, bytes, scope, nullptr);
}

context_switch end_work_item() {
  const unwatched in_runtime;
  return cpu::this_dispatcher->end_work_item();
}

}  // namespace cohort::target::scheduler
