// Which memory a generic address points into.
#pragma once

#include <cohort/target/qualifiers.hpp>

namespace cohort::target {

#if COHORT_TARGET_CUDA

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

#else

// A CPU has one address space, which serves as all three.
inline bool is_in_global_space(const volatile void*) { return true; }
inline bool is_in_local_space(const volatile void*) { return true; }
inline bool is_in_private_space(const volatile void*) { return true; }

#endif

}  // namespace cohort::target
