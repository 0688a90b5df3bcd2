// Pieces of messages.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>
#include <sycl/exception.hpp>
#include <utility>
#include <vector>

namespace cohort::inline support {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  (out << ... << parts);
  return out.str();
}

template <class... Parts>
sycl::exception error(sycl::errc code, const Parts&... parts) {
  return {code, text(parts...)};
}

template <class Parts>
std::string joined(const Parts& parts, const char* separator) {
  std::string list;
  const char* before = "";
  for (const auto& part : parts) list.append(std::exchange(before, separator)).append(part);
  return list;
}

/// "a, b or c"
std::string alternatives(std::vector<std::string> words);

/// "8, 16, 32"
std::string comma_list(const std::vector<std::size_t>& values);

/// "0-15, 20, 22-31", from ascending numbers. A long list is cut short.
std::string number_ranges(const std::vector<std::uint32_t>& ascending);

}  // namespace cohort::inline support
