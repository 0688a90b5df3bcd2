#include "backends/cpu/fibers/wait_report.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace cohort::cpu {

void append_lanes(item_list& items, std::uint32_t first, lane_mask lanes) {
  for (; lanes != 0; lanes &= lanes - 1) items.push_back(first + target::lowest_bit(lanes));
}

bool work_group::has_rival_meetings() const {
  return has_strays_ || std::ranges::any_of(sub_groups_, [](const sub_group& own) {
           return std::ranges::any_of(own.meetings, [&](const lane_meeting& meeting) {
             return std::ranges::count(own.meetings, meeting.members, &lane_meeting::members) > 1;
           });
         });
}

item_list work_group::busy_items() const {
  item_list items;
  for (std::uint32_t index = 0; index < sub_groups_.size(); ++index)
    append_lanes(items, index << shift_, sub_groups_[index].runnable | sub_groups_[index].yielded);
  return items;
}

std::vector<work_group::open_wait> work_group::open_waits() const {
  std::vector<open_wait> of_lanes;
  std::vector<open_wait> all{{false, meeting_site_, {}, {}}};
  item_list live;
  for (std::uint32_t index = 0; index < sub_groups_.size(); ++index) {
    const sub_group& own = sub_groups_[index];
    const std::uint32_t first = index << shift_;
    lane_mask elsewhere = own.strays | own.runnable | own.yielded | own.converging;
    for (const lane_meeting& meeting : own.meetings) {
      elsewhere |= meeting.arrived;
      open_wait& wait = of_lanes.emplace_back(open_wait{true, meeting.site, {}, {}});
      append_lanes(wait.came, first, meeting.arrived);
      append_lanes(wait.missing, 0, meeting.members & own.live & ~meeting.arrived);
    }
    append_lanes(live, first, own.live);
    append_lanes(all.front().came, first, own.live & ~elsewhere);
    for (lane_mask left = own.strays; left != 0; left &= left - 1) {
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

check::evidence describe_wait(const work_group::open_wait& wait, const check::call* made) {
  const auto width = static_cast<std::uint32_t>(target::worker.width);
  return {{wait.site},
          text(wait.is_of_lanes ? check::lanes_text(wait.came, width) : check::items_text(wait.came),
               wait.came.size() == 1 ? " waits " : " wait ", made ? "in " + made->text() + ' ' : "", "for ",
               wait.is_of_lanes ? "lane" : "work-item", wait.missing.size() == 1 ? " " : "s ",
               support::number_ranges(wait.missing))};
}

evidence_list describe_waits(const resident_group& group) {
  evidence_list lines;
  for (const work_group::open_wait& wait : group.waits.open_waits())
    lines.push_back(
        describe_wait(wait, group.monitor ? group.monitor->calls.peek(wait.came.front()) : nullptr));
  return lines;
}

evidence_list describe_stops(std::vector<work_group::open_wait> waits) {
  std::erase_if(waits, [](const work_group::open_wait& wait) { return wait.came.empty(); });
  item_list live;
  for (const work_group::open_wait& wait : waits) live.insert(live.end(), wait.came.begin(), wait.came.end());
  std::ranges::sort(live);
  evidence_list lines;
  for (work_group::open_wait& wait : waits) {
    std::ranges::set_difference(live, wait.came, std::back_inserter(wait.missing));
    lines.push_back(describe_wait(wait));
  }
  return lines;
}

}  // namespace cohort::cpu
