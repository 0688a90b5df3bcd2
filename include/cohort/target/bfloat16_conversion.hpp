// A bfloat16 is the upper half of a float. These round to nearest even.
#pragma once

#include <cstdint>

#include <cohort/target/conversions.hpp>

namespace cohort::target {

template <class Native = native_conversions>
COHORT_ANYWHERE constexpr std::uint16_t to_bfloat16_bits(float value) {
  if constexpr (requires { Native::to_bfloat16_bits(value); }) {
    if (!__builtin_is_constant_evaluated()) return Native::to_bfloat16_bits(value);
  }
  const auto bits = __builtin_bit_cast(std::uint32_t, value);
  const bool is_nan = (bits & 0x7fffffffU) > 0x7f800000U;
  const std::uint32_t kept_is_odd = (bits >> 16) & 1U;
  return static_cast<std::uint16_t>((is_nan ? bits | 0x400000U : bits + 0x7fffU + kept_is_odd) >> 16);
}

COHORT_ANYWHERE constexpr float from_bfloat16_bits(std::uint16_t bits) {
  return __builtin_bit_cast(float, std::uint32_t{bits} << 16);
}

/// a * b + c, rounded once.
template <class Native = native_conversions>
COHORT_IN_KERNEL std::uint16_t fma_of_bfloat16_bits(std::uint16_t a, std::uint16_t b, std::uint16_t c) {
  if constexpr (requires { Native::fma_of_bfloat16_bits(a, b, c); })
    return Native::fma_of_bfloat16_bits(a, b, c);
  const double product = double{from_bfloat16_bits(a)} * double{from_bfloat16_bits(b)};  // Exact.
  const double addend = from_bfloat16_bits(c);
  const double sum = product + addend;
  const double of_addend = sum - product;
  const double lost = (product - (sum - of_addend)) + (addend - of_addend);
  // An inexact float is made odd, so that it cannot pass for a tie.
  const auto nearest = static_cast<float>(sum);
  const double rest = (sum - double{nearest}) + lost;
  auto bits = __builtin_bit_cast(std::uint32_t, nearest);
  if (bits % 2 == 0 && (rest < 0 || rest > 0)) bits = (rest < 0) == (sum < 0) ? bits + 1 : bits - 1;
  return to_bfloat16_bits(__builtin_bit_cast(float, bits));
}

}  // namespace cohort::target
