#include "merge.hpp"

#include <algorithm>
#include <map>
#include <set>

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

bool has_rank(const named_trace& part) { return part.recorded.rank.has_value(); }

bool repeats_a_rank(const std::vector<named_trace>& parts) {
  std::set<std::optional<std::uint32_t>> seen;
  return std::ranges::any_of(parts, [&](const named_trace& part) {
    return has_rank(part) && !seen.insert(part.recorded.rank).second;
  });
}

/// A shell puts rank 10 before rank 2. Other files keep their places.
void sort_ranks(std::vector<named_trace>& parts) {
  std::map<std::optional<std::uint32_t>, named_trace> by_rank;
  std::vector<named_trace*> places;
  for (named_trace& part : parts) {
    if (!has_rank(part)) continue;
    places.push_back(&part);
    std::swap(by_rank[part.recorded.rank], part);
  }
  auto place = places.begin();
  for (auto& [rank, part] : by_rank) **place++ = std::move(part);
}

nanoseconds end_of(const trace& recorded) {
  nanoseconds end = 0;
  for (const launch& launched : recorded.launches) {
    for (const work_group& group : launched.work_groups) end = std::max(end, group.last_end);
  }
  return end;
}

}  // namespace

bool are_separate_runs(const std::vector<named_trace>& parts) {
  if (std::ranges::any_of(parts, has_rank)) return repeats_a_rank(parts);
  std::multimap<nanoseconds, nanoseconds> lengths;
  for (const auto& [name, part] : parts) {
    if (part.origin_since_1970) lengths.emplace(*part.origin_since_1970, end_of(part));
  }
  const auto overlap = [](const auto& earlier, const auto& later) {
    return later.first - earlier.first < earlier.second;
  };
  return lengths.size() > 1 && std::ranges::adjacent_find(lengths, overlap) == lengths.end();
}

trace merge(std::vector<named_trace> parts) {
  const bool has_one_job = !repeats_a_rank(parts);
  if (has_one_job) sort_ranks(parts);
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
    const std::string origin = rank && has_one_job ? "Rank " + std::to_string(*rank) : name;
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
