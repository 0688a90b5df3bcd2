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

cpu::scheduler& own_scheduler() {
  if (worker.launch != nullptr) [[likely]] return *cpu::this_scheduler;
  std::fprintf(stderr, "cohort: %s: a group function was called outside a kernel. Call it from a parallel_for\n",
               site_text(worker.site).c_str());
  std::abort();
}

void meet_all(meeting_kind kind, resolver resolve, void* request) {
  cpu::scheduler& runner = own_scheduler();
  cpu::work_group& waits = runner.prepare_to_wait();
  if (!waits.meet_all(item(), worker.site, kind, resolve, request)) {
    runner.fail(sycl::errc::kernel, [&] {
      return text(": deadlock in work-group ", runner.group().linear_id, "\n  ", site_text(worker.site),
                  ": work-item ", item(), " is in one collective\n  ", site_text(waits.meeting_site()),
                  ": others wait in a different one\nEvery work-item of a work-group must reach the same collectives "
                  "in the same order, with the same types. Move the calls out of the branch");
    });
  }
  runner.suspend();
}

void require_root_sync() {
  if (own_scheduler().has_root_sync()) return;
  own_scheduler().fail(sycl::errc::invalid,
                       [] { return text(": ", site_text(worker.site), ": ", runtime::root_sync_missing); });
}

void meet_root(meeting_kind kind) {
  require_root_sync();
  meet_all(kind, nullptr, nullptr);
}

}  // namespace

void meet_lanes(lane_mask members, resolver resolve, void* request) {
  cpu::scheduler& runner = own_scheduler();
  runner.prepare_to_wait().meet_lanes(item(), worker.site, members, resolve, request);
  runner.suspend();
}

void meet_work_group(resolver resolve, void* request) { meet_all(meeting_kind::work_group, resolve, request); }

lane_mask converge() {
  cpu::scheduler& runner = own_scheduler();

  lane_mask lanes = 0;
  runner.prepare_to_wait().converge(item(), worker.site, &lanes);
  runner.suspend();
  return lanes;
}

void yield() {
  worker.atomics_until_yield = atomics_between_yields;
  if (worker.launch == nullptr) return;  // Host code may use atomic_ref too.
  own_scheduler().prepare_to_wait().yield(item());
  own_scheduler().suspend();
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

void root_barrier() { meet_root(meeting_kind::root_barrier); }
void root_arrive() { meet_root(meeting_kind::root_arrive); }
void root_wait() { meet_root(meeting_kind::root_wait); }

std::uint32_t root_barriers_passed() {
  require_root_sync();
  return own_scheduler().group().root_arrivals;
}

}  // namespace cohort::target::scheduler
