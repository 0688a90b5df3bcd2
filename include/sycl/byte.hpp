#pragma once

#include <cstdint>

namespace sycl {

/// SYCL 1.2.1's. SYCL 2020 uses std::byte.
using byte = std::uint8_t;

}  // namespace sycl
