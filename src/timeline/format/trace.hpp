// What a run recorded, in the form that the timeline writers take.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cohort::timeline_data {

/// Nanoseconds since the trace began. Devices of one trace share the origin.
using nanoseconds = std::uint64_t;

struct work_group {
  std::uint64_t id;  ///< Linear id in its launch.
  std::uint32_t core;
  nanoseconds start;
  nanoseconds first_end;  ///< When its first work-item finished.
  nanoseconds last_end;   ///< When its last work-item finished.
};

/// A stretch that the kernel marked with cohort::timeline::span.
struct span {
  std::uint32_t name;  ///< Index into trace::span_names.
  std::uint32_t core;
  std::uint64_t work_group;
  nanoseconds start;
  nanoseconds end;
};

struct launch {
  std::string kernel;    ///< Any bytes at all; not always valid UTF-8.
  std::uint32_t device;  ///< Index into trace::devices.
  std::uint32_t work_group_size;
  std::vector<work_group> work_groups;
  std::vector<span> spans;
};

struct device {
  std::string name;
  std::uint32_t cores;  ///< How many could have run work. Core ids may have gaps and exceed this.
  nanoseconds clock_step;
};

struct trace {
  std::vector<device> devices;
  std::vector<launch> launches;
  std::vector<std::string> span_names;
  std::uint64_t dropped_work_groups = 0;  ///< Records lost to a full buffer.
  std::uint64_t dropped_spans = 0;
  std::optional<std::uint32_t> rank{};  ///< In a parallel job.
  std::optional<nanoseconds>
      origin_since_1970{};  ///< By the machine's clock, to align traces with each other.
};

/// Adds `shift`, modulo 2^64, to the time of every record.
inline void shift_times(trace& recorded, nanoseconds shift) {
  for (launch& each : recorded.launches) {
    for (work_group& group : each.work_groups) {
      for (nanoseconds* time : {&group.start, &group.first_end, &group.last_end}) *time += shift;
    }
    for (span& marked : each.spans) {
      for (nanoseconds* time : {&marked.start, &marked.end}) *time += shift;
    }
  }
}

}  // namespace cohort::timeline_data
