// The words of a command line, and what to say when they are wrong.
#pragma once

#include <algorithm>
#include <cstdio>
#include <initializer_list>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cohort::driver {

using arguments = std::vector<std::string>;
using names = std::initializer_list<std::string_view>;

/// What the user can mend. It is printed as it is.
struct usage_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void warn(const std::string& message) {
  std::fprintf(stderr, "cohort++: warning: %s\n", message.c_str());
}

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

/// Of the option at `all[place]`: the next word, or else what follows its "=".
inline std::string value_of(const arguments& all, std::size_t place, bool is_next_word) {
  const std::string& flag = all[place];
  if (!is_next_word) return flag.find('=') == std::string::npos ? "" : flag.substr(flag.find('=') + 1);
  if (place + 1 == all.size()) throw usage_error(flag + " needs a value after it");
  return all[place + 1];
}

inline std::string join(const arguments& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) text.append(&item == items.data() ? "" : separator).append(item);
  return text;
}

/// As in -Xclang FIRST -Xclang SECOND.
inline arguments each_after(const char* flag, const arguments& words) {
  arguments flags;
  for (const std::string& word : words) flags.insert(flags.end(), {flag, word});
  return flags;
}

inline void append(arguments& list, const arguments& more) {
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace cohort::driver
