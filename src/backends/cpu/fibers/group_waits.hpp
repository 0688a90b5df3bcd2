// Who waits for whom in one work-group, and who may run next. It knows nothing of fibers.
//
// A meeting is the rendezvous of a collective's members: of some lanes of one sub-group, or of all the
// work-items. A work-item's return is an event like an arrival: it may complete a collective that others wait
// in.
#pragma once

#include <algorithm>
#include <cohort/target/common/bits.hpp>
#include <cohort/target/cpu/progress.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include "backends/cpu/check/monitor.hpp"
#include "backends/cpu/launch/wait_report.hpp"
#include "support/assert.hpp"

namespace cohort::cpu {

using target::progress;
using target::resolver;
using target::stop_kind;

struct next_step {
  enum { none, resume, start } action;
  std::uint32_t item;
};

class group_waits {
 public:
  /// No work-item has started. `monitor`, if any, is told of every meeting.
  void reset(std::uint32_t size, std::uint32_t width, check::group_monitor* monitor);

  /// Where work-items leave their requests, by local linear id, before they meet.
  void** requests() { return requests_.data(); }

  /// The work-items before `end` have started.
  void note_started(std::uint32_t end) { started_ = std::max(started_, end); }
  /// Those from `first` up to `end`, which are of one sub-group, were resumed without a call to next_after.
  void note_resumed(std::uint32_t first, std::uint32_t end) {
    sub_groups_[first >> shift_].runnable &= ~bits_of(first, end);
  }
  void retire(std::uint32_t first, std::uint32_t end);
  /// Returns whether those that arrive, which are of one sub-group, have to wait for more lanes.
  bool meet_lanes(std::uint32_t first, std::uint32_t end, call_site site, lane_mask members, resolver resolve,
                  progress reached = {});
  /// The same for a shuffle of the whole sub-group, which those at another `place` do not join.
  bool meet_at_shuffle(std::uint32_t first, std::uint32_t end, call_site site, std::uint64_t place,
                       resolver resolve, progress reached = {});

  /// False if others wait in another collective of the whole work-group.
  bool can_meet_all(stop_kind kind, resolver resolve) const {
    return arrived_ == 0 || (kind == kind_ && resolve == resolve_);
  }
  /// Returns whether the `count` that arrive have to wait for more. Any kind but a meeting leaves the
  /// work-group held until release() is called.
  bool meet_all(std::uint32_t count, call_site site, stop_kind kind, resolver resolve);
  /// For a work-item that cannot meet all. It waits for ever, so that a report can name everyone like it.
  void note_mismatch(std::uint32_t item, call_site site);
  /// `*lanes` receives those that gather at the same site.
  void converge(std::uint32_t item, call_site site, lane_mask* lanes);
  void yield(std::uint32_t item);

  /// Prefers the sub-group of `item`, whose stacks are in the cache, and takes its lanes in order.
  next_step next_after(std::uint32_t item) {
    if (sub_groups_[item >> shift_].runnable != 0) return take_lowest(item >> shift_);
    const bool has_unstarted = started_ < size_ && share_sub_group(started_, item);
    return has_unstarted ? next_step{next_step::start, started_} : next_beyond(item >> shift_);
  }
  /// How many lanes straight after that of `step` could be started, or resumed, as it is.
  std::uint32_t followers_of(next_step step) const {
    const sub_group& own = sub_groups_[step.item >> shift_];
    const lane_mask ready = step.action == next_step::start ? own.live : own.runnable;
    return target::lowest_bit(~(ready >> lane_of(step.item) >> 1));
  }
  bool share_sub_group(std::uint32_t a, std::uint32_t b) const { return (a ^ b) < width_; }

