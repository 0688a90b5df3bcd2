// float4, uint2 and the other short names of vec types.
#pragma once

#include <cstdint>

#include <sycl/detail/vector_traits.hpp>
#include <sycl/half.hpp>

namespace sycl {

using byte [[deprecated("use std::byte")]] = std::uint8_t;

#define COHORT_VEC_ALIASES(name, type) \
  using name##2 = vec<type, 2>;        \
  using name##3 = vec<type, 3>;        \
  using name##4 = vec<type, 4>;        \
  using name##8 = vec<type, 8>;        \
  using name##16 = vec<type, 16>;

COHORT_VEC_ALIASES(char, std::int8_t)
COHORT_VEC_ALIASES(uchar, std::uint8_t)
COHORT_VEC_ALIASES(short, std::int16_t)
COHORT_VEC_ALIASES(ushort, std::uint16_t)
COHORT_VEC_ALIASES(int, std::int32_t)
COHORT_VEC_ALIASES(uint, std::uint32_t)
COHORT_VEC_ALIASES(long, std::int64_t)
COHORT_VEC_ALIASES(ulong, std::uint64_t)
COHORT_VEC_ALIASES(half, half)
COHORT_VEC_ALIASES(float, float)
COHORT_VEC_ALIASES(double, double)

#undef COHORT_VEC_ALIASES

}  // namespace sycl
