// NVIDIA: questions that the plugin answers when it optimises. Under a CUDA compiler nothing is proved.
#pragma once

#include <cstdint>

#include <cohort/target/common/qualifiers.hpp>
#include <cohort/target/cuda/roles.hpp>

#if COHORT_HAS_RUNTIME && defined(__OPTIMIZE__)
#define COHORT_ASK(qualifier, role)                    \
  std::uint32_t answer;                                \
  asm qualifier(role "mov.u32 %0, 0;" : "=r"(answer)); \
  return answer != 0
#else
#define COHORT_ASK(qualifier, role) return false
#endif

namespace cohort::target::proved {

COHORT_PRIMITIVE bool all_come() { COHORT_ASK(volatile, COHORT_PTX_ALL_COME); }
/// Also, none is waiting for another. So a part of a sub-group can wait for the rest without a deadlock.
COHORT_PRIMITIVE bool in_step() { COHORT_ASK(volatile, COHORT_PTX_IN_STEP); }
COHORT_PRIMITIVE bool none_short() { COHORT_ASK(, COHORT_PTX_NONE_SHORT); }

}  // namespace cohort::target::proved

#undef COHORT_ASK
