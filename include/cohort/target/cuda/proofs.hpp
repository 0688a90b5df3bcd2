// NVIDIA: questions that the plugin answers when it optimises. Under a CUDA compiler nothing is proved.
#pragma once

#include <cstdint>

#include <cohort/abi.hpp>
#include <cohort/target/common/qualifiers.hpp>

#if COHORT_HAS_RUNTIME && defined(__OPTIMIZE__)
#define COHORT_ASK(qualifier)                     \
  std::uint32_t answer;                           \
  asm qualifier("mov.u32 %0, 0;" : "=r"(answer)); \
  return answer != 0
#else
#define COHORT_ASK(qualifier) return false
#endif

namespace cohort::target::proved {

COHORT_ASSEMBLY(all_come)
COHORT_PRIMITIVE bool all_come() { COHORT_ASK(volatile); }
/// Also, none is waiting for another. So a part of a sub-group can wait for the rest without a deadlock.
COHORT_ASSEMBLY(in_step)
COHORT_PRIMITIVE bool in_step() { COHORT_ASK(volatile); }
COHORT_ASSEMBLY(none_short)
COHORT_PRIMITIVE bool none_short() { COHORT_ASK(); }

}  // namespace cohort::target::proved

#undef COHORT_ASK
