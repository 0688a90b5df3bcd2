// CPU: the switch from one work-item's fiber to another's.
//
// Boost.Context does it on any processor. On x86-64 its switch also saves the floating-point control words,
// which work-items share anyway, and that takes longer than everything else in a barrier. There the switch is
// these few instructions, inlined so that the compiler saves only the registers that are live.
#pragma once

#include <cohort/target/common/qualifiers.hpp>

// COHORT_PORTABLE_SWITCH is for a test that has its own copy of the scheduler: the two must agree.
#if defined(__x86_64__) && !defined(COHORT_PORTABLE_SWITCH)
#define COHORT_INLINE_SWITCH 1
#else
#define COHORT_INLINE_SWITCH 0
#endif

namespace cohort::target {

#if COHORT_INLINE_SWITCH

/// Where a fiber stopped. Kept off its stack, so that a switch touches as few cache lines as it can.
struct fiber_context {
  void* stack_pointer;
  void* frame_pointer;
  void* instruction;
};

COHORT_PRIMITIVE void prefetch_stack(const fiber_context& of) { __builtin_prefetch(of.stack_pointer); }

/// Leaves the caller's context in `*save`, and resumes `*next`.
COHORT_PRIMITIVE void switch_fiber(const fiber_context* next, fiber_context* save) {
  asm volatile(
      "mov (%%rdi), %%rcx\n\t"  // Loads go first: some systems let no load overtake a store.
      "mov 8(%%rdi), %%rdx\n\t"
      "mov 16(%%rdi), %%rdi\n\t"
      "lea 1f(%%rip), %%rax\n\t"
      "mov %%rsp, (%%rsi)\n\t"
      "mov %%rbp, 8(%%rsi)\n\t"
      "mov %%rax, 16(%%rsi)\n\t"
      "mov %%rcx, %%rsp\n\t"
      "mov %%rdx, %%rbp\n\t"
      "jmp *%%rdi\n"
      "1:"
      : "+D"(next), "+S"(save)
      :
      : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
#ifdef __APX_F__
        "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25", "r26", "r27", "r28", "r29",
        "r30", "r31",
#endif
#if defined(__AVX512F__) || defined(__clang__)
        "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25", "xmm26",
        "xmm27", "xmm28", "xmm29", "xmm30", "xmm31", "k0", "k1", "k2", "k3", "k4", "k5", "k6", "k7",
#endif
        "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",
        "xmm12", "xmm13", "xmm14", "xmm15", "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)",
        "st(7)", "cc", "memory");
}

#else

using fiber_context = void*;

COHORT_PRIMITIVE void prefetch_stack(fiber_context of) { __builtin_prefetch(of); }

/// Leaves the caller's context in `*save`, and resumes `*next`.
void switch_fiber(const fiber_context* next, fiber_context* save);

#endif

}  // namespace cohort::target
