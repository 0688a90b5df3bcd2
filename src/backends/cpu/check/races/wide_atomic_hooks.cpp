// Apart from the others, so that only a program with atomics of 16 bytes needs libatomic.
#include "backends/cpu/check/races/atomic_hooks.hpp"

namespace cohort::check {
extern "C" {
COHORT_ATOMIC_HOOKS(128, __uint128_t)
}
}  // namespace cohort::check
