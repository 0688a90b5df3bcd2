#include "backends/cpu/launch/root_barrier.hpp"

#include "backends/cpu/launch/faults.hpp"
#include "runtime/kernel_text.hpp"
#include "support/assert.hpp"
#include "support/text.hpp"

namespace cohort::cpu {
namespace {

[[noreturn, gnu::cold, gnu::noinline]] void fail_for_order(stop_kind kind, call_site site) {
  fail_at(check::rules::split_barrier_order, site, [&] {
    return kind == stop_kind::root_wait ? "it waits, but has not arrived"
                                        : "it arrives again, but has not waited";
  });
}

}  // namespace

void fail_for_lack_of_root_sync(call_site site) {
  fail_at(check::rules::root_sync_missing, site, [] { return runtime::root_sync_missing; });
}

void root_barrier::reach(resident_group& group, stop_kind kind, call_site site) {
  COHORT_ASSERT(groups_ != 0, "only a launch with use_root_sync gets as far as a root barrier");
  root_progress& own = group.root;
  if (own.is_between_arrive_and_wait != (kind == stop_kind::root_wait)) fail_for_order(kind, site);
  own.site = site;
  own.is_between_arrive_and_wait = kind == stop_kind::root_arrive;
  if (kind == stop_kind::root_wait) return;
  ++own.arrivals;
  if (group.monitor != nullptr) group.monitor->arrive_at_root(own.arrivals);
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
