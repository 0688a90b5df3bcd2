// Runs vector code. A phase takes every vector of a work-group from its stop to its next.
#include <bit>

#include "backends/cpu/worker/group_turnover.hpp"

namespace cohort::cpu {
namespace {

using target::compiled_stop;
using target::lockstep;
using target::vector_state;

constexpr std::uint64_t someone_returned = 1;

/// A work-group may spin on another with barriers in its loop, so its turn ends after this many.
constexpr int phases_in_a_turn = 256;

call_site site_of(const compiled_stop& stop) { return stop.site.line() != 0 ? stop.site : lockstep.site; }

}  // namespace

void scheduler::run_vectors() {
  layout_.lay_out(*launch_->compiled, launch_->plan);
  worker.local_ids = &layout_.local_ids();
  worker.requests = layout_.requests();
  lockstep = {};
  if (has_root_sync()) {
    run_resident_vectors();
  } else {
    do {
      start_vectors(*group_);
      do advance_vectors(*group_);
      while (!group_->has_ended && !launch_->has_failed);
    } while (group_->has_ended && begin_next_group());
  }
  return_to_thread();
}

void scheduler::run_resident_vectors() {
  for (resident_group& each : resident_) start_vectors(each);
  while (unfinished_ != 0 && !launch_->has_failed) {
    for (resident_group& each : resident_) {
      group_ = &each;
      if (each.has_ended || (each.waits_at_root && !may_pass_root(each))) continue;
      enter(each);
      std::ranges::copy(each.unread_result, lockstep.result);
      advance_vectors(each);
      if (each.has_ended) --unfinished_;
    }
  }
}

inline void scheduler::start_vectors(resident_group& group) {
  layout_.start(group.vectors, group.size);
  group.stops_reached = 1;
  group.waits_at_root = false;
}

/// Until the work-group ends, waits at the root, or has had its turn.
inline void scheduler::advance_vectors(resident_group& group) {
  stamp_start();
  group.waits_at_root = false;
  for (int phase = 0; phase < phases_in_a_turn; ++phase) {
    group.stops_reached = run_phase(group) & ~someone_returned;
    if (group.stops_reached == 0) return end_group();
    const compiled_stop& stop = common_stop(group);
    if (stop.kind != stop_kind::work_group_meeting) {
      require_root_sync(site_of(stop));
      group.waits_at_root = true;
      return announce_arrival(stop.kind, site_of(stop));
    }
    if (stop.resolve != nullptr) stop.resolve(layout_.requests(), group.size);
  }
  std::ranges::copy(lockstep.result, group.unread_result);
  if (has_root_sync()) note_idle_turn();
}

inline std::uint64_t scheduler::run_phase(resident_group& group) {
  const target::compiled_kernel& code = *launch_->compiled;
  std::byte* frame = group.frames.at_least(group.vectors.size() * code.frame_bytes, target::frame_alignment);
  vector_state* const end = group.vectors.data() + group.vectors.size();
  if (std::has_single_bit(group.stops_reached) && timeline_record() == nullptr) [[likely]] {
    return code.stops[std::countr_zero(group.stops_reached)].resume(launch_->entry, group.vectors.data(), end,
                                                                    frame);
  }
  std::uint64_t reached = 0;
  for (vector_state* each = group.vectors.data(); each != end; ++each, frame += code.frame_bytes) {
    reached |= code.stops[each->stop].resume(launch_->entry, each, each + 1, frame);
    if ((reached & someone_returned) != 0) stamp_first_end();
  }
  return reached;
}

/// Vectors may wait at different calls, as on fibers, but not in different collectives.
inline const compiled_stop& scheduler::common_stop(resident_group& group) {
  const compiled_stop* const stops = launch_->compiled->stops;
  const compiled_stop& first = stops[std::countr_zero(group.stops_reached)];
  for (std::uint64_t left = group.stops_reached & (group.stops_reached - 1); left != 0; left &= left - 1) {
    const compiled_stop& other = stops[std::countr_zero(left)];
    if (other.kind == first.kind && other.resolve == first.resolve) continue;
    fail(check::rules::mismatched_deadlock, [&] {
      std::vector<work_group::open_wait> waits(target::max_compiled_stops);
      for (const vector_state& each : group.vectors) {
        waits[each.stop].site = site_of(stops[each.stop]);
        append_lanes(waits[each.stop].came, each.first, each.lanes);
      }
      return describe_stops(std::move(waits));
    });
  }
  return first;
}

}  // namespace cohort::cpu
