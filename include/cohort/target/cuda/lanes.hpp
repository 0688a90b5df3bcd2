// NVIDIA: what the lanes of a warp do together. A lane that has exited counts as having arrived.
#pragma once

#include <cstdio>
#include <type_traits>

#include <cohort/target/bits.hpp>
#include <cohort/target/cuda/registers.hpp>
#include <cohort/target/cuda/roles.hpp>
#include <cohort/target/proofs.hpp>
#include <cohort/target/types.hpp>

namespace cohort::target {

using lane_mask = std::uint32_t;

/// Zero where the size is known only at run time.
inline constexpr std::uint32_t static_sub_group_width = 32;
inline constexpr std::uint32_t max_sub_group_width = 32;

/// The hardware needs no word of where a collective was called.
struct call_site {
  COHORT_ANYWHERE static constexpr call_site current() { return {}; }
};
COHORT_PRIMITIVE void enter_collective(call_site) {}

/// Stops the kernel, because it asked for something that this target cannot do.
COHORT_PRIMITIVE void refuse(const char* reason) {
  printf("cohort: %s\n", reason);
  asm volatile("trap;");
}

COHORT_PRIMITIVE constexpr std::uint32_t sub_group_width() { return 32; }

/// The size of a new sub_group_mask, which can also be made outside a kernel.
COHORT_ANYWHERE constexpr std::uint32_t mask_width() { return COHORT_CUDA_ARCH != 0 ? 32 : 64; }

COHORT_PRIMITIVE std::uint32_t lane_id() {
  std::uint32_t lane;
  asm(COHORT_PTX_PLAIN "mov.u32 %0, %%laneid;" : "=r"(lane));
  __builtin_assume(lane < 32);
  return lane;
}

COHORT_PRIMITIVE lane_mask lanes_below() {
  lane_mask lanes;
  asm(COHORT_PTX_PLAIN "mov.u32 %0, %%lanemask_lt;" : "=r"(lanes));
  return lanes;
}

COHORT_PRIMITIVE std::uint32_t highest_lane(lane_mask lanes) {
  std::uint32_t lane;
  asm(COHORT_PTX_PLAIN "bfind.u32 %0, %1;" : "=r"(lane) : "r"(lanes));
  return lane;
}

COHORT_PRIMITIVE lane_mask active_lanes() {
  lane_mask lanes;
  asm volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
}

COHORT_PRIMITIVE void lane_barrier(lane_mask members) {
  asm volatile(COHORT_PTX_LANE_BARRIER "bar.warp.sync %0;" ::"r"(members) : "memory");
}

/// Votes and shuffles do not order memory, so this follows each. In converged code it is an empty
/// instruction.
COHORT_PRIMITIVE void order_lanes(lane_mask members) {
  asm volatile(COHORT_PTX_ORDER "bar.warp.sync %0;" ::"r"(members) : "memory");
}

/// True only if all lanes are here. They can then name each other, which spares the hardware a slow
/// comparison of masks that differ from lane to lane. A false answer is always safe.
COHORT_PRIMITIVE bool are_all_lanes_here() {
  if (proved::in_step()) return true;
  lane_mask lanes;
  asm volatile(COHORT_PTX_LANES "activemask.b32 %0;" : "=r"(lanes));
  return lanes == ~lane_mask{0};
}

COHORT_PRIMITIVE lane_mask ballot(lane_mask members, bool vote) {
  lane_mask votes;
  asm volatile(COHORT_PTX_LANES "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
               : "=r"(votes)
               : "r"(std::uint32_t{vote}), "r"(members));
  return votes;
}

COHORT_PRIMITIVE bool any(lane_mask members, bool vote) {
  std::uint32_t result;
  asm volatile(COHORT_PTX_LANES
               "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.any.pred p, p, %2; selp.u32 %0, 1, 0, p; }"
               : "=r"(result)
               : "r"(std::uint32_t{vote}), "r"(members));
  return result != 0;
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
COHORT_PRIMITIVE std::uint32_t shuffle_word(lane_mask members, std::uint32_t word, std::uint32_t operand,
                                            std::uint32_t width) {
  const std::uint32_t segment = (32 - width) << 8 | (Mode == shuffle_mode::up ? 0 : 31);
#define COHORT_SHUFFLE(mode)                                                 \
  asm volatile(COHORT_PTX_LANES "shfl.sync." mode ".b32 %0, %1, %2, %3, %4;" \
               : "=r"(word)                                                  \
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

/// A shuffle up that also tells whether there was such a lane.
template <class T>
COHORT_PRIMITIVE bool take_from_below(lane_mask members, T& value, std::uint32_t distance,
                                      std::uint32_t width) {
  if constexpr (sizeof(T) > 4) {
    // The hardware's own answer is free for one word, but slows a scan of doubles by two fifths.
    copy_value(value, shuffle<shuffle_mode::up>(members, value, distance, width));
    return (lane_id() & (width - 1)) >= distance;
  } else {
    words_of<T> words(value);
    std::uint32_t exists = 0;
    asm volatile(COHORT_PTX_LANES
                 "{ .reg .pred p; shfl.sync.up.b32 %0|p, %2, %3, %4, %5; selp.u32 %1, 1, 0, p; }"
                 : "=r"(words.word[0]), "=r"(exists)
                 : "r"(words.word[0]), "r"(distance), "r"((32 - width) << 8), "r"(members));
    words.copy_to(value);
    return exists != 0;
  }
}

struct native_lane_collectives {
  /// One round of a scan that sums. Compilers turn a conditional addition into a selection and an addition.
  template <class T>
    requires(std::is_arithmetic_v<T> && sizeof(T) >= 4 && sizeof(T) <= 8)
  COHORT_PRIMITIVE static T add_from_below(lane_mask members, T value, std::uint32_t distance,
                                           std::uint32_t width) {
    T earlier = value;
    const std::uint32_t exists = take_from_below(members, earlier, distance, width);
#define COHORT_ADD_IF(type, kind)                                                            \
  asm(COHORT_PTX_PLAIN "{ .reg .pred p; setp.ne.u32 p, %2, 0; @p add." type " %0, %1, %0; }" \
      : "+" kind(value)                                                                      \
      : kind(earlier), "r"(exists))
    if constexpr (std::is_same_v<T, float>) {
      COHORT_ADD_IF("f32", "f");
    } else if constexpr (std::is_floating_point_v<T>) {
      COHORT_ADD_IF("f64", "d");
    } else if constexpr (sizeof(T) == 4) {
      COHORT_ADD_IF("u32", "r");
    } else {
      COHORT_ADD_IF("u64", "l");
    }
#undef COHORT_ADD_IF
    return value;
  }

  template <class T>
  COHORT_PRIMITIVE static lane_mask match(lane_mask members, const T& key) {
    const words_of<T> words(key);
    lane_mask equal = members;
#pragma unroll
    for (std::size_t i = 0; i < words.count; ++i) {
      lane_mask equal_word;
      asm volatile(COHORT_PTX_LANES "match.any.sync.b32 %0, %1, %2;"
                   : "=r"(equal_word)
                   : "r"(words.word[i]), "r"(members));
      equal &= equal_word;
    }
    return equal;
  }

  template <operation Kind, class T, class Op>
    requires(COHORT_CUDA_ARCH >= 800 && std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 4 &&
             (Kind == operation::plus || (Kind >= operation::minimum && Kind <= operation::bit_xor)))
  COHORT_PRIMITIVE static T reduce(lane_mask members, T value, Op) {
    std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t> word = value;
#define COHORT_REDUX(op) \
  asm volatile(COHORT_PTX_LANES "redux.sync." op " %0, %1, %2;" : "=r"(word) : "r"(word), "r"(members))
    if constexpr (Kind == operation::plus) COHORT_REDUX("add.s32");
    if constexpr (Kind == operation::minimum && std::is_signed_v<T>) COHORT_REDUX("min.s32");
    if constexpr (Kind == operation::minimum && !std::is_signed_v<T>) COHORT_REDUX("min.u32");
    if constexpr (Kind == operation::maximum && std::is_signed_v<T>) COHORT_REDUX("max.s32");
    if constexpr (Kind == operation::maximum && !std::is_signed_v<T>) COHORT_REDUX("max.u32");
    if constexpr (Kind == operation::bit_and) COHORT_REDUX("and.b32");
    if constexpr (Kind == operation::bit_or) COHORT_REDUX("or.b32");
    if constexpr (Kind == operation::bit_xor) COHORT_REDUX("xor.b32");
#undef COHORT_REDUX
    return static_cast<T>(word);
  }
};

}  // namespace cohort::target
