#include <algorithm>
#include <charconv>
#include <utility>
#include <vector>

#include "readers.hpp"

namespace cohort::timeline_data {
namespace {

/// An object's members, still as text.
class fields {
 public:
  explicit fields(std::string_view object) {
    json_reader json(object);
    json.object([&](const std::string& key) { values_.emplace_back(key, json.skip()); });
    json.expect_end();
  }

  /// Empty if there is no such member.
  std::string_view find(std::string_view key) const {
    const auto found = std::ranges::find(values_, key, &member::first);
    return found == values_.end() ? "" : found->second;
  }
  std::string_view at(std::string_view key) const {
    if (find(key).empty()) throw bad_file("it is damaged: a record lacks \"" + std::string(key) + '"');
    return find(key);
  }
  std::uint64_t number(std::string_view key) const {
    json_reader json(at(key));
    const std::uint64_t value = json.whole_number();
    json.expect_end();
    return value;
  }

  template <class Read>
  void for_each(std::string_view key, const Read& read) const {
    json_reader json(at(key));
    json.array([&] { read(fields(json.skip())); });
  }

  std::string name() const {
    if (find("name_hex").empty()) return json_reader(at("name")).string();
    const std::string digits = json_reader(at("name_hex")).string();
    std::string bytes;
    for (std::size_t i = 0; i + 1 < digits.size(); i += 2) {
      unsigned char byte = 0;
      std::from_chars(&digits[i], &digits[i + 2], byte, 16);
      bytes += static_cast<char>(byte);
    }
    return bytes;
  }

 private:
  using member = std::pair<std::string, std::string_view>;
  std::vector<member> values_;
};

trace read_metadata(std::string_view text) {
  if (!text.starts_with('{')) throw bad_file(foreign);
  const fields metadata(text);
  if (metadata.find("format") != R"("cohort-timeline")") throw bad_file(foreign);
  if (const std::uint64_t version = metadata.number("version"); version != 1)
    throw bad_file("it has format version " + std::to_string(version) + ". Use a later Cohort");

  trace read;
  read.dropped_work_groups = metadata.number("dropped_work_groups");
  read.dropped_spans = metadata.number("dropped_spans");
  json_reader json(text);
  json.object([&](const std::string& key) { read_place_in_job(json, key, read); });
  metadata.for_each("devices", [&](const fields& each) {
    read.devices.push_back({each.name(), narrow(each.number("cores")), each.number("clock_step_ns")});
  });
  metadata.for_each("launches", [&](const fields& each) {
    const std::uint32_t device = below(read.devices.size(), each.number("device"));
    read.launches.push_back({each.name(), device, narrow(each.number("work_group_size")), {}, {}});
  });
  metadata.for_each("span_names", [&](const fields& each) { read.span_names.push_back(each.name()); });
  return read;
}

void read_event(const fields& event, trace& into) {
  const bool is_span = event.find("cat") == R"("span")";
  if (!is_span && event.find("cat") != R"("work_group")") return;
  const fields record(event.at("args"));
  launch& launched = into.launches[below(into.launches.size(), record.number("launch"))];
  const std::uint64_t group = record.number("work_group");
  const std::uint32_t core = narrow(record.number("core"));
  const nanoseconds start = record.number("start_ns");
  if (is_span) {
    const std::uint32_t name = below(into.span_names.size(), record.number("span_name"));
    launched.spans.push_back({name, core, group, start, record.number("end_ns")});
  } else {
    launched.work_groups.push_back(
        {group, core, start, record.number("first_end_ns"), record.number("last_end_ns")});
  }
}

}  // namespace

trace read_chrome_trace(std::string_view text) {
  const fields file(text);
  trace read = read_metadata(file.find("metadata"));
  file.for_each("traceEvents", [&](const fields& event) { read_event(event, read); });
  return read;
}

}  // namespace cohort::timeline_data
