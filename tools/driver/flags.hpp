// Small questions about the words of a command line.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <sstream>
#include <string_view>

#include "command_line.hpp"

namespace cohort::driver {

using names = std::initializer_list<std::string_view>;

inline bool is_one_of(std::string_view argument, names candidates) {
  return std::ranges::find(candidates, argument) != candidates.end();
}

inline bool starts_with_one_of(std::string_view argument, names prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return argument.starts_with(prefix); });
}

inline arguments split(const std::string& text, char separator) {
  arguments items;
  std::istringstream rest(text);
  for (std::string item; std::getline(rest, item, separator);) items.push_back(item);
  return items;
}

inline void append(arguments& list, const arguments& more) {
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace cohort::driver
