// NVIDIA: what the lanes of a warp do together. A lane that has exited counts as having arrived.
#pragma once

#include <cstdio>

#include <cohort/target/common/bits.hpp>
#include <cohort/target/common/types.hpp>
#include <cohort/target/cuda/registers.hpp>

namespace cohort::target {

using lane_mask = std::uint32_t;

inline constexpr std::uint32_t static_sub_group_width = 32;
inline constexpr std::uint32_t max_sub_group_width = 32;

COHORT_PRIMITIVE void refuse(const char* reason) {
  printf("cohort: %s\n", reason);
  asm volatile("trap;");
}

COHORT_PRIMITIVE constexpr std::uint32_t sub_group_width() { return 32; }

COHORT_ANYWHERE constexpr std::uint32_t mask_width() { return COHORT_CUDA_ARCH != 0 ? 32 : 64; }

COHORT_ASSEMBLY(plain)
COHORT_PRIMITIVE std::uint32_t lane_id() {
  std::uint32_t lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  __builtin_assume(lane < 32);
  return lane;
}

COHORT_PRIMITIVE lane_mask active_lanes() {
  lane_mask lanes;
  asm volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
}

COHORT_ASSEMBLY(lane_barrier)
COHORT_PRIMITIVE void lane_barrier(lane_mask members) {
  asm volatile("bar.warp.sync %0;" ::"r"(members) : "memory");
}

COHORT_ASSEMBLY(lanes)
COHORT_PRIMITIVE lane_mask ballot(lane_mask members, bool vote) {
  lane_mask votes;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
               : "=r"(votes)
               : "r"(std::uint32_t{vote}), "r"(members));
  return votes;
}

/// A value as the 32-bit words that the hardware moves.
template <class T>
struct words_of {
  static constexpr std::size_t count = (sizeof(T) + 3) / 4;
  std::uint32_t word[count] = {};

  COHORT_PRIMITIVE explicit words_of(const T& value) { __builtin_memcpy(word, &value, sizeof(T)); }
  COHORT_PRIMITIVE void copy_to(T& value) const {
    __builtin_memcpy(static_cast<void*>(&value), word, sizeof(T));
  }
};

template <shuffle_mode Mode>
COHORT_ASSEMBLY(lanes)
COHORT_PRIMITIVE std::uint32_t shuffle_word(lane_mask members, std::uint32_t word, std::uint32_t operand,
                                            std::uint32_t width) {
  const std::uint32_t segment = (32 - width) << 8 | (Mode == shuffle_mode::up ? 0 : 31);
#define COHORT_SHUFFLE(mode)                                \
  asm volatile("shfl.sync." mode ".b32 %0, %1, %2, %3, %4;" \
               : "=r"(word)                                 \
               : "r"(word), "r"(operand), "r"(segment), "r"(members))
  if constexpr (Mode == shuffle_mode::index) COHORT_SHUFFLE("idx");
  if constexpr (Mode == shuffle_mode::up) COHORT_SHUFFLE("up");
  if constexpr (Mode == shuffle_mode::down) COHORT_SHUFFLE("down");
  if constexpr (Mode == shuffle_mode::butterfly) COHORT_SHUFFLE("bfly");
#undef COHORT_SHUFFLE
  return word;
}

template <shuffle_mode Mode, class T>
COHORT_PRIMITIVE T shuffle(lane_mask members, T value, std::uint32_t operand, std::uint32_t width = 32) {
  words_of<T> words(value);
#pragma unroll
  for (std::size_t i = 0; i < words.count; ++i) {
    words.word[i] = shuffle_word<Mode>(members, words.word[i], operand, width);
  }
  words.copy_to(value);
  return value;
}

}  // namespace cohort::target
