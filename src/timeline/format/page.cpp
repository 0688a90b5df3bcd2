// Fills the page's template with a trace: names as JSON, and numbers as base64. page/decode.js reads both.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "timeline/format/names.hpp"
#include "timeline/format/page_template.hpp"
#include "timeline/format/summary.hpp"
#include "timeline/format/text_output.hpp"
#include "timeline/format/tracks.hpp"
#include "timeline/format/writers.hpp"

namespace cohort::timeline_data {
namespace {

// Each base64 digit carries five bits of a number, lowest first, and a sixth that says whether more follow.
// The page so reads numbers straight from the text, with no pass to decode it into bytes.
class number_writer {
 public:
  explicit number_writer(text_output& out) : out_(out) {}

  template <typename... Numbers>
  void put(Numbers... numbers) {
    (put_one(numbers), ...);
  }

 private:
  void put_one(std::uint64_t number) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (; number >= 32; number /= 32) out_ << digits.substr(32 + number % 32, 1);
    out_ << digits.substr(number, 1);
  }

  text_output& out_;
};

struct kernel_table {
  std::vector<std::string_view> names;
  std::vector<std::size_t> index_by_launch;
};

kernel_table distinct_kernels(const trace& recorded) {
  kernel_table table;
  std::unordered_map<std::string_view, std::size_t> index_by_name;
  for (const launch& launched : recorded.launches) {
    const auto [entry, is_new] = index_by_name.try_emplace(launched.kernel, table.names.size());
    if (is_new) table.names.emplace_back(launched.kernel);
    table.index_by_launch.push_back(entry->second);
  }
  return table;
}

void write_name_list(text_output& out, std::string_view key, const std::vector<std::string_view>& names) {
  std::string_view separator;
  out << key << "[";
  for (const std::string_view name : names) out << std::exchange(separator, ",") << json_string(name);
  out << "]";
}

void write_names(text_output& out, const trace& recorded, const kernel_table& kernels) {
  std::vector<std::string_view> devices;
  devices.reserve(recorded.devices.size());
  for (const device& used : recorded.devices) devices.emplace_back(used.name);
  write_name_list(out, R"({"devices":)", devices);
  write_name_list(out, R"(,"kernels":)", kernels.names);
  write_name_list(out, R"(,"spans":)", {recorded.span_names.begin(), recorded.span_names.end()});
  out << place_in_job(recorded) << "}";
}

void write_statistics(number_writer& numbers, const statistics& measured) {
  const auto utilisation_per_mille = static_cast<std::uint64_t>(std::lround(1000 * measured.utilisation()));
  numbers.put(measured.work_groups, measured.cores, measured.cores_used, measured.start, measured.duration,
              utilisation_per_mille, measured.tail, measured.balance_saving, measured.unsplit_saving);
}

void write_track(number_writer& numbers, const trace& recorded, const track& packed) {
  numbers.put(packed.device, packed.core, packed.slot, packed.depth, packed.slices.size());
  nanoseconds previous_end = 0;
  for (const slice& placed : packed.slices) {
    numbers.put(placed.start - previous_end, placed.end - placed.start, placed.launch);
    previous_end = placed.end;
    const launch& launched = recorded.launches[placed.launch];
    if (packed.holds_spans()) {
      const span& marked = launched.spans[placed.index];
      numbers.put(marked.work_group, marked.name);
    } else {
      const work_group& group = launched.work_groups[placed.index];
      numbers.put(group.id, placed.end - std::clamp(group.first_end, placed.start, placed.end));
    }
  }
}

void write_numbers(text_output& out, const trace& recorded, const kernel_table& kernels,
                   const std::vector<track>& tracks) {
  const summary measured = summarise(recorded);
  number_writer numbers(out);
  numbers.put(recorded.dropped_work_groups, recorded.dropped_spans);
  for (std::size_t index = 0; index < recorded.devices.size(); ++index) {
    numbers.put(recorded.devices[index].clock_step);
    write_statistics(numbers, measured.devices[index]);
  }
  numbers.put(recorded.launches.size());
  for (std::size_t index = 0; index < recorded.launches.size(); ++index) {
    const launch& launched = recorded.launches[index];
    numbers.put(kernels.index_by_launch[index], launched.device, launched.work_group_size);
    write_statistics(numbers, measured.launches[index]);
  }
  numbers.put(tracks.size());
  for (const track& packed : tracks) write_track(numbers, recorded, packed);
}

}  // namespace

void write_page(const trace& recorded, std::ostream& out) {
  constexpr std::string_view marker = "<!-- trace -->";
  const std::size_t marker_position = page_template.find(marker);
  const std::vector<track> tracks = pack_tracks(recorded);
  const kernel_table kernels = distinct_kernels(recorded);

  text_output html(out);
  html << page_template.substr(0, marker_position) << R"(<script id="names" type="application/json">)";
  write_names(html, recorded, kernels);
  html << "</script>\n" << R"(<script id="numbers" type="text/plain">)";
  write_numbers(html, recorded, kernels, tracks);
  html << "</script>" << page_template.substr(marker_position + marker.size());
  html.flush();
}

}  // namespace cohort::timeline_data
