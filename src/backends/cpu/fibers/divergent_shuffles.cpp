// How group_waits lets a shuffle of a sub-group go on without some of its lanes. In a valid kernel it never
// comes to that, since there some lane of the sub-group can always run.
#include <algorithm>
#include <bit>

#include "backends/cpu/fibers/group_waits.hpp"
#include "backends/cpu/fibers/program_order.hpp"

namespace cohort::cpu {
namespace {

bool is_site(std::uint64_t place) { return place != 0 && place % 2 == 0; }

}  // namespace

/// A function that is inlined in several files has a copy of its sites in each.
bool group_waits::is_same_site(std::uint64_t place, std::uint64_t other) {
  return is_site(place) && is_site(other) &&
         compare(std::bit_cast<call_site>(place), std::bit_cast<call_site>(other)) == 0;
}

bool group_waits::is_earlier(const lane_meeting& a, const lane_meeting& b) {
  const bool only_a_shuffles = a.place != 0 && b.place == 0;
  const bool only_b_shuffles = a.place == 0 && b.place != 0;
  if (a.reached.stage != 0 && b.reached.stage != 0) {
    const auto order = compare(a.reached, b.reached);
    return order != 0 ? order < 0 : only_b_shuffles;  // A shuffle ends its stage.
  }
  // Source order is too rough to show a deadlock by.
  return only_a_shuffles || (!only_b_shuffles && compare(a.site, b.site) < 0);
}

/// None if the earliest meeting is another collective: then its lanes are on their way to the shuffle, and
/// stuck.
std::optional<std::size_t> group_waits::divergent_shuffle_of(const sub_group& own) {
  if (own.meetings.empty() || (own.yielded | own.converging) != 0) return std::nullopt;
  const auto earliest = std::ranges::min_element(own.meetings, &is_earlier);
  return earliest->place != 0 ? std::optional<std::size_t>(earliest - own.meetings.begin()) : std::nullopt;
}

bool group_waits::has_divergent_shuffle() const {
  return !has_mismatch_ && std::ranges::any_of(sub_groups_, [](const sub_group& own) {
    return divergent_shuffle_of(own).has_value();
  });
}

void group_waits::compare_shuffle_sites() {
  for (std::uint32_t index = 0; index < sub_groups_.size(); ++index) {
    const sub_group& own = sub_groups_[index];
    lane_mask came = 0;
    for (const lane_meeting& each : own.meetings) came |= is_site(each.place) ? each.arrived : 0;
    if (came != 0 && came == own.live) monitor_->lanes_met(index, came, came);
  }
}

void group_waits::complete_divergent_shuffles() {
  for (auto index = static_cast<std::uint32_t>(sub_groups_.size()); index-- > 0;) {
    sub_group& own = sub_groups_[index];
    const std::optional<std::size_t> found = divergent_shuffle_of(own);
    if (!found) continue;
    lane_meeting& earliest = own.meetings[*found];
    // The others may be in the other arm of a branch, and want these values. If not, they get theirs later.
    lane_mask onlookers = 0;
    for (const lane_meeting& each : own.meetings) {
      if (each.place != 0 && each.resolve == earliest.resolve) onlookers |= each.arrived;
    }
    complete(index, earliest, onlookers);
  }
}

}  // namespace cohort::cpu
