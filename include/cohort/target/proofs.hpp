// What the compiler has proved about the caller. Each answer is a constant, and false means "not known".
// The plugin gives the answers when it optimises for a GPU, and the last in the CPU's vector code.
#pragma once

#include <cstdint>

#include <cohort/target/cuda/roles.hpp>
#include <cohort/target/qualifiers.hpp>

#if !COHORT_TARGET_CUDA
#include <cohort/target/cpu/markers.hpp>
#endif

#if COHORT_TARGET_CUDA && COHORT_HAS_RUNTIME && defined(__OPTIMIZE__)
#define COHORT_ASK(qualifier, role)                    \
  std::uint32_t answer;                                \
  asm qualifier(role "mov.u32 %0, 0;" : "=r"(answer)); \
  return answer != 0
#else
#define COHORT_ASK(qualifier, role) return false
#endif

namespace cohort::target::proved {

/// Every work-item of the work-group comes here, as often as the caller: none has returned.
COHORT_PRIMITIVE bool all_come() { COHORT_ASK(volatile, COHORT_PTX_ALL_COME); }

/// Also, none is waiting for another. So a part of a sub-group can wait for the rest without a deadlock.
COHORT_PRIMITIVE bool in_step() { COHORT_ASK(volatile, COHORT_PTX_IN_STEP); }

/// The work-group's size is a multiple of the sub-group's.
COHORT_PRIMITIVE bool none_short() {
#if !COHORT_TARGET_CUDA
  COHORT_IF_VECTOR_CODE return marker::is_sub_group() && marker::is_regular();
#endif
  COHORT_ASK(, COHORT_PTX_NONE_SHORT);
}

}  // namespace cohort::target::proved

#undef COHORT_ASK
