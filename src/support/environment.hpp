// Reading environment variables.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "support/text.hpp"

namespace cohort::inline support {

/// An empty variable counts as unset.
inline std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// Throws errc::invalid, with the variable's value.
template <class... Remedy>
[[noreturn]] void reject_variable(const char* name, const Remedy&... remedy) {
  throw error(sycl::errc::invalid, name, '=', variable(name), " is not valid: ", remedy...);
}

template <class Number = std::uint32_t>
std::optional<Number> parse_number(std::string_view digits) {
  Number number = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), number);
  if (failure != std::errc{} || end != digits.end()) return std::nullopt;
  return number;
}

}  // namespace cohort::inline support
