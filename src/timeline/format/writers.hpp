// The two files that a trace can become. docs/timeline-format.md describes both.
#pragma once

#include <iosfwd>

#include "timeline/format/trace.hpp"

namespace cohort::timeline_data {

// Both writers throw std::out_of_range for a device or span name that the trace lacks, ignore the stream's
// locale, and leave a failure to write in the stream's state.

/// Writes Chrome trace JSON, from which the whole trace can be read back.
void write_chrome_trace(const trace& recorded, std::ostream& out);

/// Writes one HTML page that needs no other file.
void write_page(const trace& recorded, std::ostream& out);

/// The JSON members, each after a comma, that both files have for a merge.
inline std::string place_in_job(const trace& recorded) {
  std::string members;
  if (recorded.rank) members += R"(,"rank":)" + std::to_string(*recorded.rank);
  if (recorded.origin_since_1970)
    members += R"(,"origin_unix_ns":)" + std::to_string(*recorded.origin_since_1970);
  return members;
}

}  // namespace cohort::timeline_data
