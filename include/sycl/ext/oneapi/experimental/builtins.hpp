#pragma once

#include <cstdio>
#include <type_traits>

#include <sycl/half.hpp>

namespace sycl::ext::oneapi::experimental {

/// The C library's printf, on every device. A GPU's output appears when the host next waits for it.
template <class... Arguments>
int printf(const char* format, Arguments... arguments) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-security"  // The caller's format is a literal.
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
  return std::printf(
      format,
      static_cast<std::conditional_t<std::is_same_v<Arguments, half>, double, Arguments>>(arguments)...);
#pragma GCC diagnostic pop
}

}  // namespace sycl::ext::oneapi::experimental
