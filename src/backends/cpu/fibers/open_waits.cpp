// What group_waits tells a report about a work-group that is stuck.
#include <algorithm>
#include <iterator>

#include "backends/cpu/fibers/group_waits.hpp"

namespace cohort::cpu {

bool group_waits::has_rival_meetings() const {
  return has_mismatch_ || std::ranges::any_of(sub_groups_, [](const sub_group& own) {
           return std::ranges::any_of(own.meetings, [&](const lane_meeting& meeting) {
             return std::ranges::count(own.meetings, meeting.members, &lane_meeting::members) > 1;
           });
         });
}

item_list group_waits::busy_items() const {
  item_list items;
  for (std::uint32_t index = 0; index < sub_groups_.size(); ++index)
    append_lanes(items, index << shift_, sub_groups_[index].runnable | sub_groups_[index].yielded);
  return items;
}

std::vector<open_wait> group_waits::open_waits() const {
  std::vector<open_wait> of_lanes;
  std::vector<open_wait> all{{false, meeting_site_, {}, {}}};
  item_list live;
  for (std::uint32_t index = 0; index < sub_groups_.size(); ++index) {
    const sub_group& own = sub_groups_[index];
    const std::uint32_t first = index << shift_;
    lane_mask elsewhere = own.mismatched | own.runnable | own.yielded | own.converging;
    for (const lane_meeting& meeting : own.meetings) {
      elsewhere |= meeting.arrived;
      open_wait& wait = of_lanes.emplace_back(open_wait{true, meeting.site, {}, {}});
      append_lanes(wait.came, first, meeting.arrived);
      append_lanes(wait.missing, 0, meeting.members & own.live & ~meeting.arrived);
    }
    append_lanes(live, first, own.live);
    append_lanes(all.front().came, first, own.live & ~elsewhere);
    for (lane_mask left = own.mismatched; left != 0; left &= left - 1) {
      const std::uint32_t item = first + target::lowest_bit(left);
      if (all.size() == 1 || !check::is_same_site(all.back().site, sites_[item]))
        all.push_back({false, sites_[item], {}, {}});
      all.back().came.push_back(item);
    }
  }
  if (arrived_ == 0) all.erase(all.begin());
  for (open_wait& wait : all) std::ranges::set_difference(live, wait.came, std::back_inserter(wait.missing));
  all.insert(all.end(), of_lanes.begin(), of_lanes.end());
  return all;
}

}  // namespace cohort::cpu
