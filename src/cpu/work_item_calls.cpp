// What a work-item calls when it needs other work-items.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "cpu/scheduler.hpp"
#include "runtime/text.hpp"

namespace cohort::target::scheduler {
namespace {

using cpu::meeting_kind;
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

[[gnu::always_inline]] inline handover meet_all(meeting_kind kind, resolver resolve, void* request) {
  cpu::scheduler& runner = own_scheduler();
  cpu::work_group& waits = runner.prepare_to_wait();
  if (!waits.meet_all(item(), worker.site, kind, resolve, request)) {
    runner.fail(sycl::errc::kernel, [&] {
      return text(
          ": deadlock in work-group ", runner.group().linear_id, "\n  ", site_text(worker.site),
          ": work-item ", item(), " is in one collective\n  ", site_text(waits.meeting_site()),
          ": others wait in a different one\nEvery work-item of a work-group must reach the same collectives "
          "in the same order, with the same types. Move the calls out of the branch");
    });
  }
  return runner.suspend();
}

void require_root_sync() {
  if (own_scheduler().has_root_sync()) return;
  own_scheduler().fail(sycl::errc::invalid,
                       [] { return text(": ", site_text(worker.site), ": ", runtime::root_sync_missing); });
}

handover meet_root(meeting_kind kind) {
  require_root_sync();
  return meet_all(kind, nullptr, nullptr);
}

}  // namespace

handover meet_lanes(lane_mask members, resolver resolve, void* request) {
  cpu::scheduler& runner = own_scheduler();
  runner.prepare_to_wait().meet_lanes(item(), worker.site, members, resolve, request);
  return runner.suspend();
}

handover meet_work_group(resolver resolve, void* request) {
  return meet_all(meeting_kind::work_group, resolve, request);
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

void refuse(const char* reason) {
  own_scheduler().fail(sycl::errc::kernel, [&] { return text(": ", site_text(worker.site), ": ", reason); });
}

void* work_group_scratch(const void* key, std::size_t bytes, std::size_t alignment) {
  auto& blocks = own_scheduler().group().scratch;
  auto found = std::ranges::find(blocks, key, [](const auto& block) { return block.first; });
  if (found == blocks.end()) found = blocks.insert(found, {key, cpu::aligned_block{}});
  return found->second.at_least(bytes, alignment);
}

handover root_barrier() { return meet_root(meeting_kind::root_barrier); }
handover root_arrive() { return meet_root(meeting_kind::root_arrive); }
handover root_wait() { return meet_root(meeting_kind::root_wait); }

std::uint32_t root_barriers_passed() {
  require_root_sync();
  return own_scheduler().group().root_arrivals;
}

}  // namespace cohort::target::scheduler
