// NVIDIA: address spaces, and loads through the read-only cache.
#pragma once

#include <cstddef>
#include <cstdint>

#include <cohort/target/common/qualifiers.hpp>

namespace cohort::target {

// The compilers answer these themselves where they can.
#ifdef __NVCC__
#define COHORT_SPACE_TEST(function, in_nvcc, in_clang)           \
  COHORT_PRIMITIVE bool function(const volatile void* address) { \
    return in_nvcc(const_cast<const void*>(address)) != 0;       \
  }
#else
#define COHORT_SPACE_TEST(function, in_nvcc, in_clang)           \
  COHORT_PRIMITIVE bool function(const volatile void* address) { \
    return in_clang(const_cast<const void*>(address));           \
  }
#endif
COHORT_SPACE_TEST(is_in_global_space, __isGlobal, __nvvm_isspacep_global)
COHORT_SPACE_TEST(is_in_local_space, __isShared, __nvvm_isspacep_shared)
COHORT_SPACE_TEST(is_in_private_space, __isLocal, __nvvm_isspacep_local)
#undef COHORT_SPACE_TEST

/// What an instruction on local memory takes for an address.
COHORT_PRIMITIVE std::uint32_t local_offset(const void* address) {
#ifdef __NVCC__
  return static_cast<std::uint32_t>(__cvta_generic_to_shared(address));
#else
  return static_cast<std::uint32_t>((std::size_t)(const __attribute__((address_space(3))) void*)address);
#endif
}

#if COHORT_HAS_RUNTIME

template <std::size_t Bytes>
COHORT_PRIMITIVE auto load_read_only_word(const void* address) {
  using four_words = unsigned __attribute__((ext_vector_type(4)));
  if constexpr (Bytes == 1) return __nvvm_ldg_uc(static_cast<const unsigned char*>(address));
  if constexpr (Bytes == 2) return __nvvm_ldg_us(static_cast<const unsigned short*>(address));
  if constexpr (Bytes == 4) return __nvvm_ldg_ui(static_cast<const unsigned*>(address));
  if constexpr (Bytes == 8) return __nvvm_ldg_ull(static_cast<const unsigned long long*>(address));
  if constexpr (Bytes == 16) return __nvvm_ldg_ui4(static_cast<const four_words*>(address));
}

/// In the widest words that the type's alignment allows.
template <class T>
COHORT_PRIMITIVE T load_read_only(const T* address) {
  constexpr std::size_t step = alignof(T) < 16 ? alignof(T) : 16;
  struct {
    decltype(load_read_only_word<step>(address)) words[sizeof(T) / step];
  } copy;
  for (std::size_t i = 0; i < sizeof(T) / step; ++i)
    copy.words[i] = load_read_only_word<step>(reinterpret_cast<const char*>(address) + i * step);
  return __builtin_bit_cast(T, copy);
}

#else

template <class T>
COHORT_PRIMITIVE T load_read_only(const T* address) {
  return *address;
}

#endif

}  // namespace cohort::target
