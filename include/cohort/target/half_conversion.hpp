// Conversions to and from the bits of an IEEE 754 binary16 number, rounding to nearest even.
#pragma once

#include <cstdint>
#include <type_traits>

#include <cohort/target/conversions.hpp>

namespace cohort::target {

template <class RealT>
COHORT_ANYWHERE constexpr std::uint16_t portable_to_half_bits(RealT value) {
  using word = std::conditional_t<sizeof(RealT) == 4, std::uint32_t, std::uint64_t>;
  constexpr int width = sizeof(RealT) * 8;
  constexpr int fraction_bits = sizeof(RealT) == 4 ? 23 : 52;
  constexpr int bias = sizeof(RealT) == 4 ? 127 : 1023;
  constexpr word leading_one = word{1} << fraction_bits;

  const word bits = __builtin_bit_cast(word, value);
  const word sign = (bits >> (width - 16)) & 0x8000U;
  const word fraction = bits & (leading_one - 1);
  const int exponent = static_cast<int>((bits << 1) >> (fraction_bits + 1)) - bias;

  if (exponent > bias && fraction != 0) {
    return static_cast<std::uint16_t>(sign | 0x7e00U | (fraction >> (fraction_bits - 10)));
  }
  if (exponent > 15) return static_cast<std::uint16_t>(sign | 0x7c00U);
  if (exponent < -25) return static_cast<std::uint16_t>(sign);

  const bool subnormal = exponent < -14;
  const int dropped = fraction_bits - 10 + (subnormal ? -14 - exponent : 0);
  const word significand = leading_one | fraction;
  const word kept_is_odd = (significand >> dropped) & 1U;
  const word rounded = (significand + (word{1} << (dropped - 1)) - 1 + kept_is_odd) >> dropped;
  // Adding lets the leading one, and any carry out of the rounding, raise the exponent.
  const word exponent_field = subnormal ? 0 : static_cast<word>(exponent + 14) << 10;
  return static_cast<std::uint16_t>(sign | (exponent_field + rounded));
}

COHORT_ANYWHERE constexpr float portable_from_half_bits(std::uint16_t bits) {
  const std::uint32_t sign = (bits & 0x8000U) << 16;
  const std::uint32_t magnitude = bits & 0x7fffU;
  if (magnitude < 0x400U) {
    const float subnormal = static_cast<float>(magnitude) * 0x1p-24F;
    return sign != 0 ? -subnormal : subnormal;
  }
  const std::uint32_t rebias = magnitude >= 0x7c00U ? 255 - 31 : 127 - 15;
  return __builtin_bit_cast(float, sign | ((magnitude << 13) + (rebias << 23)));
}

template <class Native>
COHORT_ANYWHERE bool has_half_here() {
  if constexpr (requires { Native::has_half_here(); }) {
    return Native::has_half_here();
  } else {
    return true;
  }
}

// RealT is float or double.
template <class RealT, class Native = native_conversions>
COHORT_ANYWHERE constexpr std::uint16_t to_half_bits(RealT value) {
  if constexpr (requires { Native::to_half_bits(value); }) {
    if (!__builtin_is_constant_evaluated() && has_half_here<Native>()) return Native::to_half_bits(value);
  }
  return portable_to_half_bits(value);
}

template <class Native = native_conversions>
COHORT_ANYWHERE constexpr float from_half_bits(std::uint16_t bits) {
  if constexpr (requires { Native::from_half_bits(bits); }) {
    if (!__builtin_is_constant_evaluated() && has_half_here<Native>()) return Native::from_half_bits(bits);
  }
  return portable_from_half_bits(bits);
}

}  // namespace cohort::target
