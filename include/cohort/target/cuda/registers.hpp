// NVIDIA's special registers, in the spelling that each compiler knows the ranges of.
#pragma once

#include <cohort/target/common/qualifiers.hpp>

#if defined(__SYCL_CUDA_ARCH__)
#define COHORT_CUDA_ARCH __SYCL_CUDA_ARCH__
#elif defined(__CUDA_ARCH__)
#define COHORT_CUDA_ARCH __CUDA_ARCH__
#else
#define COHORT_CUDA_ARCH 0  // A CUDA compiler's host pass, which parses kernels but does not compile them.
#endif

#ifdef __NVCC__
#define COHORT_THREAD_ID(axis) threadIdx.axis
#define COHORT_BLOCK_SIZE(axis) blockDim.axis
#define COHORT_BLOCK_ID(axis) blockIdx.axis
#define COHORT_GRID_SIZE(axis) gridDim.axis
#define COHORT_LANE_REGISTER(name)                \
  [] {                                            \
    unsigned bits;                                \
    asm("mov.u32 %0, %%" #name ";" : "=r"(bits)); \
    return bits;                                  \
  }()
#define COHORT_REGISTER(name, axis) COHORT_LANE_REGISTER(name.axis)
#else
#define COHORT_REGISTER(name, axis) COHORT_LANE_REGISTER(name##_##axis)
// Unlike assembly, these can leave a branch, and so a loop, with all that is computed from them.
#define COHORT_LANE_REGISTER(name) static_cast<unsigned>(__nvvm_read_ptx_sreg_##name())
#define COHORT_THREAD_ID(axis) static_cast<unsigned>(__nvvm_read_ptx_sreg_tid_##axis())
#define COHORT_BLOCK_SIZE(axis) static_cast<unsigned>(__nvvm_read_ptx_sreg_ntid_##axis())
#define COHORT_BLOCK_ID(axis) static_cast<unsigned>(__nvvm_read_ptx_sreg_ctaid_##axis())
#define COHORT_GRID_SIZE(axis) static_cast<unsigned>(__nvvm_read_ptx_sreg_nctaid_##axis())
#endif
