// NVIDIA: the instructions for 16-bit reals.
#pragma once

#include <cstdint>

#include <cohort/abi.hpp>
#include <cohort/target/common/half_instructions.hpp>
#include <cohort/target/cuda/registers.hpp>

namespace cohort::target {

#if COHORT_HAS_RUNTIME
struct native_conversions : half_instructions {
#else
struct native_conversions {
#endif
// A CUDA compiler also sees this code in its host pass, where PTX is not allowed.
#if !COHORT_HAS_RUNTIME && COHORT_CUDA_ARCH != 0
  COHORT_ASSEMBLY(plain)
  COHORT_PRIMITIVE static std::uint16_t to_half_bits(float value) {
    std::uint16_t bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
  }

  COHORT_ASSEMBLY(plain)
  COHORT_PRIMITIVE static std::uint16_t to_half_bits(double value) {
    std::uint16_t bits;
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(value));
    return bits;
  }

  COHORT_ASSEMBLY(plain)
  COHORT_PRIMITIVE static float from_half_bits(std::uint16_t bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }
#endif

#if COHORT_CUDA_ARCH >= 800
  COHORT_ASSEMBLY(plain)
  COHORT_PRIMITIVE static std::uint16_t to_bfloat16_bits(float value) {
    std::uint16_t bits;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
  }

  COHORT_ASSEMBLY(plain)
  COHORT_PRIMITIVE static std::uint16_t fma_of_bfloat16_bits(std::uint16_t a, std::uint16_t b,
                                                             std::uint16_t c) {
    asm("fma.rn.bf16 %0, %1, %2, %0;" : "+h"(c) : "h"(a), "h"(b));
    return c;
  }
#endif
};

}  // namespace cohort::target
