// Arranges a trace's records on tracks, on each of which nothing overlaps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "timeline/format/trace.hpp"

namespace cohort::timeline_data {

/// A work-group or a span. One that ends before it starts, as clock skew allows, has no length here.
struct slice {
  nanoseconds start;
  nanoseconds end;
  std::size_t launch;
  std::size_t index;  ///< Into that launch's work-groups or spans.
};

struct track {
  std::uint32_t device;
  std::uint32_t core;
  std::size_t slot;           ///< Separates the work-groups that a core holds at once.
  std::size_t depth;          ///< 0 for the slot's work-groups; from 1, their spans, outermost first.
  std::vector<slice> slices;  ///< In order of time.

  bool holds_spans() const { return depth > 0; }
};

/// Uses as few slots as possible, and orders tracks by device, core, slot and depth. Spans whose work-group
/// has no record on their core share one further slot.
std::vector<track> pack_tracks(const trace& recorded);

}  // namespace cohort::timeline_data