  // A seeded schedule uses these in place of next_after.
  void make_all_runnable();
  std::uint32_t sub_group_of(std::uint32_t item) const { return item >> shift_; }
  /// Lets the sub-group's converging lanes go, if no others could run.
  bool can_run(std::uint32_t index) {
    const sub_group& own = sub_groups_[index];
    if (own.runnable == 0 && own.converging != 0 && own.yielded == 0) release_earliest_site(index);
    return own.runnable != 0;
  }
  /// Every sub-group that can run is a candidate. One that is tried and cannot is struck off.
  std::size_t candidate_count() const { return listed_.size(); }
  std::optional<std::uint32_t> try_candidate(std::size_t place);
  std::uint32_t runnable_count(std::uint32_t index) const {
    return target::count_bits(sub_groups_[index].runnable);
  }
  /// Takes a runnable lane of the sub-group, passing over `skipped` lower ones.
  next_step take_nth(std::uint32_t index, std::uint32_t skipped);

  // When there is no next step, the group is finished, held, waiting for its yielded lanes, or deadlocked.
  bool is_finished() const { return live_ == 0; }
  bool is_held() const { return live_ != 0 && arrived_ == live_; }
  bool is_deadlocked() const { return !has_yielded_ || has_mismatch_; }
  std::uint32_t live() const { return live_; }
  stop_kind held_for() const { return kind_; }
  call_site meeting_site() const { return meeting_site_; }
  void release();
  void wake_yielded();

  // A shuffle of a sub-group goes on without the lanes that cannot come to it. These too are for when there
  // is no next step.
  bool has_divergent_shuffle() const;
  /// Has the monitor compare the calls of a sub-group whose lanes are all at shuffles that go by their sites.
  void compare_shuffle_sites();
  /// Completes the earliest of each sub-group.
  void complete_divergent_shuffles();

  // For reports.
  std::vector<open_wait> open_waits() const;
  /// Those that wait for nothing but their turn.
  item_list busy_items() const;
  /// Whether members of one group wait in different collectives of it.
  bool has_rival_meetings() const;

 private:
  struct lane_meeting {
    lane_mask members;
    lane_mask arrived;
    resolver resolve;
    std::uint64_t place;  ///< Zero unless it is a shuffle of the sub-group.
    call_site site;       ///< These two are of the first to arrive.
    progress reached;
  };

  struct sub_group {
    lane_mask live;  ///< Started or not, these have not returned.
    lane_mask runnable;
    lane_mask yielded;
    lane_mask converging;
    lane_mask mismatched;
    lane_mask unstarted;  ///< Only in a seeded schedule.
    std::uint32_t yields_awaited;
    bool is_listed;
    std::vector<lane_meeting> meetings;
  };

  std::uint32_t lane_of(std::uint32_t item) const { return item & (width_ - 1); }
  lane_mask bit_of(std::uint32_t item) const { return lane_mask{1} << lane_of(item); }
  lane_mask bits_of(std::uint32_t first, std::uint32_t end) const {
    return target::low_bits<lane_mask>(end - first) << lane_of(first);
  }

  next_step take_lowest(std::uint32_t index) {
    lane_mask& runnable = sub_groups_[index].runnable;
    const std::uint32_t lane = target::lowest_bit(runnable);
    runnable &= runnable - 1;
    return {next_step::resume, index << shift_ | lane};
  }

  next_step next_beyond(std::uint32_t index);
  void stop_waiting_for_returned(std::uint32_t index);
  void wake(std::uint32_t index, lane_mask lanes);
  bool join(std::uint32_t first, std::uint32_t end, const lane_meeting& wanted);
  /// The requests of `onlookers` are resolved too, but those lanes wait on.
  void complete(std::uint32_t index, lane_meeting& meeting, lane_mask onlookers = 0);
  static bool is_same_site(std::uint64_t place, std::uint64_t other);
  static bool is_earlier(const lane_meeting& a, const lane_meeting& b);
  static std::optional<std::size_t> divergent_shuffle_of(const sub_group& own);
  void complete_all();
  bool is_stalled(std::uint32_t index) const;
  void release_earliest_site(std::uint32_t index);

