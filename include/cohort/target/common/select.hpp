// The one switch: which target this compiler pass is for. A target is a folder of parts, and each header in
// cohort/target/ takes its part from there. CONTRIBUTING.md tells how to add one.
#pragma once

// The formatter would take the paths for divisions.
// clang-format off
#if defined(COHORT_WITH_PLUGIN) && !defined(COHORT_TARGET_FOLDER) && !defined(__CUDA__) && !defined(__HIP__)
// The host's pass or the CPU's. To test __SYCL_DEVICE_ONLY__ in the first would give every file the second.
#if __is_target_os(linux)
#define COHORT_TARGET_FOLDER cohort/target/cpu
#endif
#endif

// A target from outside Cohort's tree is named on the command line.
#ifndef COHORT_TARGET_FOLDER
#if defined(__HIP__) || (defined(__SYCL_DEVICE_ONLY__) && defined(__AMDGCN__))
#define COHORT_TARGET_FOLDER cohort/target/amd
// Not __CUDACC__, which programs ported from CUDA define by hand.
#elif defined(__CUDACC_VER_MAJOR__) || defined(__CUDA__) || (defined(__SYCL_DEVICE_ONLY__) && defined(__NVPTX__))
#define COHORT_TARGET_FOLDER cohort/target/cuda
#elif defined(__SYCL_DEVICE_ONLY__) && defined(__SYCL_NATIVE_CPU__)
#error "Cohort does not cover DPC++'s native_cpu target: use -fsycl-targets=spir64_x86_64"
#elif defined(__SYCL_DEVICE_ONLY__) && (defined(__SPIR__) || defined(__SPIRV__))
#define COHORT_TARGET_FOLDER cohort/target/spirv
#elif !defined(__SYCL_DEVICE_ONLY__) && defined(__linux__)
#define COHORT_TARGET_FOLDER cohort/target/cpu
#else
#error "Cohort has no target for this compiler pass. It has Linux CPUs, NVIDIA GPUs and SPIR-V; CONTRIBUTING.md tells how to add one"
#endif
#endif

#define COHORT_TARGET_PART(name) <COHORT_TARGET_FOLDER/name>
// clang-format on
