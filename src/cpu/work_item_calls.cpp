// What a work-item calls when it needs other work-items.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "cpu/scheduler.hpp"
#include "runtime/text.hpp"

namespace cohort::target::scheduler {
namespace {

using cpu::site_text;
using runtime::text;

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

handover meet_all(stop_kind kind, resolver resolve, void* request) {
  cpu::scheduler& runner = own_scheduler();
  cpu::work_group& waits = runner.prepare_to_wait();
  if (!waits.can_meet_all(kind, resolve)) {
    runner.fail(sycl::errc::kernel, [&] {
      return text(
          ": deadlock in work-group ", runner.group().linear_id, "\n  ", site_text(worker.site),
          ": work-item ", item(), " is in one collective\n  ", site_text(waits.meeting_site()),
          ": others wait in a different one\nEvery work-item of a work-group must reach the same collectives "
          "in the same order, with the same types. Move the calls out of the branch");
    });
  }
  waits.requests()[item()] = request;
  return waits.meet_all(1, worker.site, kind, resolve) ? runner.suspend_with_relay({kind, resolve})
                                                       : runner.suspend();
}

void require_root_sync() {
  if (own_scheduler().has_root_sync()) return;
  own_scheduler().fail(sycl::errc::invalid,
                       [] { return text(": ", site_text(worker.site), ": ", runtime::root_sync_missing); });
}

}  // namespace

handover meet_lanes(lane_mask members, resolver resolve, void* request) {
  cpu::scheduler& runner = own_scheduler();
  cpu::work_group& waits = runner.prepare_to_wait();
  waits.requests()[item()] = request;
  return waits.meet_lanes(item(), item() + 1, worker.site, members, resolve)
             ? runner.suspend_with_relay({stop_kind::lane_meeting, resolve, members})
             : runner.suspend();
}

handover meet_work_group(resolver resolve, void* request) {
  return meet_all(stop_kind::work_group_meeting, resolve, request);
}

handover meet_root(stop_kind kind) {
  require_root_sync();
  return meet_all(kind, nullptr, nullptr);
}

handover converge(lane_mask* lanes) {
  cpu::scheduler& runner = own_scheduler();
  runner.prepare_to_wait().converge(item(), worker.site, lanes);
  return runner.suspend();
}

handover yield() {
  worker.atomics_until_yield = atomics_between_yields;
  if (worker.launch == nullptr) return {};  // Host code may use atomic_ref too.
  own_scheduler().prepare_to_wait().yield(item());
  return own_scheduler().suspend();
}

handover end_work_item() { return cpu::this_scheduler->end_work_item(); }

void refuse(const char* reason) {
  own_scheduler().fail(sycl::errc::kernel, [&] { return text(": ", site_text(worker.site), ": ", reason); });
}

void* work_group_scratch(const void* key, std::size_t bytes, std::size_t alignment) {
  auto& blocks = own_scheduler().group().scratch;
  auto found = std::ranges::find(blocks, key, [](const auto& block) { return block.first; });
  if (found == blocks.end()) found = blocks.insert(found, {key, cpu::aligned_block{}});
  return found->second.at_least(bytes, alignment);
}

std::uint32_t root_barriers_passed() {
  require_root_sync();
  return own_scheduler().group().root_arrivals;
}

}  // namespace cohort::target::scheduler
