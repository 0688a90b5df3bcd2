// Undoes src/timeline/format/chrome_trace.cpp.
#include <charconv>
#include <map>

#include "json.hpp"
#include "readers.hpp"

namespace cohort::timeline_data {
namespace {

std::string name_in(const json& record) {
  if (!record.contains("name_hex")) return as_string(member(record, "name"));
  const std::string& digits = as_string(member(record, "name_hex"));
  std::string bytes;
  for (std::size_t i = 0; i + 1 < digits.size(); i += 2) {
    unsigned char byte = 0;
    std::from_chars(&digits[i], &digits[i + 2], byte, 16);
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

trace read_metadata(const json& file) {
  if (!file.contains("metadata") || !has_string(member(file, "metadata"), "format", "cohort-timeline"))
    throw bad_file(foreign);
  const json& metadata = member(file, "metadata");
  if (const std::uint64_t version = number_in(metadata, "version"); version != 1)
    throw bad_file("it has format version " + std::to_string(version) + ". Use a later Cohort");

  trace read;
  read.dropped_work_groups = number_in(metadata, "dropped_work_groups");
  read.dropped_spans = number_in(metadata, "dropped_spans");
  read_place_in_job(metadata, read);
  for (const json& each : array_in(metadata, "devices"))
    read.devices.push_back(
        {name_in(each), narrow(number_in(each, "cores")), number_in(each, "clock_step_ns")});
  for (const json& each : array_in(metadata, "launches")) {
    const std::uint32_t device = below(read.devices.size(), number_in(each, "device"));
    read.launches.push_back({name_in(each), device, narrow(number_in(each, "work_group_size")), {}, {}});
  }
  for (const json& each : array_in(metadata, "span_names")) read.span_names.push_back(name_in(each));
  return read;
}

/// Holds the events until the metadata, which follows them, says what they belong to.
class event_reader {
 public:
  /// A fault waits too: the file may turn out to be another program's, or of a later version.
  void read(const json& event) {
    if (!first_fault_.empty()) return;
    try {
      add(event);
    } catch (const bad_file& fault) {
      first_fault_ = fault.what();
    }
  }

  void move_into(trace& whole) {
    if (!first_fault_.empty()) throw bad_file(first_fault_);
    for (auto& [index, records] : by_launch_) {
      for (const span& marked : records.spans) below(whole.span_names.size(), marked.name);
      launch& launched = whole.launches[below(whole.launches.size(), index)];
      launched.work_groups = std::move(records.work_groups);
      launched.spans = std::move(records.spans);
    }
  }

 private:
  void add(const json& event) {
    if (!event.is_object()) throw bad_file("it is damaged: an event is not an object");
    const bool is_span = has_string(event, "cat", "span");
    if (!is_span && !has_string(event, "cat", "work_group")) return;
    const json& record = member(event, "args");
    launch& launched = by_launch_[number_in(record, "launch")];
    const std::uint64_t group = number_in(record, "work_group");
    const std::uint32_t core = narrow(number_in(record, "core"));
    const nanoseconds start = number_in(record, "start_ns");
    if (is_span) {
      const std::uint32_t name = narrow(number_in(record, "span_name"));
      launched.spans.push_back({name, core, group, start, number_in(record, "end_ns")});
    } else {
      launched.work_groups.push_back(
          {group, core, start, number_in(record, "first_end_ns"), number_in(record, "last_end_ns")});
    }
  }

  std::map<std::uint64_t, launch> by_launch_;
  std::string first_fault_;
};

}  // namespace

trace read_chrome_trace(std::string_view text) {
  event_reader events;
  const json file =
      parse_json(text, {"traceEvents", {"cat", "args"}, [&](const json& event) { events.read(event); }});
  trace read = read_metadata(file);
  array_in(file, "traceEvents");  // Emptied by now, but it must be there.
  events.move_into(read);
  return read;
}

}  // namespace cohort::timeline_data
