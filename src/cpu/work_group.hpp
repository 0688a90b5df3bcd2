// Who waits for whom in one work-group, and who may run next. It knows nothing of fibers.
//
// A work-item's return is an event like an arrival: it may complete a collective that others wait in.
#pragma once

#include <algorithm>
#include <cohort/target/bits.hpp>
#include <cohort/target/cpu/state.hpp>
#include <cstdint>
#include <string>
#include <vector>

namespace cohort::cpu {

using target::call_site;
using target::lane_mask;
using target::resolver;

/// What the whole work-group can meet for. The root kinds leave it held until release() is called.
enum class meeting_kind { work_group, root_barrier, root_arrive, root_wait };

struct next_step {
  enum { none, resume, start } action;
  std::uint32_t item;
};

class work_group {
 public:
  /// No work-item has started.
  void reset(std::uint32_t size, std::uint32_t width);

  /// Work-items `first` to `end` have started, and all but the last `waiting` of them have returned.
  void account_for(std::uint32_t first, std::uint32_t end, std::uint32_t waiting);
  void retire(std::uint32_t item) {
    sub_group& own = sub_groups_[item >> shift_];
    own.live &= ~bit_of(item);
    requests_[item] = nullptr;
    --live_;
    if (!own.meetings.empty() || own.converging != 0 || arrived_ != 0)
      stop_waiting_for_returned(item >> shift_);
  }

  void meet_lanes(std::uint32_t item, call_site site, lane_mask members, resolver resolve, void* request);
  /// Returns false, and does nothing, if others wait in another collective.
  bool meet_all(std::uint32_t item, call_site site, meeting_kind kind, resolver resolve, void* request);
  /// `*lanes` receives those that gather at the same site.
  void converge(std::uint32_t item, call_site site, lane_mask* lanes);
  void yield(std::uint32_t item);

  /// Prefers `item` itself, then its sub-group, whose stacks are in the cache.
  next_step next_after(std::uint32_t item) {
    sub_group& own = sub_groups_[item >> shift_];
    if (own.runnable == 0) {
      const bool has_unstarted = started_ < size_ && started_ >> shift_ == item >> shift_;
      return has_unstarted ? next_step{next_step::start, started_} : next_beyond(item >> shift_);
    }
    if ((own.runnable & bit_of(item)) == 0) return take_lowest(item >> shift_);
    own.runnable &= ~bit_of(item);
    return {next_step::resume, item};
  }

  // When there is no next step, the group is finished, held, waiting for its yielded lanes, or deadlocked.
  bool is_finished() const { return live_ == 0; }
  bool is_held() const { return live_ != 0 && arrived_ == live_; }
  bool has_yielded() const { return has_yielded_; }
  meeting_kind held_for() const { return kind_; }
  call_site meeting_site() const { return meeting_site_; }
  void release();
  void wake_yielded();

  /// A line for each collective that is waited in: its site, who came and who did not.
  std::string describe_waits() const;

 private:
  struct lane_meeting {
    lane_mask members;
    lane_mask arrived;
    resolver resolve;
  };

  struct sub_group {
    lane_mask live;  ///< Started or not, these have not returned.
    lane_mask runnable;
    lane_mask yielded;
    lane_mask converging;
    std::uint32_t yields_awaited;
    bool is_listed;
    std::vector<lane_meeting> meetings;
  };

  lane_mask bit_of(std::uint32_t item) const { return lane_mask{1} << (item & (width_ - 1)); }

  next_step take_lowest(std::uint32_t index) {
    lane_mask& runnable = sub_groups_[index].runnable;
    const std::uint32_t lane = target::lowest_bit(runnable);
    runnable &= runnable - 1;
    return {next_step::resume, index << shift_ | lane};
  }

  next_step next_beyond(std::uint32_t index);
  void retire_run(std::uint32_t first, std::uint32_t end);
  void stop_waiting_for_returned(std::uint32_t index);
  void wake(std::uint32_t index, lane_mask lanes);
  void complete(std::uint32_t index, std::size_t meeting);
  void complete_all();
  bool is_stalled(std::uint32_t index) const;
  void release_earliest_site(std::uint32_t index);

  std::uint32_t size_ = 0;
  std::uint32_t width_ = 1;
  std::uint32_t shift_ = 0;
  std::uint32_t started_ = 0;
  std::uint32_t live_ = 0;
  bool has_yielded_ = false;
  std::vector<sub_group> sub_groups_;
  std::vector<std::uint32_t> listed_;  ///< Sub-groups that may have runnable lanes.
  std::vector<void*> requests_;
  std::vector<call_site> sites_;

  // The one meeting of the whole work-group.
  std::uint32_t arrived_ = 0;
  meeting_kind kind_ = meeting_kind::work_group;
  resolver resolve_ = nullptr;
  call_site meeting_site_;
};

// These run at every switch, so their callers inline them.

inline void work_group::account_for(std::uint32_t first, std::uint32_t end, std::uint32_t waiting) {
  started_ = end;
  if (first < end - waiting) retire_run(first, end - waiting);
}

inline void work_group::meet_lanes(std::uint32_t item, call_site site, lane_mask members, resolver resolve,
                                   void* request) {
  requests_[item] = request;
  sites_[item] = site;
  sub_group& own = sub_groups_[item >> shift_];
  members &= target::low_bits<lane_mask>(width_);
  // Keyed by mask, so that disjoint groups advance apart, and by resolver, so that none misreads a request.
  std::size_t i = 0;
  while (i < own.meetings.size() &&
         (own.meetings[i].members != members || own.meetings[i].resolve != resolve))
    ++i;
  if (i == own.meetings.size()) own.meetings.push_back({members, 0, resolve});
  own.meetings[i].arrived |= bit_of(item);
  if ((members & own.live & ~own.meetings[i].arrived) == 0) complete(item >> shift_, i);
}

inline bool work_group::meet_all(std::uint32_t item, call_site site, meeting_kind kind, resolver resolve,
                                 void* request) {
  if (arrived_ == 0) {
    kind_ = kind;
    resolve_ = resolve;
    meeting_site_ = site;
  } else if (kind != kind_ || resolve != resolve_) {
    return false;
  }
  requests_[item] = request;
  if (++arrived_ == live_) complete_all();
  return true;
}

/// "file.cpp:12"
std::string site_text(call_site site);

}  // namespace cohort::cpu
