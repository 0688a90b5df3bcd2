// What a work-item calls when it needs other work-items.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "backends/cpu/worker/scheduler.hpp"
#include "support/text.hpp"

namespace cohort::target::scheduler {
namespace {

using check::site_text;
using check::unwatched;

std::uint32_t item() { return static_cast<std::uint32_t>(worker.item); }

[[noreturn, gnu::cold]] void report_call_outside_kernel() {
  std::fprintf(stderr,
               "cohort: %s: a group function was called outside a kernel. Call it from a parallel_for\n",
               site_text(worker.site).c_str());
  std::abort();
}

cpu::scheduler& own_scheduler() {
  if (worker.launch == nullptr) report_call_outside_kernel();
  return *cpu::this_scheduler;
}

context_switch meet_all(stop_kind kind, resolver resolve, void* request) {
  cpu::scheduler& runner = own_scheduler();
  cpu::work_group& waits = runner.prepare_to_wait();
  if (!waits.can_meet_all(kind, resolve)) {
    waits.stray(item(), worker.site);
    return runner.suspend();
  }
  waits.requests()[item()] = request;
  return waits.meet_all(1, worker.site, kind, resolve) ? runner.suspend_with_handoff({kind, resolve})
                                                       : runner.suspend();
}

[[gnu::noinline]] context_switch yield_now(const void* address, std::size_t bytes, memory_scope scope,
                                           const void* frames) {
  const unwatched in_runtime;
  cpu::scheduler& runner = own_scheduler();
  runner.prepare_to_wait().yield(item());
  if (frames != nullptr) {
    const auto* const top = reinterpret_cast<const std::uintptr_t*>(runner.stacks().locate(frames).top);
    const auto* const bottom = static_cast<const std::uintptr_t*>(frames);
    runner.watch_spin({address, bytes, scope, {bottom, top}});
  }
  return runner.suspend();
}

/// Puts the registers on the stack, which then holds the work-item's whole state.
[[gnu::noinline, gnu::no_sanitize_address]] context_switch yield_watched(const void* address,
                                                                         std::size_t bytes,
                                                                         memory_scope scope) {
  __builtin_unwind_init();
  std::uintptr_t lowest_local = 0;
  return yield_now(address, bytes, scope, &lowest_local);
}

}  // namespace

context_switch meet_lanes(lane_mask members, resolver resolve, void* request) {
  const unwatched in_runtime;
  cpu::scheduler& runner = own_scheduler();
  cpu::work_group& waits = runner.prepare_to_wait();
  waits.requests()[item()] = request;
  return waits.meet_lanes(item(), item() + 1, worker.site, members, resolve)
             ? runner.suspend_with_handoff({stop_kind::lane_meeting, resolve, members})
             : runner.suspend();
}

context_switch meet_work_group(resolver resolve, void* request) {
  const unwatched in_runtime;
  return meet_all(stop_kind::work_group_meeting, resolve, request);
}

context_switch meet_root(stop_kind kind) {
  const unwatched in_runtime;
  own_scheduler().require_root_sync(worker.site);
  return meet_all(kind, nullptr, nullptr);
}

context_switch converge(lane_mask* lanes) {
  const unwatched in_runtime;
  cpu::scheduler& runner = own_scheduler();
  runner.prepare_to_wait().converge(item(), worker.site, lanes);
  return runner.suspend();
}

context_switch yield(const void* address, std::size_t bytes, memory_scope scope) {
  worker.atomics_until_yield = atomics_between_yields;
  if (worker.launch == nullptr) return {};  // Host code may use atomic_ref too.
  return is_checked() ? yield_watched(address, bytes, scope) : yield_now(address, bytes, scope, nullptr);
}

context_switch end_work_item() {
  const unwatched in_runtime;
  return cpu::this_scheduler->end_work_item();
}

void refuse(const char* reason, call_site site) {
  own_scheduler().fail(check::rules::refused_call,
                       [&]() -> cpu::evidence_list { return {{{site}, reason}}; });
}

void* work_group_scratch(const void* key, std::size_t bytes, std::size_t alignment) {
  const unwatched in_runtime;
  auto& blocks = own_scheduler().group().scratch;
  auto found = std::ranges::find(blocks, key, [](const auto& block) { return block.first; });
  if (found == blocks.end()) found = blocks.insert(found, {key, cpu::aligned_block{}});
  std::byte* const memory = found->second.at_least(bytes, alignment);
  if (is_checked()) own_scheduler().group().monitor->note_scratch({memory, bytes});
  return memory;
}

std::uint32_t root_barriers_passed() {
  own_scheduler().require_root_sync(worker.local_ids != nullptr ? lockstep.site : worker.site);
  return own_scheduler().group().root_arrivals;
}

}  // namespace cohort::target::scheduler
