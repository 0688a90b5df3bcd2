// Which memory a generic address points into.
#pragma once

#include <cohort/target/qualifiers.hpp>

namespace cohort::target {

#if COHORT_TARGET_CUDA

#define COHORT_SPACE_TEST(function, space)                                                                  \
  COHORT_PRIMITIVE bool function(const volatile void* address) {                                            \
    unsigned answer;                                                                                        \
    asm("{ .reg .pred p; isspacep." space " p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(answer) : "l"(address)); \
    return answer != 0;                                                                                     \
  }
COHORT_SPACE_TEST(is_in_global_space, "global")
COHORT_SPACE_TEST(is_in_local_space, "shared")
COHORT_SPACE_TEST(is_in_private_space, "local")
#undef COHORT_SPACE_TEST

#else

// A CPU has one address space, which serves as all three.
inline bool is_in_global_space(const volatile void*) { return true; }
inline bool is_in_local_space(const volatile void*) { return true; }
inline bool is_in_private_space(const volatile void*) { return true; }

#endif

}  // namespace cohort::target
