// Several processes' traces as one.
#pragma once

#include "timeline/format/trace.hpp"

namespace cohort::timeline_data {

struct named_trace {
  std::string name;  ///< Stands in for the rank, if that does not tell it from the others.
  trace recorded;
};

/// Whether a rank comes twice, or there are no ranks and no two ran at the same time.
bool are_separate_runs(const std::vector<named_trace>& parts);

/// Devices come in the order given, but one job's ranks in their own. Launches come in order of time. A trace
/// with no origin starts at zero.
trace merge(std::vector<named_trace> parts);

}  // namespace cohort::timeline_data
