// NVIDIA: atomics and fences. Orders and scopes are run-time values that inlining folds away.
//
// PTX has no atomics on a work-item's private memory, and none is needed there. The test for it costs nothing
// where the address is known to be elsewhere.
#pragma once

#include <type_traits>

#include <cohort/target/common/types.hpp>
#include <cohort/target/cuda/memory.hpp>
#include <cohort/target/cuda/registers.hpp>

namespace cohort::target {

#if COHORT_CUDA_ARCH >= 900
#define COHORT_PTX_CLUSTER_SCOPE ".cluster"
#else
#define COHORT_PTX_CLUSTER_SCOPE ".cta"  // Each work-group is a cluster of its own.
#endif

#define COHORT_PTX_SCOPED(head, tail, ...)                                     \
  do {                                                                         \
    if (scope <= memory_scope::work_group) {                                   \
      asm volatile(head ".cta" tail __VA_ARGS__ : "memory");                   \
    } else if (scope == cluster_scope) {                                       \
      asm volatile(head COHORT_PTX_CLUSTER_SCOPE tail __VA_ARGS__ : "memory"); \
    } else if (scope == memory_scope::device) {                                \
      asm volatile(head ".gpu" tail __VA_ARGS__ : "memory");                   \
    } else {                                                                   \
      asm volatile(head ".sys" tail __VA_ARGS__ : "memory");                   \
    }                                                                          \
  } while (false)

// PTX has no sequentially consistent access: it is a fence.sc, then the acquiring or releasing form.
#define COHORT_PTX_ACCESS(head, strong, tail, ...)           \
  do {                                                       \
    if (order == memory_order::seq_cst) fence(order, scope); \
    if (order == memory_order::relaxed) {                    \
      COHORT_PTX_SCOPED(head ".relaxed", tail, __VA_ARGS__); \
    } else {                                                 \
      COHORT_PTX_SCOPED(head strong, tail, __VA_ARGS__);     \
    }                                                        \
  } while (false)

#define COHORT_PTX_UPDATE(tail, ...)                            \
  do {                                                          \
    if (order == memory_order::acquire) {                       \
      COHORT_PTX_SCOPED("atom.acquire", tail, __VA_ARGS__);     \
    } else if (order == memory_order::release) {                \
      COHORT_PTX_SCOPED("atom.release", tail, __VA_ARGS__);     \
    } else {                                                    \
      COHORT_PTX_ACCESS("atom", ".acq_rel", tail, __VA_ARGS__); \
    }                                                           \
  } while (false)

// One instruction on `word`, with the type suffix for each of its two sizes.
#define COHORT_PTX_FETCH(op32, op64)                                                    \
  do {                                                                                  \
    if constexpr (sizeof(word) == 4) {                                                  \
      COHORT_PTX_UPDATE(op32 " %0, [%1], %2;", : "=r"(word) : "l"(address), "r"(word)); \
    } else {                                                                            \
      COHORT_PTX_UPDATE(op64 " %0, [%1], %2;", : "=l"(word) : "l"(address), "l"(word)); \
    }                                                                                   \
  } while (false)

template <class T>
using word_of = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class To, class From>
COHORT_PRIMITIVE To same_bits(From from) {
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

template <class T>
COHORT_PRIMITIVE T replace_private(T* address, T value) {
  const T old = *address;
  *address = value;
  return old;
}

template <operation Kind, class T>
COHORT_PRIMITIVE T updated(T old, T operand) {
  if constexpr (std::is_floating_point_v<T>) {
    return old + operand;
  } else {
    if (Kind == operation::minimum) return operand < old ? operand : old;
    if (Kind == operation::maximum) return old < operand ? operand : old;
    if (Kind == operation::bit_and) return old & operand;
    if (Kind == operation::bit_or) return old | operand;
    if (Kind == operation::bit_xor) return old ^ operand;
    return static_cast<T>(static_cast<word_of<T>>(old) + static_cast<word_of<T>>(operand));
  }
}

COHORT_IN_KERNEL inline void fence(memory_order order, memory_scope scope) {
  if (order == memory_order::seq_cst) {
    COHORT_PTX_SCOPED("fence.sc", ";", : :);
  } else if (order != memory_order::relaxed) {
    COHORT_PTX_SCOPED("fence.acq_rel", ";", : :);
  }
}

template <class T>
COHORT_ASSEMBLY(atomic)
COHORT_IN_KERNEL inline T atomic_load(const T* address, memory_order order, memory_scope scope) {
  if (is_in_private_space(address)) return *address;
  word_of<T> word;
  if constexpr (sizeof(T) == 4) {
    COHORT_PTX_ACCESS("ld", ".acquire", ".b32 %0, [%1];", : "=r"(word) : "l"(address));
  } else {
    COHORT_PTX_ACCESS("ld", ".acquire", ".b64 %0, [%1];", : "=l"(word) : "l"(address));
  }
  return same_bits<T>(word);
}

template <class T>
COHORT_ASSEMBLY(atomic)
COHORT_IN_KERNEL inline void atomic_store(T* address, T value, memory_order order, memory_scope scope) {
  if (is_in_private_space(address)) {
    *address = value;
    return;
  }
  const auto word = same_bits<word_of<T>>(value);
  if constexpr (sizeof(T) == 4) {
    COHORT_PTX_ACCESS("st", ".release", ".b32 [%0], %1;", : : "l"(address), "r"(word));
  } else {
    COHORT_PTX_ACCESS("st", ".release", ".b64 [%0], %1;", : : "l"(address), "l"(word));
  }
}

template <class T>
COHORT_ASSEMBLY(atomic)
COHORT_IN_KERNEL inline T atomic_exchange(T* address, T value, memory_order order, memory_scope scope) {
  if (is_in_private_space(address)) return replace_private(address, value);
  auto word = same_bits<word_of<T>>(value);
  COHORT_PTX_FETCH(".exch.b32", ".exch.b64");
  return same_bits<T>(word);
}

template <class T>
COHORT_ASSEMBLY(atomic)
COHORT_IN_KERNEL inline bool atomic_compare_exchange(T* address, T& expected, T desired, memory_order order,
                                                     memory_scope scope) {
  const auto wanted = same_bits<word_of<T>>(expected);
  auto word = same_bits<word_of<T>>(desired);
  if (is_in_private_space(address)) {
    word = same_bits<word_of<T>>(*address);
    if (word == wanted) *address = desired;
  } else if constexpr (sizeof(T) == 4) {
    COHORT_PTX_UPDATE(".cas.b32 %0, [%1], %2, %3;", : "=r"(word) : "l"(address), "r"(wanted), "r"(word));
  } else {
    COHORT_PTX_UPDATE(".cas.b64 %0, [%1], %2, %3;", : "=l"(word) : "l"(address), "l"(wanted), "l"(word));
  }
  expected = same_bits<T>(word);
  return word == wanted;
}

/// In global memory the instruction for floats flushes subnormals to zero. That changes no sum with an
/// operand of 2^-100 or more, whose last bit is far above them.
COHORT_PRIMITIVE bool is_too_small_to_add(float operand) {
  return (same_bits<std::uint32_t>(operand) & 0x7FFFFFFF) < same_bits<std::uint32_t>(0x1p-100F);
}

/// Such an operand is mostly zero, or lost in the sum. Then a relaxed addition is only a load, and cannot
/// fail.
COHORT_IN_KERNEL inline float add_small(float* address, float operand, memory_order order,
                                        memory_scope scope) {
  // A narrower scope could read the multiprocessor's cache.
  float old = atomic_load(address, memory_order::relaxed,
                          scope < memory_scope::device ? memory_scope::device : scope);
  while (order != memory_order::relaxed ||
         same_bits<std::uint32_t>(old + operand) != same_bits<std::uint32_t>(old)) {
    if (atomic_compare_exchange(address, old, old + operand, order, scope)) break;
  }
  return old;
}

template <operation Kind, class T>
  requires(std::is_integral_v<T> || Kind == operation::plus)
COHORT_ASSEMBLY(atomic)
COHORT_IN_KERNEL inline T atomic_fetch(T* address, T operand, memory_order order, memory_scope scope) {
  if (is_in_private_space(address)) return replace_private(address, updated<Kind>(*address, operand));
  if constexpr (std::is_same_v<T, float>) {
    if (is_too_small_to_add(operand)) [[unlikely]]
      return add_small(address, operand, order, scope);
  }
  auto word = same_bits<word_of<T>>(operand);
  if constexpr (std::is_floating_point_v<T>) {
    COHORT_PTX_FETCH(".add.f32", ".add.f64");
  } else if constexpr (Kind == operation::plus) {
    COHORT_PTX_FETCH(".add.u32", ".add.u64");
  } else if constexpr (Kind == operation::minimum && std::is_signed_v<T>) {
    COHORT_PTX_FETCH(".min.s32", ".min.s64");
  } else if constexpr (Kind == operation::minimum) {
    COHORT_PTX_FETCH(".min.u32", ".min.u64");
  } else if constexpr (Kind == operation::maximum && std::is_signed_v<T>) {
    COHORT_PTX_FETCH(".max.s32", ".max.s64");
  } else if constexpr (Kind == operation::maximum) {
    COHORT_PTX_FETCH(".max.u32", ".max.u64");
  } else if constexpr (Kind == operation::bit_and) {
    COHORT_PTX_FETCH(".and.b32", ".and.b64");
  } else if constexpr (Kind == operation::bit_or) {
    COHORT_PTX_FETCH(".or.b32", ".or.b64");
  } else {
    static_assert(Kind == operation::bit_xor);
    COHORT_PTX_FETCH(".xor.b32", ".xor.b64");
  }
  return same_bits<T>(word);
}

#undef COHORT_PTX_FETCH
#undef COHORT_PTX_UPDATE
#undef COHORT_PTX_ACCESS
#undef COHORT_PTX_SCOPED
#undef COHORT_PTX_CLUSTER_SCOPE

}  // namespace cohort::target
