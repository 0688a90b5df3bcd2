#include "backends/cpu/vector/vector_runner.hpp"

#include <bit>
#include <cohort/target/cpu/index_checks.hpp>

#include "backends/cpu/launch/faults.hpp"
#include "backends/cpu/launch/fiber_host.hpp"
#include "support/assert.hpp"

namespace cohort::cpu {
namespace {

using target::compiled_stop;
using target::lockstep;
using target::vector_state;

/// Bits of `stops_reached`, and of what a region returns. No vector comes back to the start, so they can
/// share.
constexpr std::uint64_t at_start = 1;
constexpr std::uint64_t someone_returned = 1;

/// A work-group may spin on another with barriers in its loop, so its turn ends after this many.
constexpr int phases_in_a_turn = 256;

constexpr std::uint64_t without_lowest(std::uint64_t bits) { return bits & (bits - 1); }

call_site site_of(const compiled_stop& stop) {
  return stop.site != nullptr ? std::bit_cast<call_site>(stop.site) : lockstep.site;
}

[[noreturn, gnu::cold, gnu::noinline]] void fail_for_mismatch(const vector_group& group,
                                                              const compiled_stop* stops) {
  fail_launch(check::rules::mismatched_deadlock, group, [&] {
    std::vector<open_wait> waits(target::max_compiled_stops);
    for (const vector_state& each : group.vectors) {
      waits[each.stop].site = site_of(stops[each.stop]);
      append_lanes(waits[each.stop].came, each.first, each.lanes);
    }
    return describe_stops(std::move(waits));
  });
}

}  // namespace

void vector_runner::run() {
  COHORT_ASSERT(code_.is_screen == (screen_ != nullptr), "only --check's vector code has a monitor");
  COHORT_ASSERT(!launch_.seed, "a seeded run is on fibers");
  if (!queue_.has_next()) return;
  groups_.set_up(launch_, (launch_.has_root_sync() ? queue_.claimed() : 1) * launch_.plan.cluster_size());
  layout_.lay_out(code_, launch_.plan);
  target::worker.local_ids = &layout_.local_ids();
  target::worker.requests = layout_.requests();
  lockstep = {};
  running.group = groups_.begin();
  this_vector_runner = this;
  running.host->run([] {
    vector_runner& self = *this_vector_runner;
    if (!self.launch_.has_root_sync() && self.groups_.size() == 1) return self.run_one_by_one();
    do self.take_turns();
    while (self.queue_.has_next());
  });
}

void vector_runner::run_one_by_one() {
  vector_group& group = groups_[0];
  do {
    admit(group, queue_.take());
    group.enter(launch_);
    if (screen_ != nullptr) begin_screening(group);
    do advance(group);
    while (!group.has_ended && !launch_.has_failed);
  } while (group.has_ended && queue_.has_next());
}

void vector_runner::take_turns() {
  for (std::size_t place = 0, cluster = 0; place < groups_.size(); ++place) {
    const std::size_t rank = place % launch_.plan.cluster_size();
    if (rank == 0) cluster = queue_.take();
    admit(groups_[place], launch_.group_in(cluster, rank));
  }
  for (std::size_t unfinished = groups_.size(); unfinished != 0 && !launch_.has_failed;) {
    for (vector_group& each : groups_) {
      if (each.has_ended) continue;
      if (each.is_held) {
        if (!barriers_.may_pass(each)) {
          backoff_.note_idle_turn();
          continue;
        }
        each.is_held = false;
        backoff_.note_progress();
      }
      each.enter(launch_);
      std::ranges::copy(each.unread_result, lockstep.result);
      advance(each);
      if (each.has_ended) {
        barriers_.depart(each);
        --unfinished;
      } else if (!each.is_held) {
        std::ranges::copy(lockstep.result, each.unread_result);
        backoff_.note_idle_turn();
      }
    }
  }
}

inline void vector_runner::admit(vector_group& group, std::size_t linear_id) {
  group.admit(launch_, linear_id);
  layout_.start(group.vectors, group.linear_id, group.size);
  group.stops_reached = at_start;
  group.is_held = false;
}

void vector_runner::begin_screening(vector_group& group) {
  group.monitor = screen_;
  group.use_local_memory(screen_->begin(group.linear_id, group.size, {}, *screen_));
  screen_->enter();
  const std::size_t bytes = group.vectors.size() * code_.frame_bytes;
  frames_ = {group.frames.at_least(bytes, target::frame_alignment), bytes};
}

/// All work-items must have come to one call.
void vector_runner::screen_phase(const vector_group& group, std::uint64_t reached) const {
  const compiled_stop& stop = code_.stops[std::countr_zero(group.stops_reached)];
  if (without_lowest(reached) != 0 || stop.site == nullptr || stop.kind != stop_kind::work_group_meeting)
    target::checker::give_up();
  screen_->pass_barrier();
}

/// Until the work-group ends, is held, or has had its turn.
inline void vector_runner::advance(vector_group& group) {
  group.stamps.stamp_start();
  for (int phase = 0; phase < phases_in_a_turn; ++phase) {
    const std::uint64_t reached = run_phase(group);
    group.stops_reached = reached & ~someone_returned;
    if (group.stops_reached == 0) return group.end();
    if (screen_ != nullptr) screen_phase(group, reached);
    const compiled_stop& stop = common_stop(group);
    if (stop.kind != stop_kind::work_group_meeting) {
      group.is_held = true;
      return barriers_.reach(group, stop.kind, site_of(stop));
    }
    if (stop.resolve != nullptr) stop.resolve(layout_.requests(), group.size);
  }
}

inline std::uint64_t vector_runner::run_phase(vector_group& group) const {
  std::byte* frame = group.frames.at_least(group.vectors.size() * code_.frame_bytes, target::frame_alignment);
  vector_state* const end = group.vectors.data() + group.vectors.size();
  if (without_lowest(group.stops_reached) == 0 && !group.stamps.is_recorded()) [[likely]] {
    return code_.stops[std::countr_zero(group.stops_reached)].resume(launch_.entry, group.vectors.data(), end,
                                                                     frame);
  }
  std::uint64_t reached = 0;
  for (vector_state* each = group.vectors.data(); each != end; ++each, frame += code_.frame_bytes) {
    reached |= code_.stops[each->stop].resume(launch_.entry, each, each + 1, frame);
    if ((reached & someone_returned) != 0) group.stamps.stamp_first_end();
  }
  return reached;
}

/// Vectors may wait at different calls, as on fibers, but not in different collectives.
inline const compiled_stop& vector_runner::common_stop(const vector_group& group) const {
  const compiled_stop& first = code_.stops[std::countr_zero(group.stops_reached)];
  for (std::uint64_t left = without_lowest(group.stops_reached); left != 0; left = without_lowest(left)) {
    const compiled_stop& other = code_.stops[std::countr_zero(left)];
    if (other.kind != first.kind || other.resolve != first.resolve) fail_for_mismatch(group, code_.stops);
  }
  return first;
}

}  // namespace cohort::cpu
