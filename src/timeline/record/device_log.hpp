// The records of one device: room for them in its memory, and the host's copy of those read so far.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/device.hpp"

namespace cohort::runtime {

class device_log {
 public:
  struct named_span {
    target::span_record record{};  ///< Its end is 0 if it has not been written.
    std::uint32_t name = 0;        ///< Index into `span_names`.
  };

  /// Throws errc::memory_allocation.
  device_log(device& owner, std::uint32_t capacity);

  /// Room for as many of `groups` as fit. `first` is the index of the first.
  target::timeline_slots reserve(std::size_t groups, std::uint32_t launch, std::uint32_t& first);

  /// Copies the records to the host, while kernels may still be writing. Throws if the device is lost.
  void read_all();
  /// The same, but for the work-groups that had ended at an earlier call.
  void read_recent();
  /// After read_all: the spans that have been read never look at their names again.
  void forget_addresses();

  device& runner;
  const clock_reading clock;
  std::vector<target::group_record> groups;
  std::vector<named_span> spans;
  std::vector<std::string> span_names;
  std::uint64_t dropped_spans = 0;

 private:
  void read_spans();

  const std::uint32_t capacity_;
  target::group_record* const groups_on_device_;
  target::span_log* const spans_on_device_;
  std::uint32_t groups_used_ = 0;
  std::size_t groups_ended_ = 0;
  std::map<std::pair<const char*, std::uint32_t>, std::uint32_t> name_at_;
};

}  // namespace cohort::runtime
