// A bfloat16 is the upper half of a float. These round to nearest even.
#pragma once

#include <cstdint>

#include <cohort/target/qualifiers.hpp>

#if (defined(__SYCL_CUDA_ARCH__) && __SYCL_CUDA_ARCH__ >= 800) || \
    (defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800)
#define COHORT_BFLOAT16_IN_PTX COHORT_TARGET_CUDA
#else
#define COHORT_BFLOAT16_IN_PTX 0
#endif

namespace cohort::target {

#if COHORT_BFLOAT16_IN_PTX
COHORT_PRIMITIVE std::uint16_t hardware_to_bfloat16_bits(float value) {
  std::uint16_t bits;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}
#endif

COHORT_ANYWHERE constexpr std::uint16_t to_bfloat16_bits(float value) {
#if COHORT_BFLOAT16_IN_PTX
  if (!__builtin_is_constant_evaluated()) return hardware_to_bfloat16_bits(value);
#endif
  const auto bits = __builtin_bit_cast(std::uint32_t, value);
  const bool is_nan = (bits & 0x7fffffffU) > 0x7f800000U;
  const std::uint32_t kept_is_odd = (bits >> 16) & 1U;
  return static_cast<std::uint16_t>((is_nan ? bits | 0x400000U : bits + 0x7fffU + kept_is_odd) >> 16);
}

COHORT_ANYWHERE constexpr float from_bfloat16_bits(std::uint16_t bits) {
  return __builtin_bit_cast(float, std::uint32_t{bits} << 16);
}

/// a * b + c, rounded once.
COHORT_IN_KERNEL inline std::uint16_t fma_of_bfloat16_bits(std::uint16_t a, std::uint16_t b,
                                                           std::uint16_t c) {
#if COHORT_BFLOAT16_IN_PTX
  asm("fma.rn.bf16 %0, %1, %2, %0;" : "+h"(c) : "h"(a), "h"(b));
  return c;
#else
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
#endif
}

}  // namespace cohort::target

#undef COHORT_BFLOAT16_IN_PTX
