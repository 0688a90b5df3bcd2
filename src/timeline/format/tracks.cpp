#include "timeline/format/tracks.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace cohort::timeline_data {
namespace {

using slice_list = std::vector<slice>;

template <typename T>
using min_heap = std::priority_queue<T, std::vector<T>, std::greater<>>;

struct core_records {
  slice_list work_groups;
  slice_list spans;
};

using device_and_core = std::pair<std::uint32_t, std::uint32_t>;

std::map<device_and_core, core_records> records_by_core(const trace& recorded) {
  std::map<device_and_core, core_records> cores;
  for (std::size_t launch_index = 0; launch_index < recorded.launches.size(); ++launch_index) {
    const launch& launched = recorded.launches[launch_index];
    if (launched.device >= recorded.devices.size()) {
      throw std::out_of_range("a launch names a device that the trace lacks");
    }
    for (std::size_t index = 0; index < launched.work_groups.size(); ++index) {
      const work_group& group = launched.work_groups[index];
      cores[{launched.device, group.core}].work_groups.push_back(
          {group.start, std::max(group.start, group.last_end), launch_index, index});
    }
    for (std::size_t index = 0; index < launched.spans.size(); ++index) {
      const span& marked = launched.spans[index];
      if (marked.name >= recorded.span_names.size()) {
        throw std::out_of_range("a span has a name that the trace lacks");
      }
      cores[{launched.device, marked.core}].spans.push_back(
          {marked.start, std::max(marked.start, marked.end), launch_index, index});
    }
  }
  return cores;
}

// Among slices that start together, empty ones go first, since they leave their layer free, and then the
// longest, so that a span lies above those it contains.
bool placed_before(const slice& a, const slice& b) {
  return std::tuple(a.start, a.end > a.start, b.end) < std::tuple(b.start, b.end > b.start, a.end);
}

// Puts each slice in the lowest layer that is free when it starts.
std::vector<slice_list> pack_layers(slice_list slices) {
  std::sort(slices.begin(), slices.end(), placed_before);
  std::vector<slice_list> layers;
  min_heap<std::size_t> free_layers;
  min_heap<std::pair<nanoseconds, std::size_t>> taken_until;
  for (const slice& next : slices) {
    for (; !taken_until.empty() && taken_until.top().first <= next.start; taken_until.pop()) {
      free_layers.push(taken_until.top().second);
    }
    if (free_layers.empty()) {
      free_layers.push(layers.size());
      layers.emplace_back();
    }
    layers[free_layers.top()].push_back(next);
    taken_until.emplace(next.end, free_layers.top());
    free_layers.pop();
  }
  return layers;
}

// The result has one more entry than `slots`, for the spans that belong to none of them.
std::vector<slice_list> spans_by_slot(const trace& recorded, const std::vector<slice_list>& slots,
                                      const slice_list& spans) {
  std::vector<slice_list> result(slots.size() + 1);
  if (spans.empty()) return result;

  std::map<std::pair<std::size_t, std::uint64_t>, std::size_t> slot_of_group;
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    for (const slice& group : slots[slot]) {
      slot_of_group[{group.launch, recorded.launches[group.launch].work_groups[group.index].id}] = slot;
    }
  }
  for (const slice& marked : spans) {
    const auto owner =
        slot_of_group.find({marked.launch, recorded.launches[marked.launch].spans[marked.index].work_group});
    result[owner == slot_of_group.end() ? slots.size() : owner->second].push_back(marked);
  }
  return result;
}

}  // namespace

std::vector<track> pack_tracks(const trace& recorded) {
  std::vector<track> tracks;
  for (auto& [where, records] : records_by_core(recorded)) {
    const auto [device_index, core] = where;
    std::vector<slice_list> slots = pack_layers(std::move(records.work_groups));
    std::vector<slice_list> spans = spans_by_slot(recorded, slots, records.spans);
    for (std::size_t slot = 0; slot < spans.size(); ++slot) {
      if (slot < slots.size()) tracks.push_back({device_index, core, slot, 0, std::move(slots[slot])});
      std::size_t depth = 0;
      for (slice_list& layer : pack_layers(std::move(spans[slot]))) {
        tracks.push_back({device_index, core, slot, ++depth, std::move(layer)});
      }
    }
  }
  return tracks;
}

}  // namespace cohort::timeline_data
