#include "timeline/format/summary.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <map>
#include <set>
#include <span>
#include <utility>

namespace cohort::timeline_data {
namespace {

using launch_list = std::vector<const launch*>;
using interval = std::pair<nanoseconds, nanoseconds>;

struct core_load {
  nanoseconds busy = 0;
  nanoseconds finish = 0;
};

core_load load_of(std::vector<interval> held) {
  std::sort(held.begin(), held.end());
  core_load load;
  for (const auto& [start, end] : held) {
    if (end <= load.finish) continue;
    load.busy += end - std::max(start, load.finish);
    load.finish = end;
  }
  return load;
}

// Treats `launches` as one pool of work.
statistics measure(std::span<const launch* const> launches, std::uint64_t cores) {
  statistics result{.cores = cores};
  std::map<std::uint32_t, std::vector<interval>> held_by_core;
  nanoseconds start = std::numeric_limits<nanoseconds>::max();
  nanoseconds longest = 0;
  for (const launch* launched : launches) {
    result.work_groups += launched->work_groups.size();
    for (const work_group& group : launched->work_groups) {
      const nanoseconds end = std::max(group.start, group.last_end);
      held_by_core[group.core].emplace_back(group.start, end);
      start = std::min(start, group.start);
      longest = std::max(longest, end - group.start);
    }
  }
  if (held_by_core.empty()) return result;

  nanoseconds first_finish = std::numeric_limits<nanoseconds>::max();
  nanoseconds last_finish = 0;
  for (auto& [core, held] : held_by_core) {
    const core_load load = load_of(std::move(held));
    result.busy += load.busy;
    first_finish = std::min(first_finish, load.finish);
    last_finish = std::max(last_finish, load.finish);
  }
  result.cores_used = held_by_core.size();
  result.cores = std::max(cores, result.cores_used);
  result.start = start;
  result.duration = last_finish - start;
  result.tail = last_finish - first_finish;
  const nanoseconds balanced = (result.busy + result.cores - 1) / result.cores;
  result.balance_saving = result.duration - balanced;
  result.unsplit_saving = result.duration - std::max(balanced, longest);
  return result;
}

// Launches that overlap in time, directly or through others. Measuring them apart would count a core that
// one of them keeps busy as idle in the rest.
std::vector<launch_list> pools_of(const trace& recorded, const std::vector<statistics>& by_launch,
                                  std::size_t device_index) {
  std::vector<std::pair<interval, const launch*>> timed;
  for (std::size_t index = 0; index < by_launch.size(); ++index) {
    const statistics& alone = by_launch[index];
    if (recorded.launches[index].device != device_index || alone.work_groups == 0) continue;
    timed.emplace_back(interval{alone.start, alone.start + alone.duration}, &recorded.launches[index]);
  }
  std::sort(timed.begin(), timed.end());

  std::vector<launch_list> pools;
  nanoseconds pool_end = 0;
  for (const auto& [when, launched] : timed) {
    if (when.first >= pool_end) pools.emplace_back();
    pools.back().push_back(launched);
    pool_end = std::max(pool_end, when.second);
  }
  return pools;
}

std::uint64_t count_cores_used(const std::vector<launch_list>& pools) {
  std::set<std::uint32_t> used;
  for (const launch_list& pool : pools) {
    for (const launch* launched : pool) {
      for (const work_group& group : launched->work_groups) used.insert(group.core);
    }
  }
  return used.size();
}

statistics add_up(const std::vector<launch_list>& pools, std::uint64_t cores) {
  statistics total;
  total.cores_used = count_cores_used(pools);
  total.cores = std::max(cores, total.cores_used);
  for (const launch_list& pool : pools) {
    const statistics part = measure(pool, total.cores);
    if (total.work_groups == 0) total.start = part.start;
    total.work_groups += part.work_groups;
    total.duration += part.duration;
    total.busy += part.busy;
    total.tail += part.tail;
    total.balance_saving += part.balance_saving;
    total.unsplit_saving += part.unsplit_saving;
  }
  return total;
}

}  // namespace

double statistics::utilisation() const {
  if (duration == 0) return 0;
  return static_cast<double>(busy) / (static_cast<double>(cores) * static_cast<double>(duration));
}

summary summarise(const trace& recorded) {
  summary result;
  for (const launch& launched : recorded.launches) {
    const launch* const alone = &launched;
    result.launches.push_back(measure({&alone, 1}, recorded.devices.at(launched.device).cores));
  }
  for (std::size_t index = 0; index < recorded.devices.size(); ++index) {
    result.devices.push_back(
        add_up(pools_of(recorded, result.launches, index), recorded.devices[index].cores));
  }
  return result;
}

}  // namespace cohort::timeline_data
