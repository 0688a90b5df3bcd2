#include "support/text.hpp"

namespace cohort::inline support {

std::string alternatives(std::vector<std::string> words) {
  if (words.size() < 2) return joined(words, "");
  const std::string last = std::move(words.back());
  words.pop_back();
  return joined(words, ", ") + " or " + last;
}

std::string comma_list(const std::vector<std::size_t>& values) {
  std::string list;
  for (const std::size_t value : values) list += text(list.empty() ? "" : ", ", value);
  return list;
}

std::string number_ranges(const std::vector<std::uint32_t>& ascending) {
  constexpr int most_ranges = 16;
  std::string list;
  int ranges = 0;
  for (std::size_t first = 0; first < ascending.size();) {
    if (ranges++ == most_ranges) return text(list, " and ", ascending.size() - first, " more");
    std::size_t last = first;
    while (last + 1 < ascending.size() && ascending[last + 1] == ascending[last] + 1) ++last;
    list += text(list.empty() ? "" : ", ", ascending[first]);
    if (last != first) list += text('-', ascending[last]);
    first = last + 1;
  }
  return list;
}

}  // namespace cohort::inline support
