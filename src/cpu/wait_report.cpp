// Puts the waits of a stuck work-group into words.
#include "cpu/work_group.hpp"
#include "runtime/text.hpp"

namespace cohort::cpu {
namespace {

using runtime::number_ranges;
using runtime::text;

void append_lanes(std::vector<std::uint32_t>& numbers, std::uint32_t first, lane_mask lanes) {
  for (; lanes != 0; lanes &= lanes - 1) numbers.push_back(first + target::lowest_bit(lanes));
}

std::string lanes_text(lane_mask lanes) {
  std::vector<std::uint32_t> numbers;
  append_lanes(numbers, 0, lanes);
  return number_ranges(numbers);
}

}  // namespace

std::string site_text(call_site site) { return text(site.file_name(), ':', site.line()); }

std::string work_group::describe_waits() const {
  constexpr int most_lines = 6;
  std::string lines;
  int meetings = 0;
  std::vector<std::uint32_t> came;
  std::vector<std::uint32_t> missing;
  for (std::uint32_t index = 0; index < sub_groups_.size(); ++index) {
    const sub_group& own = sub_groups_[index];
    lane_mask elsewhere = 0;
    for (const lane_meeting& meeting : own.meetings) {
      elsewhere |= meeting.arrived;
      if (meetings++ >= most_lines) continue;
      lines +=
          text("\n  ", site_text(meeting.site), ": lanes ", lanes_text(meeting.arrived), " of sub-group ",
               index, " wait for lanes ", lanes_text(meeting.members & own.live & ~meeting.arrived));
    }
    append_lanes(came, index << shift_, own.live & ~elsewhere);
    append_lanes(missing, index << shift_, elsewhere);
  }
  if (meetings > most_lines) lines += text("\n  and ", meetings - most_lines, " more such waits");
  if (arrived_ != 0) {
    lines += text("\n  ", site_text(meeting_site_), ": work-items ", number_ranges(came),
                  " wait for work-items ", number_ranges(missing));
  }
  return lines;
}

}  // namespace cohort::cpu
