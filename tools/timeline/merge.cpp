#include "merge.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace cohort::timeline_data {
namespace {

/// Equal names get one index, and so one colour on the page.
std::vector<std::uint32_t> adopt_span_names(const trace& part, trace& whole) {
  std::vector<std::uint32_t> indices;
  for (const std::string& name : part.span_names) {
    const auto found = std::ranges::find(whole.span_names, name);
    indices.push_back(static_cast<std::uint32_t>(found - whole.span_names.begin()));
    if (found == whole.span_names.end()) whole.span_names.push_back(name);
  }
  return indices;
}

nanoseconds start_of(const launch& launched) {
  nanoseconds start = UINT64_MAX;
  for (const work_group& group : launched.work_groups) start = std::min(start, group.start);
  return start;
}

}  // namespace

trace merge(std::vector<named_trace> parts) {
  std::ranges::sort(parts, {},
                    [](const named_trace& part) { return std::tie(part.recorded.rank, part.name); });
  trace whole;
  for (const auto& [name, part] : parts) {
    if (part.origin_since_1970)
      whole.origin_since_1970 =
          std::min(*part.origin_since_1970, whole.origin_since_1970.value_or(UINT64_MAX));
  }

  std::multimap<nanoseconds, launch> by_start;
  for (auto& [name, part] : parts) {
    const nanoseconds first = whole.origin_since_1970.value_or(0);
    shift_times(part, part.origin_since_1970.value_or(first) - first);
    const std::vector<std::uint32_t> span_names = adopt_span_names(part, whole);
    for (launch& launched : part.launches) {
      launched.device += static_cast<std::uint32_t>(whole.devices.size());
      for (span& marked : launched.spans) marked.name = span_names[marked.name];
      const nanoseconds start = start_of(launched);
      by_start.emplace(start, std::move(launched));
    }
    const auto rank = part.rank;
    const std::string origin = rank ? "Rank " + std::to_string(*rank) : name;
    for (device& used : part.devices) {
      used.name = origin + ": " + used.name;
      whole.devices.push_back(used);
    }
    whole.dropped_work_groups += part.dropped_work_groups;
    whole.dropped_spans += part.dropped_spans;
  }
  for (auto& [start, launched] : by_start) whole.launches.push_back(std::move(launched));
  return whole;
}

}  // namespace cohort::timeline_data
