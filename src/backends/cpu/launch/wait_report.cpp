#include "backends/cpu/launch/wait_report.hpp"

#include <algorithm>
#include <cohort/target/common/bits.hpp>

#include "support/text.hpp"

namespace cohort::cpu {

void append_lanes(item_list& items, std::uint32_t first, lane_mask lanes) {
  for (; lanes != 0; lanes &= lanes - 1) items.push_back(first + target::lowest_bit(lanes));
}

check::evidence describe_wait(const open_wait& wait, const check::call* made) {
  const auto width = static_cast<std::uint32_t>(target::worker.width);
  return {{wait.site},
          text(wait.is_of_lanes ? check::lanes_text(wait.came, width) : check::items_text(wait.came),
               wait.came.size() == 1 ? " waits " : " wait ", made ? "in " + made->text() + ' ' : "", "for ",
               wait.is_of_lanes ? "lane" : "work-item", wait.missing.size() == 1 ? " " : "s ",
               support::number_ranges(wait.missing))};
}

evidence_list describe_stops(std::vector<open_wait> waits) {
  std::erase_if(waits, [](const open_wait& wait) { return wait.came.empty(); });
  item_list live;
  for (const open_wait& wait : waits) live.insert(live.end(), wait.came.begin(), wait.came.end());
  std::ranges::sort(live);
  evidence_list lines;
  for (open_wait& wait : waits) {
    std::ranges::set_difference(live, wait.came, std::back_inserter(wait.missing));
    lines.push_back(describe_wait(wait));
  }
  return lines;
}

}  // namespace cohort::cpu
