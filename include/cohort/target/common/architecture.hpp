// An architecture as one number: its family's, plus its place in that family. Zero is an unknown one.
#pragma once

#include <cstdint>

namespace cohort::target {

inline constexpr std::uint32_t x86_64_family = 1U << 24;
inline constexpr std::uint32_t intel_gpu_family = 2U << 24;
inline constexpr std::uint32_t nvidia_gpu_family = 3U << 24;  ///< Plus 900 for sm_90.
inline constexpr std::uint32_t amd_gpu_family = 4U << 24;

constexpr std::uint32_t family_of(std::uint32_t architecture) { return architecture & 0xFF000000; }

}  // namespace cohort::target
