// How well a trace's launches used their cores. docs/timeline-format.md defines each figure.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "timeline/format/trace.hpp"

namespace cohort::timeline_data {

/// A core is busy while it holds at least one work-group, however many.
struct statistics {
  std::uint64_t work_groups = 0;
  std::uint64_t cores = 0;  ///< The device's count, or `cores_used` if that is more.
  std::uint64_t cores_used = 0;
  nanoseconds start = 0;
  nanoseconds duration = 0;        ///< From the first start to the last end, less the time between launches.
  nanoseconds busy = 0;            ///< Summed over cores.
  nanoseconds tail = 0;            ///< From when the first of the cores used ran out of work, to the end.
  nanoseconds balance_saving = 0;  ///< Were the busy time spread evenly over all cores.
  nanoseconds unsplit_saving = 0;  ///< The same, but finishing no sooner than the longest work-group.

  /// Between 0 and 1, and 0 when no time passed.
  double utilisation() const;
};

struct summary {
  std::vector<statistics> launches;  ///< Parallel to trace::launches; each launch taken by itself.
  std::vector<statistics> devices;   ///< Parallel to trace::devices; launches that overlap count as one.
};

summary summarise(const trace& recorded);

/// A few sentences for a terminal, each ending in a newline.
std::string describe(const trace& recorded);

}  // namespace cohort::timeline_data
