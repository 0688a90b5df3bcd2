// The primitives that need Cohort's runtime: kernel entries, local memory and the root barrier.
#pragma once

#include <cohort/abi.hpp>
#include <cohort/target/target.hpp>

#if !COHORT_HAS_RUNTIME
#error "This header needs Cohort's runtime. Under a CUDA compiler, include <cohort/device.hpp> instead."
#elif COHORT_TARGET_CUDA
#include <cohort/target/cuda/entry.hpp>
#include <cohort/target/cuda/root_barrier.hpp>
#else
#include <cohort/target/cpu/entry.hpp>
#include <cohort/target/cpu/root_barrier.hpp>
#endif

#if COHORT_TARGET_CUDA
#define SYCL_EXTERNAL __attribute__((cohort_external))
#else
#define SYCL_EXTERNAL
#endif

namespace cohort::target {

#if !COHORT_TARGET_CUDA
struct native_root_steps {};
#endif

/// The parts of a root barrier that the target offers one by one, found with `requires`.
template <class T>
struct root_steps : native_root_steps {};

/// Puts into a kernel's record the code that this compiler pass makes of it. `run` calls an Entry. A GPU's
/// code is of another pass, so the plugin adds that.
template <class Entry>
constexpr void add_code(kernel_record& record, void (*run)(const void* entry)) {
  record.run_on_cpu = run;
}

/// clang wants a type to name each kernel by. The plugin then chooses the symbol.
template <class Entry>
struct gpu_kernel;

#if COHORT_TARGET_CUDA
template <class Entry>
[[clang::sycl_kernel_entry_point(gpu_kernel<Entry>)]] void gpu_entry(launch_info, Entry entry) {
  entry();
}
#endif

/// Makes the GPU pass compile `entry`.
template <class Entry>
void include_in_gpu_image([[maybe_unused]] const Entry& entry) {
#if COHORT_TARGET_CUDA
  gpu_entry(launch_info{}, entry);
#endif
}

}  // namespace cohort::target
