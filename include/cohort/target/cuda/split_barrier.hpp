// NVIDIA: the work-group's barrier in two halves, on a counter in local memory, from sm_80 on.
//
// The counter has to be set as the kernel starts, and knows nothing of work-items that return. So it serves
// only where the plugin sees that all come.
#pragma once

#include <cohort/target/cuda/memory.hpp>
#include <cohort/target/cuda/proofs.hpp>
#include <cohort/target/cuda/work_group.hpp>

namespace cohort::target {

#if COHORT_CUDA_ARCH >= 800

#if COHORT_CUDA_ARCH >= 900
#define COHORT_PTX_POLL "mbarrier.try_wait"  // It sleeps meanwhile.
#else
#define COHORT_PTX_POLL "mbarrier.test_wait"
#endif

struct arrival_counter {
  COHORT_PRIMITIVE static std::uint32_t offset() {
    return local_offset(&work_group_scratch<arrival_counter>());
  }

  COHORT_ASSEMBLY(at_start)
  COHORT_PRIMITIVE static void set() {
    asm volatile(
        "{ .reg .pred first; .reg .u32 a, b, c;\n"
        "mov.u32 a, %%tid.x; mov.u32 b, %%tid.y; mov.u32 c, %%tid.z; or.b32 a, a, b; or.b32 a, a, c;\n"
        "setp.eq.u32 first, a, 0;\n"
        "mov.u32 a, %%ntid.x; mov.u32 b, %%ntid.y; mov.u32 c, %%ntid.z; mul.lo.u32 a, a, b; mul.lo.u32 a, a, "
        "c;\n"
        "@first mbarrier.init.shared.b64 [%0], a; bar.sync 0; }" ::"r"(offset())
        : "memory");
  }

  COHORT_ASSEMBLY(group_barrier)
  COHORT_PRIMITIVE static std::uint64_t arrive() {
    std::uint64_t phase;
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(phase) : "r"(offset()) : "memory");
    return phase;
  }

  COHORT_ASSEMBLY(group_barrier)
  COHORT_PRIMITIVE static void wait(std::uint64_t phase) {
    asm volatile("{ .reg .pred done;\npoll: " COHORT_PTX_POLL
                 ".shared.b64 done, [%0], %1; @!done bra poll; }" ::"r"(offset()),
                 "l"(phase)
                 : "memory");
  }

  std::uint64_t state;
};

#undef COHORT_PTX_POLL

COHORT_PRIMITIVE arrival_state work_group_arrive() {
  if (!proved::all_come()) return {};
  arrival_counter::set();
  return {arrival_counter::arrive(), true};
}

COHORT_PRIMITIVE void work_group_wait(arrival_state own) {
  own.is_counted ? arrival_counter::wait(own.phase) : work_group_barrier();
}

#else

COHORT_PRIMITIVE arrival_state work_group_arrive() { return {}; }
COHORT_PRIMITIVE void work_group_wait(arrival_state) { work_group_barrier(); }

#endif

}  // namespace cohort::target
