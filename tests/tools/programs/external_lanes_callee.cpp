// Functions that external_lanes_caller.cpp calls, each of which may get a vector form.
#include <cstdint>
#include <sycl/sycl.hpp>

SYCL_EXTERNAL double mixed(std::int8_t small, bool negates, float real, std::uint64_t large) {
  const double sum = small + double{real} + static_cast<double>(large % 1024);
  return negates ? -sum : sum;
}

SYCL_EXTERNAL bool has_long_orbit(std::uint32_t start) {
  int steps = 0;
  for (std::uint32_t n = start + 1; n != 1; ++steps) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  return steps > 20;
}

SYCL_EXTERNAL void count_bits_into(std::uint32_t value, int* count) {
  int sum = 0;
  for (std::uint32_t bits = value * 2654435761U; bits != 0; bits >>= 1) sum += static_cast<int>(bits & 1);
  *count += sum + 1;
}
