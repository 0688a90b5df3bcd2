// The summary of a trace, in words for a terminal.
#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <string_view>

#include "timeline/format/names.hpp"
#include "timeline/format/summary.hpp"

namespace cohort::timeline_data {
namespace {

std::string fixed(double value, int decimals) {
  std::array<char, 32> digits{};
  char* const first = digits.data();
  return {first, std::to_chars(first, first + digits.size(), value, std::chars_format::fixed, decimals).ptr};
}

std::string percent(double fraction) { return fixed(100 * fraction, 1) + "%"; }

// To three significant figures.
std::string time_text(nanoseconds time) {
  if (time < 1000) return std::to_string(time) + " ns";
  constexpr std::array units{" µs", " ms", " s"};
  double value = static_cast<double>(time) / 1000;
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
  const int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
  return fixed(value, decimals) + units[unit];
}

std::string time_and_share(nanoseconds part, nanoseconds whole) {
  return time_text(part) + " (" + percent(static_cast<double>(part) / static_cast<double>(whole)) + ")";
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view several) {
  return std::to_string(count).append(" ").append(count == 1 ? one : several);
}

std::string describe_balance(const statistics& total) {
  if (total.duration == 0) return "That is too short for the clock to show how the work was balanced.\n";
  std::string text = "Utilisation was " + percent(total.utilisation()) + ", and the tail lasted " +
                     time_and_share(total.tail, total.duration) + ".\nPerfect balance would save " +
                     time_and_share(total.balance_saving, total.duration);
  if (total.unsplit_saving < total.balance_saving) {
    text += ".\nBut the longest work-group is the limit, so moving whole work-groups saves " +
            (total.unsplit_saving == 0 ? "nothing" : "at most " + time_text(total.unsplit_saving));
  }
  return text + ".\n";
}

std::string describe_device(const device& used, const statistics& total, std::uint64_t launches) {
  return printable(used.name) + " ran " + counted(total.work_groups, "work-group", "work-groups") + " from " +
         counted(launches, "launch", "launches") + " in " + time_text(total.duration) + ", on " +
         std::to_string(total.cores_used) + " of " + counted(total.cores, "core", "cores") + ".\n" +
         describe_balance(total) + "The clock ticks in steps of " + time_text(used.clock_step) + ".\n";
}

}  // namespace

std::string describe(const trace& recorded) {
  const summary measured = summarise(recorded);
  std::string text;
  for (std::size_t index = 0; index < recorded.devices.size(); ++index) {
    if (measured.devices[index].work_groups == 0) continue;
    const auto launches = std::count_if(recorded.launches.begin(), recorded.launches.end(),
                                        [&](const launch& launched) { return launched.device == index; });
    text += describe_device(recorded.devices[index], measured.devices[index],
                            static_cast<std::uint64_t>(launches));
  }
  if (text.empty()) text = "No work-groups were recorded.\n";
  if (recorded.dropped_work_groups > 0 || recorded.dropped_spans > 0) {
    text += "A full buffer dropped " + counted(recorded.dropped_work_groups, "work-group", "work-groups") +
            " and " + counted(recorded.dropped_spans, "span", "spans") + ", which the timeline leaves out.\n";
  }
  return text;
}

}  // namespace cohort::timeline_data
