// Bit counting, in the spelling that each compiler turns into one instruction.
#pragma once

#include <cstdint>

#include <cohort/target/common/qualifiers.hpp>

namespace cohort::target {

#if defined(__NVCC__) && defined(__CUDA_ARCH__)
COHORT_ANYWHERE inline std::uint32_t count_bits(std::uint32_t bits) { return __popc(bits); }
COHORT_ANYWHERE inline std::uint32_t count_bits(std::uint64_t bits) { return __popcll(bits); }
COHORT_ANYWHERE inline std::uint32_t highest_bit(std::uint64_t bits) { return 63 - __clzll(bits); }
COHORT_ANYWHERE inline std::uint32_t lowest_bit(std::uint32_t bits) { return __ffs(bits) - 1; }
COHORT_ANYWHERE inline std::uint32_t lowest_bit(std::uint64_t bits) { return __ffsll(bits) - 1; }
#else
COHORT_ANYWHERE inline std::uint32_t count_bits(std::uint32_t bits) {
  return static_cast<std::uint32_t>(__builtin_popcount(bits));
}
COHORT_ANYWHERE inline std::uint32_t count_bits(std::uint64_t bits) {
  return static_cast<std::uint32_t>(__builtin_popcountll(bits));
}
// With no bit set, these three give some value and do not trap.
COHORT_ANYWHERE inline std::uint32_t highest_bit(std::uint64_t bits) {
  return 63 - static_cast<std::uint32_t>(__builtin_clzll(bits | 1));
}
COHORT_ANYWHERE inline std::uint32_t lowest_bit(std::uint32_t bits) {
  return bits == 0 ? 32 : static_cast<std::uint32_t>(__builtin_ctz(bits));
}
COHORT_ANYWHERE inline std::uint32_t lowest_bit(std::uint64_t bits) {
  return bits == 0 ? 64 : static_cast<std::uint32_t>(__builtin_ctzll(bits));
}
#endif

/// The `count` lowest bits; `count` may be the whole width of Mask.
template <class Mask>
COHORT_ANYWHERE constexpr Mask low_bits(std::uint32_t count) {
  return count >= 8 * sizeof(Mask) ? ~Mask{0} : (Mask{1} << count) - 1;
}

}  // namespace cohort::target