  std::uint32_t size_ = 0;
  std::uint32_t width_ = 1;
  std::uint32_t shift_ = 0;
  lane_mask all_lanes_ = 1;  ///< Of a full sub-group.
  std::uint32_t started_ = 0;
  std::uint32_t live_ = 0;
  bool has_yielded_ = false;
  bool has_mismatch_ = false;
  check::group_monitor* monitor_ = nullptr;
  std::vector<sub_group> sub_groups_;
  std::vector<std::uint32_t> listed_;  ///< Sub-groups that may have runnable lanes.
  std::vector<void*> requests_;
  std::vector<call_site> sites_;  ///< Of the lanes that converge or are mismatched.

  // The one meeting of the whole work-group.
  std::uint32_t arrived_ = 0;
  stop_kind kind_ = stop_kind::work_group_meeting;
  resolver resolve_ = nullptr;
  call_site meeting_site_;
};

// These run several times for every collective, so their callers inline them.

[[gnu::always_inline]] inline bool group_waits::join(std::uint32_t first, std::uint32_t end,
                                                     const lane_meeting& wanted) {
  sub_group& own = sub_groups_[first >> shift_];
  // Keyed by mask, so that disjoint groups advance apart, and by resolver, so that none misreads a request.
  const auto is_wanted = [&](const lane_meeting& each) {
    return each.members == wanted.members && each.resolve == wanted.resolve &&
           (each.place == wanted.place || (wanted.place != 0 && is_same_site(each.place, wanted.place)));
  };
  auto meeting = own.meetings.begin();
  while (meeting != own.meetings.end() && !is_wanted(*meeting)) ++meeting;
  if (meeting == own.meetings.end()) {
    own.meetings.emplace_back();
    meeting = own.meetings.end() - 1;
    *meeting = wanted;
  }
  meeting->arrived |= bits_of(first, end);
  if ((wanted.members & own.live & ~meeting->arrived) != 0) return true;
  complete(first >> shift_, *meeting);
  return false;
}

[[gnu::always_inline]] inline bool group_waits::meet_lanes(std::uint32_t first, std::uint32_t end,
                                                           call_site site, lane_mask members,
                                                           resolver resolve, progress reached) {
  return join(first, end, {members & all_lanes_, 0, resolve, 0, site, reached});
}

[[gnu::always_inline]] inline bool group_waits::meet_at_shuffle(std::uint32_t first, std::uint32_t end,
                                                                call_site site, std::uint64_t place,
                                                                resolver resolve, progress reached) {
  return join(first, end, {all_lanes_, 0, resolve, place, site, reached});
}

[[gnu::always_inline]] inline bool group_waits::meet_all(std::uint32_t count, call_site site, stop_kind kind,
                                                         resolver resolve) {
  if (arrived_ == 0) {
    kind_ = kind;
    resolve_ = resolve;
    meeting_site_ = site;
  }
  arrived_ += count;
  if (arrived_ < live_) return true;
  COHORT_ASSERT(arrived_ == live_, "each work-item arrives at a meeting once");
  complete_all();
  return false;
}

// And these at every stop of a seeded run.

inline std::optional<std::uint32_t> group_waits::try_candidate(std::size_t place) {
  const std::uint32_t index = listed_[place];
  if (can_run(index)) return index;
  sub_groups_[index].is_listed = false;
  listed_[place] = listed_.back();
  listed_.pop_back();
  return std::nullopt;
}

inline next_step group_waits::take_nth(std::uint32_t index, std::uint32_t skipped) {
  sub_group& own = sub_groups_[index];
  lane_mask left = own.runnable;
  for (; skipped != 0; --skipped) left &= left - 1;
  const std::uint32_t lane = target::lowest_bit(left);
  const bool is_new = (own.unstarted & bit_of(lane)) != 0;
  own.runnable &= ~bit_of(lane);
  own.unstarted &= ~bit_of(lane);
  return {is_new ? next_step::start : next_step::resume, index << shift_ | lane};
}

}  // namespace cohort::cpu
