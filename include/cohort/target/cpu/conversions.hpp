// CPU: 16-bit reals. Vector code has instructions for them that the rest of the program may lack.
#pragma once

#include <concepts>
#include <cstdint>

#include <cohort/target/cpu/markers.hpp>

namespace cohort::target {

struct native_conversions {
#if defined(COHORT_WITH_PLUGIN) && defined(__FLT16_MAX__)
  COHORT_PRIMITIVE static bool has_half_here() {
    COHORT_IF_VECTOR_CODE return true;
    return false;
  }

  COHORT_PRIMITIVE static std::uint16_t to_half_bits(std::same_as<float> auto value) {
    return __builtin_bit_cast(std::uint16_t, static_cast<_Float16>(value));
  }

  COHORT_PRIMITIVE static float from_half_bits(std::uint16_t bits) {
    return __builtin_bit_cast(_Float16, bits);
  }
#endif
};

}  // namespace cohort::target
