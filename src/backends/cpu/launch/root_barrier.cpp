#include "backends/cpu/launch/root_barrier.hpp"

#include "backends/cpu/launch/faults.hpp"
#include "runtime/kernel_text.hpp"
#include "support/assert.hpp"
#include "support/text.hpp"

namespace cohort::cpu {

void fail_for_lack_of_root_sync(call_site site) {
  fail_at(check::rules::root_sync_missing, site, [] { return runtime::root_sync_missing; });
}

void root_barrier::reach(resident_group& group, barrier_part part, call_site site) {
  require_root_sync(site);
  group.root.reach(part, site);
  if (part == barrier_part::wait) return;
  if (group.monitor != nullptr) group.monitor->arrive_at_root(group.root.arrivals);
  ++shared_.arrivals;
}

void root_barrier::note_departure(const resident_group& group) {
  COHORT_ASSERT(group.linear_id <= UINT32_MAX, "the id of a resident work-group fits in half a word");
  const std::uint64_t departure = std::uint64_t{group.root.arrivals} << 32 | group.linear_id;
  std::uint64_t first = shared_.first_departure;
  while (departure < first && !shared_.first_departure.compare_exchange_weak(first, departure)) {
  }
}

void root_barrier::fail_for_departure(const resident_group& waiting, std::size_t departed) {
  fail_launch(check::rules::left_root_barrier, waiting, [&]() -> evidence_list {
    return {{{waiting.root.site},
             text("work-group ", waiting.linear_id, " waits at root barrier number ", waiting.root.arrivals)},
            {{}, text("work-group ", departed, " returned without reaching it")}};
  });
}

}  // namespace cohort::cpu
