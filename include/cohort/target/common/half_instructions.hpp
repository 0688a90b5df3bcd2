// Conversions of 16-bit reals by the compiler's own type. Between two of them LLVM can do the arithmetic in
// half precision, where that gives the same result.
#pragma once

#include <cstdint>

#include <cohort/target/common/qualifiers.hpp>

namespace cohort::target {

#if COHORT_HAS_RUNTIME && defined(__FLT16_MANT_DIG__)
struct half_instructions {
  template <class Real>
  COHORT_PRIMITIVE static std::uint16_t to_half_bits(Real value) {
    return __builtin_bit_cast(std::uint16_t, static_cast<_Float16>(value));
  }

  COHORT_PRIMITIVE static float from_half_bits(std::uint16_t bits) {
    return __builtin_bit_cast(_Float16, bits);
  }
};
#endif

}  // namespace cohort::target
