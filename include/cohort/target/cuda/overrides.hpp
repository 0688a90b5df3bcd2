// NVIDIA: what the hardware does better than the portable forms.
#pragma once

#include <type_traits>

#include <cohort/target/cuda/lanes.hpp>
#include <cohort/target/cuda/proofs.hpp>

#define COHORT_DO_NOT_UNROLL _Pragma("unroll 1")

namespace cohort::target {

struct native_steps {
#ifdef COHORT_WITH_PLUGIN
  /// The plugin has moved the object there.
  template <class T>
  COHORT_PRIMITIVE static T& in_local_memory(work_group_object<T>& object) {
    return object.value;
  }
#endif

  COHORT_PRIMITIVE static std::uint32_t hoistable_lane_id() { return COHORT_LANE_REGISTER(laneid); }
  COHORT_PRIMITIVE static lane_mask lanes_below() { return COHORT_LANE_REGISTER(lanemask_lt); }

  COHORT_ASSEMBLY(plain)
  COHORT_PRIMITIVE static std::uint32_t highest_lane(lane_mask lanes) {
    std::uint32_t lane;
    asm("bfind.u32 %0, %1;" : "=r"(lane) : "r"(lanes));
    return lane;
  }

  /// In converged code it is an empty instruction.
  COHORT_ASSEMBLY(order)
  COHORT_PRIMITIVE static void order_lanes(lane_mask members) {
    asm volatile("bar.warp.sync %0;" ::"r"(members) : "memory");
  }

  COHORT_ASSEMBLY(pinned)
  COHORT_PRIMITIVE static bool are_all_lanes_here() {
    if (proved::in_step()) return true;
    lane_mask lanes;
    asm volatile("activemask.b32 %0;" : "=r"(lanes));
    return lanes == ~lane_mask{0};
  }

  COHORT_ASSEMBLY(lanes)
  COHORT_PRIMITIVE static bool any(lane_mask members, bool vote) {
    std::uint32_t result;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.any.pred p, p, %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(result)
                 : "r"(std::uint32_t{vote}), "r"(members));
    return result != 0;
  }

  template <class T>
  COHORT_ASSEMBLY(lanes)
  COHORT_PRIMITIVE static bool take_from_below(lane_mask members, T& value, std::uint32_t distance,
                                               std::uint32_t width) {
    if constexpr (sizeof(T) > 4) {
      // The hardware's own answer is free for one word, but slows a scan of doubles by two fifths.
      copy_value(value, shuffle<shuffle_mode::up>(members, value, distance, width));
      return (lane_id() & (width - 1)) >= distance;
    } else {
      words_of<T> words(value);
      std::uint32_t exists = 0;
      asm volatile("{ .reg .pred p; shfl.sync.up.b32 %0|p, %2, %3, %4, %5; selp.u32 %1, 1, 0, p; }"
                   : "=r"(words.word[0]), "=r"(exists)
                   : "r"(words.word[0]), "r"(distance), "r"((32 - width) << 8), "r"(members));
      words.copy_to(value);
      return exists != 0;
    }
  }

  COHORT_ASSEMBLY(pinned)
  COHORT_PRIMITIVE static std::uint32_t pin_here(std::uint32_t value) {
    asm volatile("mov.u32 %0, %0;" : "+r"(value));
    return value;
  }
};

struct native_collectives {
  /// The one member that says so. A vote costs far less than counting out a rank's lane.
  COHORT_PRIMITIVE static std::uint32_t lane_where(lane_mask members, bool is_here) {
    return native_steps::highest_lane(ballot(members, is_here));
  }

  /// One round of a scan that sums. Compilers turn a conditional addition into a selection and an addition.
  template <class T>
    requires(std::is_arithmetic_v<T> && sizeof(T) >= 4 && sizeof(T) <= 8)
  COHORT_ASSEMBLY(plain)
  COHORT_PRIMITIVE static T add_from_below(lane_mask members, T value, std::uint32_t distance,
                                           std::uint32_t width) {
    T earlier = value;
    const std::uint32_t exists = native_steps::take_from_below(members, earlier, distance, width);
#define COHORT_ADD_IF(type, kind)                                           \
  asm("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p add." type " %0, %1, %0; }" \
      : "+" kind(value)                                                     \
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
  COHORT_ASSEMBLY(lanes)
  COHORT_PRIMITIVE static lane_mask match(lane_mask members, const T& key) {
    const words_of<T> words(key);
    lane_mask equal = members;
#pragma unroll
    for (std::size_t i = 0; i < words.count; ++i) {
      lane_mask equal_word;
      asm volatile("match.any.sync.b32 %0, %1, %2;" : "=r"(equal_word) : "r"(words.word[i]), "r"(members));
      equal &= equal_word;
    }
    return equal;
  }

  template <operation Kind, class T, class Op>
    requires(COHORT_CUDA_ARCH >= 800 && std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 4 &&
             (Kind == operation::plus || (Kind >= operation::minimum && Kind <= operation::bit_xor)))
  COHORT_ASSEMBLY(lanes)
  COHORT_PRIMITIVE static T reduce(lane_mask members, T value, Op) {
    std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t> word = value;
#define COHORT_REDUX(op) asm volatile("redux.sync." op " %0, %1, %2;" : "=r"(word) : "r"(word), "r"(members))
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
