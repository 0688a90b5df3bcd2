#include "api/discovery/device_filter.hpp"

#include <algorithm>
#include <stdexcept>

#include "support/text.hpp"

namespace cohort::runtime {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::vector<std::string> split(std::string_view list, char separator) {
  std::vector<std::string> parts(1);
  for (const char each : list) each == separator ? void(parts.emplace_back()) : parts.back().push_back(each);
  return parts;
}

bool is_number(std::string_view word) {
  return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Sub-devices, such as 0.1 or *.*, are valid. Cohort has none, so they match nothing.
bool is_device(const std::string& word) {
  const std::vector<std::string> levels = split(word, '.');
  const auto is_level = [](const std::string& level) { return level == "*" || is_number(level); };
  return (is_level(levels.front()) || is_among(levels.front(), {"cpu", "gpu", "fpga"})) &&
         levels.size() <= 3 && std::all_of(levels.begin() + 1, levels.end(), is_level);
}

std::string_view word_for(sycl::info::device_type type) {
  using enum sycl::info::device_type;
  return type == cpu ? "cpu" : type == gpu ? "gpu" : "fpga";
}

}  // namespace

device_filter::device_filter(std::string_view value, const std::vector<backend*>& backends,
                             const std::vector<std::string>& foreign_names) {
  std::vector<std::string> names;
  for (const backend* const each : backends) {
    for (const std::string& name : each->description.selector_names) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  const std::string example = names.front();
  names.emplace_back("*");

  std::string lower(value);
  for (char& each : lower) each = each >= 'A' && each <= 'Z' ? static_cast<char>(each - 'A' + 'a') : each;
  for (const std::string& filter : split(lower, ';')) {
    if (filter.empty()) continue;
    const bool discards = filter.starts_with('!');
    const std::vector<std::string> halves = split(filter.substr(discards ? 1 : 0), ':');
    if (halves.size() != 2) {
      throw std::invalid_argument(
          text("write BACKEND:DEVICES, such as ", example, ":0, ", example, ":0,2, *:gpu or *:cpu"));
    }
    if (std::ranges::count(names, halves[0]) + std::ranges::count(foreign_names, halves[0]) == 0)
      throw std::invalid_argument("'" + halves[0] + "' is no back end. Use " + alternatives(names));
    for (std::string device : split(halves[1], ',')) {
      if (!is_device(device))
        throw std::invalid_argument("'" + device + "' is no device. Use a number, cpu, gpu or *");
      if (is_number(device)) device.erase(0, std::min(device.find_first_not_of('0'), device.size() - 1));
      terms_.push_back({discards, halves[0], device});
    }
  }
}

bool device_filter::accepts(const backend& owner, sycl::info::device_type type,
                            std::string_view index) const {
  bool is_accepted = std::ranges::all_of(terms_, &term::discards);
  for (const term& each : terms_) {
    if ((each.backend != "*" && std::ranges::count(owner.description.selector_names, each.backend) == 0) ||
        !is_among(each.device, {"*", word_for(type), index}))
      continue;
    if (each.discards) return false;
    is_accepted = true;
  }
  return is_accepted;
}

bool device_filter::accepts(const backend& owner, sycl::info::device_type type, std::uint32_t index) const {
  return terms_.empty() || accepts(owner, type, std::to_string(index));
}

bool device_filter::may_accept(const backend& owner, std::string_view index) const {
  return std::ranges::any_of(owner.description.device_types,
                             [&](sycl::info::device_type type) { return accepts(owner, type, index); });
}

bool device_filter::may_accept(const backend& owner, std::uint32_t index) const {
  return terms_.empty() || may_accept(owner, std::to_string(index));
}

bool device_filter::may_accept_any(const backend& owner) const {
  return terms_.empty() || may_accept(owner, "an index that no term names") ||
         std::ranges::any_of(terms_, [&](const term& each) {
           return is_number(each.device) && may_accept(owner, each.device);
         });
}

}  // namespace cohort::runtime
