// The function qualifiers that this compiler needs, and whether Cohort's runtime is there.
#pragma once

// Not __CUDACC__, which programs ported from CUDA define by hand.
#if defined(__CUDACC_VER_MAJOR__) || defined(__CUDA__) || defined(__HIP__)
// The device-headers route: a CUDA compiler, and no Cohort runtime.
#define COHORT_HAS_RUNTIME 0
#define COHORT_ANYWHERE __attribute__((host)) __attribute__((device))
#define COHORT_IN_KERNEL __attribute__((device))
#else
#define COHORT_HAS_RUNTIME 1
#define COHORT_ANYWHERE
#define COHORT_IN_KERNEL
#endif

// DPC++ with -fsycl, in any pass. It brings its own SYCL, and takes only <cohort/location.hpp> from Cohort.
// cohort++ may define the same macros, but always its own too.
#ifdef __COHORT__
#define COHORT_IN_DPCPP 0
#elif defined(__SYCL_UNNAMED_LAMBDA__) ||                                \
    (defined(__INTEL_LLVM_COMPILER) && defined(SYCL_LANGUAGE_VERSION) && \
     !defined(SYCL_IMPLEMENTATION_COHORT))
#define COHORT_IN_DPCPP 1
#else
#define COHORT_IN_DPCPP 0
#endif

#if COHORT_IN_DPCPP && defined(SYCL_IMPLEMENTATION_COHORT)
#error "Cohort's <sycl/sycl.hpp> hides DPC++'s: give Cohort's include directory with -idirafter, not -I"
#endif

// Primitives are inlined even at -O0: a call around one instruction would dominate a debug build.
#define COHORT_PRIMITIVE COHORT_IN_KERNEL __attribute__((always_inline)) inline

// A collective is inlined whenever the compiler optimises: even a call on its rare path costs registers.
#ifdef __OPTIMIZE__
#define COHORT_COLLECTIVE COHORT_PRIMITIVE
#else
#define COHORT_COLLECTIVE COHORT_IN_KERNEL inline
#endif
