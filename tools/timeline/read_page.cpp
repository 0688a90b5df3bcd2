// Undoes src/timeline/format/page.cpp.
#include <algorithm>
#include <vector>

#include "json.hpp"
#include "readers.hpp"

namespace cohort::timeline_data {
namespace {

class number_reader {
 public:
  explicit number_reader(std::string_view text) : rest_(text) {}

  std::uint64_t next() {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    rest_.remove_prefix(std::min(rest_.find_first_not_of(white_space), rest_.size()));  // From a formatter.
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 5) {
      const std::size_t digit = digits.find(rest_.front());
      if (digit == std::string_view::npos) break;
      rest_.remove_prefix(1);
      number |= std::uint64_t{digit % 32} << shift;
      if (digit < 32) return number;
    }
    throw bad_file("it is damaged: its numbers cannot be read");
  }

  /// Of the statistics, only the core count cannot be worked out again.
  std::uint32_t cores_in_statistics() {
    std::uint64_t figures[9];
    for (std::uint64_t& figure : figures) figure = next();
    return narrow(figures[1]);
  }

 private:
  std::string_view rest_;
};

std::string_view script_after(std::string_view page, std::string_view opening) {
  const std::size_t start = page.find(opening);
  const std::size_t end = page.find("</script>", start);
  if (end == std::string_view::npos) throw bad_file(truncated);
  return page.substr(0, end).substr(start + opening.size());
}

void read_track(number_reader& numbers, trace& into) {
  numbers.next();  // The device, which each launch has too.
  const std::uint32_t core = narrow(numbers.next());
  numbers.next();  // The slot.
  const bool holds_spans = numbers.next() > 0;
  nanoseconds end = 0;
  for (std::uint64_t left = numbers.next(); left > 0; --left) {
    const nanoseconds start = end + numbers.next();
    end = start + numbers.next();
    launch& launched = into.launches[below(into.launches.size(), numbers.next())];
    const std::uint64_t group = numbers.next();
    if (holds_spans) {
      launched.spans.push_back({below(into.span_names.size(), numbers.next()), core, group, start, end});
    } else {
      launched.work_groups.push_back({group, core, start, end - numbers.next(), end});
    }
  }
}

}  // namespace

trace read_page(std::string_view text) {
  // People retitle a page, and a page that was cut short may have only its title.
  constexpr std::string_view names = R"(<script id="names" type="application/json">)";
  const auto lacks = [&](std::string_view part) { return text.find(part) == std::string_view::npos; };
  if (lacks(names) && lacks("<title>Cohort timeline</title>")) throw bad_file(foreign);
  trace read;
  const json named = parse_json(script_after(text, names));
  for (const json& each : array_in(named, "devices")) read.devices.push_back({as_string(each), 0, 0});
  for (const json& each : array_in(named, "spans")) read.span_names.push_back(as_string(each));
  const json::array_t& kernels = array_in(named, "kernels");
  read_place_in_job(named, read);

  number_reader numbers(script_after(text, R"(<script id="numbers" type="text/plain">)"));
  if (lacks("</html>")) throw bad_file(truncated);
  read.dropped_work_groups = numbers.next();
  read.dropped_spans = numbers.next();
  for (device& each : read.devices) {
    each.clock_step = numbers.next();
    each.cores = numbers.cores_in_statistics();
  }
  for (std::uint64_t left = numbers.next(); left > 0; --left) {
    launch& each = read.launches.emplace_back();
    each.kernel = as_string(kernels[below(kernels.size(), numbers.next())]);
    each.device = below(read.devices.size(), numbers.next());
    each.work_group_size = narrow(numbers.next());
    numbers.cores_in_statistics();
  }
  for (std::uint64_t left = numbers.next(); left > 0; --left) read_track(numbers, read);
  return read;
}

}  // namespace cohort::timeline_data
