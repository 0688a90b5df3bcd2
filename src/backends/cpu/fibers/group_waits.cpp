#include "backends/cpu/fibers/group_waits.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "backends/cpu/fibers/program_order.hpp"

namespace cohort::cpu {
namespace {

using target::low_bits;
using target::lowest_bit;

/// A lane that keeps yielding may be spinning on one that waits for it to converge. After this many turns the
/// others go on without it.
constexpr std::uint32_t yields_before_giving_up = 4096;

}  // namespace

void group_waits::reset(std::uint32_t size, std::uint32_t width, check::group_monitor* monitor) {
  monitor_ = monitor;
  size_ = live_ = size;
  width_ = width;
  all_lanes_ = low_bits<lane_mask>(width);
  shift_ = static_cast<std::uint32_t>(std::countr_zero(width));
  started_ = arrived_ = 0;
  has_yielded_ = has_mismatch_ = false;
  sub_groups_.resize((size + width - 1) >> shift_);
  std::uint32_t left = size;
  for (sub_group& each : sub_groups_) {
    each.live = low_bits<lane_mask>(std::min(left, width));
    each.runnable = each.yielded = each.converging = each.mismatched = 0;
    each.yields_awaited = 0;
    each.is_listed = false;
    each.meetings.clear();
    left -= std::min(left, width);
  }
  listed_.clear();
  requests_.assign(sub_groups_.size() << shift_, nullptr);
  sites_.resize(size);
}

void group_waits::retire(std::uint32_t first, std::uint32_t end) {
  while (first < end) {
    const std::uint32_t count = std::min(width_ - lane_of(first), end - first);
    const lane_mask lanes = bits_of(first, first + count);
    lane_mask& live = sub_groups_[first >> shift_].live;
    live ^= lanes;
    COHORT_ASSERT((live & lanes) == 0, "each work-item returns once");
    std::fill_n(&requests_[first], count, nullptr);
    live_ -= count;
    stop_waiting_for_returned(first >> shift_);
    first += count;
  }
}

void group_waits::stop_waiting_for_returned(std::uint32_t index) {
  sub_group& own = sub_groups_[index];
  for (std::size_t i = own.meetings.size(); i-- > 0;) {
    if ((own.meetings[i].members & own.live & ~own.meetings[i].arrived) == 0)
      complete(index, own.meetings[i]);
  }
  if (own.converging != 0) wake(index, 0);  // Listed, so that it is looked at again.
  if (is_held()) complete_all();
}

void group_waits::wake(std::uint32_t index, lane_mask lanes) {
  sub_group& own = sub_groups_[index];
  own.runnable |= lanes;
  if (!std::exchange(own.is_listed, true)) listed_.push_back(index);
}

void group_waits::complete(std::uint32_t index, lane_meeting& meeting, lane_mask onlookers) {
  sub_group& own = sub_groups_[index];
  const lane_meeting done = meeting;
  meeting = own.meetings.back();
  own.meetings.pop_back();
  wake(index, done.arrived);
  if (monitor_ != nullptr) monitor_->lanes_met(index, done.members, done.arrived);
  if (done.resolve == nullptr) return;
  void* const* const all = &requests_[index << shift_];
  if (done.arrived == own.live) {
    done.resolve(all, width_);
    return;
  }
  void* present[64];
  const lane_mask lanes = done.arrived | onlookers;
  const std::uint32_t count = target::highest_bit(lanes) + 1;
  for (std::uint32_t lane = 0; lane < count; ++lane)
    present[lane] = (lanes >> lane & 1) != 0 ? all[lane] : nullptr;
  done.resolve(present, count);
}

void group_waits::complete_all() {
  if (monitor_ != nullptr) monitor_->all_met(live_, kind_);
  if (kind_ != stop_kind::work_group_meeting) return;
  if (resolve_ != nullptr) resolve_(requests_.data(), size_);
  release();
}

void group_waits::release() {
  arrived_ = 0;
  for (auto index = static_cast<std::uint32_t>(sub_groups_.size()); index-- > 0;)
    wake(index, sub_groups_[index].live);
}

void group_waits::make_all_runnable() {
  COHORT_ASSERT(started_ == 0, "a seeded schedule takes over before any work-item has started");
  started_ = size_;
  release();
  for (sub_group& each : sub_groups_) each.unstarted = each.live;
}

void group_waits::note_mismatch(std::uint32_t item, call_site site) {
  sites_[item] = site;
  sub_groups_[item >> shift_].mismatched |= bit_of(item);
  has_mismatch_ = true;
}

void group_waits::converge(std::uint32_t item, call_site site, lane_mask* lanes) {
  requests_[item] = lanes;
  sites_[item] = site;
  sub_groups_[item >> shift_].converging |= bit_of(item);
}

bool group_waits::is_stalled(std::uint32_t index) const {
  const sub_group& own = sub_groups_[index];
  return own.runnable == 0 && started_ >= std::min(size_, (index + 1) << shift_);
}

void group_waits::release_earliest_site(std::uint32_t index) {
  sub_group& own = sub_groups_[index];
  const call_site* const sites = &sites_[index << shift_];
  lane_mask earliest = 0;
  for (lane_mask left = own.converging; left != 0; left &= left - 1) {
    const std::uint32_t lane = lowest_bit(left);
    const auto order =
        earliest == 0 ? std::strong_ordering::less : compare(sites[lane], sites[lowest_bit(earliest)]);
    if (order < 0) earliest = 0;
    if (order <= 0) earliest |= lane_mask{1} << lane;
  }
  for (lane_mask left = earliest; left != 0; left &= left - 1) {
    *static_cast<lane_mask*>(requests_[index << shift_ | lowest_bit(left)]) = earliest;
  }
  own.converging &= ~earliest;
  own.yields_awaited = 0;
  wake(index, earliest);
}

void group_waits::yield(std::uint32_t item) {
  sub_groups_[item >> shift_].yielded |= bit_of(item);
  has_yielded_ = true;
}

void group_waits::wake_yielded() {
  has_yielded_ = false;
  for (auto index = static_cast<std::uint32_t>(sub_groups_.size()); index-- > 0;) {
    sub_group& own = sub_groups_[index];
    if (own.yielded == 0) continue;
    if (own.converging != 0 && ++own.yields_awaited > yields_before_giving_up) release_earliest_site(index);
    wake(index, std::exchange(own.yielded, 0));
  }
}

next_step group_waits::next_beyond(std::uint32_t index) {
  while (true) {
    sub_group& own = sub_groups_[index];
    if (own.converging != 0 && own.yielded == 0 && is_stalled(index)) release_earliest_site(index);
    if (own.runnable != 0) {
      wake(index, 0);
      return take_lowest(index);
    }
    if (listed_.empty()) return {started_ < size_ ? next_step::start : next_step::none, started_};
    index = listed_.back();
    listed_.pop_back();
    sub_groups_[index].is_listed = false;
  }
}

}  // namespace cohort::cpu
