// From either of the files that a trace can become back to the trace.
#pragma once

#include "json_reader.hpp"
#include "timeline/format/trace.hpp"

namespace cohort::timeline_data {

// Both throw bad_file. What they return has no index out of range.

trace read_chrome_trace(std::string_view text);
trace read_page(std::string_view text);

inline constexpr const char* white_space = " \t\r\n";
inline constexpr const char* foreign = "it is not a Cohort timeline";

/// `value`, which must be below `limit`.
inline std::uint32_t below(std::uint64_t limit, std::uint64_t value) {
  if (value >= limit)
    throw bad_file("it is damaged: the number " + std::to_string(value) + " is out of range");
  return static_cast<std::uint32_t>(value);
}
inline std::uint32_t narrow(std::uint64_t value) { return below(std::uint64_t{1} << 32, value); }

/// Reads the value if `key` is one of those that place a trace in its job, and skips it if not.
inline void read_place_in_job(json_reader& json, const std::string& key, trace& into) {
  if (key == "rank") {
    into.rank = narrow(json.whole_number());
  } else if (key == "origin_unix_ns") {
    into.origin_since_1970 = json.whole_number();
  } else {
    json.skip();
  }
}

}  // namespace cohort::timeline_data
