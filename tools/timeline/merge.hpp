// Several processes' traces as one.
#pragma once

#include "timeline/format/trace.hpp"

namespace cohort::timeline_data {

struct named_trace {
  std::string name;  ///< Stands in for the rank, if the trace has none.
  trace recorded;
};

/// Devices come in order of rank and then name, and launches in order of time. A trace with no origin starts
/// at zero.
trace merge(std::vector<named_trace> parts);

}  // namespace cohort::timeline_data
