// Exponentials and logarithms of a float, with no call, branch or table: a loop around them vectorises.
// The polynomials are minimax fits of the relative error.
#pragma once

#include <cstdint>

#include <cohort/target/common/qualifiers.hpp>

// The order of the additions is what keeps the low bits. This holds it under clang, and `settled` under g++.
#ifdef __clang__
#define COHORT_KEEP_ORDER _Pragma("clang fp reassociate(off)")
#else
#define COHORT_KEEP_ORDER
#endif

namespace cohort::target::math {
namespace exp_log {

inline constexpr int fraction_bits = 23;
inline constexpr std::int32_t fraction_mask = 0x007fffff;
inline constexpr std::int32_t magnitude_mask = 0x7fffffff;
inline constexpr std::int32_t infinity_bits = 0x7f800000;
inline constexpr std::int32_t nan_bits = 0x7fc00000;
inline constexpr std::int32_t one_bits = 0x3f800000;

// ln 2 and log10(2) in two parts. The first is short, so its product with any exponent is exact.
inline constexpr float ln_2_head = 0x1.62e4p-1F;
inline constexpr float ln_2_tail = 0x1.7f7d1cp-20F;
inline constexpr float log10_2_head = 0x1.344p-2F;
inline constexpr float log10_2_tail = 0x1.3509f8p-18F;

COHORT_PRIMITIVE std::int32_t bits_of(float x) { return __builtin_bit_cast(std::int32_t, x); }
COHORT_PRIMITIVE float from_bits(std::int32_t bits) { return __builtin_bit_cast(float, bits); }

/// `x`, which the compiler may not regroup with the sum that it goes into.
COHORT_PRIMITIVE float settled(float x) {
#if defined(__ASSOCIATIVE_MATH__) && !defined(__clang__)
  // This changes only one NaN into another. __builtin_assoc_barrier is lost in g++'s vector loops.
  return from_bits(bits_of(x) < magnitude_mask - 1 ? bits_of(x) : magnitude_mask - 1);
#else
  return x;
#endif
}

/// `x` within plus and minus `limit`, or NaN.
COHORT_PRIMITIVE float clamped(float x, float limit) {
#ifdef __clang__
  const float raised = x < -limit ? -limit : x;
  return raised > limit ? limit : raised;
#else
  // Given a constant, g++ would work out the whole function for it, behind a branch that it cannot vectorise.
  const float end = __builtin_copysignf(limit, x);
  return __builtin_fabsf(x) > limit ? end : x;
#endif
}

/// An integer n, and two floats whose product is 2^n even where that is no float.
struct power_of_two {
  float n;
  float first_factor;
  float second_factor;
};

COHORT_PRIMITIVE power_of_two nearest_power(float exponent) {
  COHORT_KEEP_ORDER
  // Adding this rounds to an integer, and leaves that in the low bits with the bias of both factors.
  constexpr float shifter = 0x1.8p23F + 2 * 127;
  const float shifted = settled(exponent + shifter);
  const std::int32_t half = bits_of(shifted) >> 1;
  return {settled(shifted - shifter), from_bits(half << fraction_bits),
          from_bits((bits_of(shifted) - half) << fraction_bits)};
}

/// (1 + excess) * 2^n. The last product overflows, or rounds to a subnormal, as the true result would.
COHORT_PRIMITIVE float scaled(float excess, power_of_two power) {
  COHORT_KEEP_ORDER
  return settled(power.first_factor + power.first_factor * settled(excess)) * power.second_factor;
}

/// x = 2^power * (1 + excess), with 1 + excess between the roots of 1/2 and 2.
struct log_parts {
  float power;
  float excess;
  float shortfall;  ///< excess - ln(1 + excess)
  float special;    ///< The logarithm if that is not finite, and otherwise 0.
};

COHORT_PRIMITIVE log_parts split_for_log(float x) {
  COHORT_KEEP_ORDER
  constexpr std::int32_t root_half_bits = 0x3f3504f3;
  const std::int32_t bits = bits_of(x);
  // A subnormal times 2^126, found without arithmetic on it, which would be slow or flush it to zero.
  const float enlarged = from_bits((bits & fraction_mask) | one_bits) - 1;
  // A mask, since g++ would make a branch of this choice, which it could not vectorise.
  const std::int32_t is_tiny = -static_cast<std::int32_t>(static_cast<std::uint32_t>(bits) <= fraction_mask);
  const std::int32_t normalised =
      (is_tiny & (bits_of(enlarged) - (126 << fraction_bits))) | (~is_tiny & bits);
  const std::int32_t offset =
      static_cast<std::int32_t>(static_cast<std::uint32_t>(normalised) - root_half_bits);
  const float excess = settled(from_bits((offset & fraction_mask) + root_half_bits) - 1);

  // ln(1 + excess) = 2 atanh(s) = 2s + s * rest, and 2s = excess - s * excess.
  const float s = excess / (2 + excess);
  const float square = s * s;
  const float rest = square * (0x1.55557ap-1F + square * (0x1.995ed4p-2F + square * 0x1.31e0d8p-2F));

  const std::int32_t unless_zero = bits == infinity_bits ? infinity_bits : nan_bits;
  const std::int32_t unless_finite =
      (bits & magnitude_mask) == 0 ? infinity_bits | ~magnitude_mask : unless_zero;
  const std::int32_t special = static_cast<std::uint32_t>(bits) - 1 < infinity_bits - 1 ? 0 : unless_finite;
  return {static_cast<float>(offset >> fraction_bits), excess, s * (excess - rest), from_bits(special)};
}

}  // namespace exp_log

COHORT_COLLECTIVE float exp(float x) {
  COHORT_KEEP_ORDER
  using namespace exp_log;
  const float bounded = clamped(x, 104);
  const power_of_two power = nearest_power(bounded * 0x1.715476p+0F);
  const float r = settled(bounded - power.n * ln_2_head) - power.n * ln_2_tail;
  const float square = r * r;
  const float series = 0x1.fffffcp-2F + r * 0x1.555492p-3F +
                       square * (0x1.5558b2p-5F + r * 0x1.123992p-7F + square * 0x1.6a4b5cp-10F);
  return scaled(r + settled(square * series), power);
}

COHORT_COLLECTIVE float exp2(float x) {
  COHORT_KEEP_ORDER
  using namespace exp_log;
  const float bounded = clamped(x, 151);
  const power_of_two power = nearest_power(bounded);
  const float r = settled(bounded - power.n);
  const float square = r * r;
  const float series = 0x1.ebfbdcp-3F + r * 0x1.c6af7ap-5F +
                       square * (0x1.3b2dd2p-7F + r * 0x1.5f094cp-10F + square * 0x1.417aaep-13F);
  return scaled(r * 0x1.62e43p-1F + square * series, power);
}

COHORT_COLLECTIVE float exp10(float x) {
  COHORT_KEEP_ORDER
  using namespace exp_log;
  const float bounded = clamped(x, 46);
  const power_of_two power = nearest_power(bounded * 0x1.a934fp+1F);
  const float r = settled(settled(bounded - power.n * log10_2_head) - power.n * log10_2_tail);
  const float square = r * r;
  const float series =
      0x1.35d8e2p-2F + r * 0x1.53524ap+1F +
      square * (0x1.046f76p+1F + r * 0x1.2bd9bep+0F + square * (0x1.157da6p-1F + r * 0x1.a69e1ep-3F));
  // Of ln 10, the 2 is kept apart, because its product is exact.
  return scaled(2 * r + settled(r * series), power);
}

// Each adds its terms from the least to the greatest, and the two greatest are exact.

COHORT_COLLECTIVE float log(float x) {
  COHORT_KEEP_ORDER
  using namespace exp_log;
  const log_parts parts = split_for_log(x);
  const float small = settled(parts.power * ln_2_tail - parts.shortfall);
  return parts.power * ln_2_head + parts.special + settled(parts.excess + small);
}

COHORT_COLLECTIVE float log2(float x) {
  COHORT_KEEP_ORDER
  using namespace exp_log;
  const log_parts parts = split_for_log(x);
  const float small = settled(parts.excess * 0x1.c551dap-2F - parts.shortfall * 0x1.715476p+0F);
  return parts.power + parts.special + settled(parts.excess + small);
}

COHORT_COLLECTIVE float log10(float x) {
  COHORT_KEEP_ORDER
  using namespace exp_log;
  const log_parts parts = split_for_log(x);
  const float small =
      settled(parts.power * log10_2_tail - parts.excess * 0x1.0d213ap-4F - parts.shortfall * 0x1.bcb7b2p-2F);
  return parts.power * log10_2_head + parts.special + settled(parts.excess * 0.5F + small);
}

}  // namespace cohort::target::math

#undef COHORT_KEEP_ORDER
