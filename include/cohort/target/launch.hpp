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

struct compiled_kernel;

/// A device_global that an image uses.
struct gpu_variable {
  const char* slot;  ///< The image's constant that must point to the GPU's copy.
  const void* on_host;
  std::size_t bytes;
};

/// The kernels, or the SYCL_EXTERNAL functions, of one source file: a CUDA fat binary.
struct gpu_image {
  const void* data;
  const char* architectures;                 ///< As given to --gpu.
  const gpu_image* const* needed = nullptr;  ///< Those that define what it calls, up to a null one.
  const gpu_variable* variables = nullptr;   ///< Up to a null slot.
};

/// The plugin has each object file call this before main.
extern "C" void __cohort_register_gpu_image(const gpu_image* image);

/// A run of a kernel object's bytes, where the GPU's pass has laid the object out otherwise than the host's.
/// The last of a list has no bytes, and its `to` is the size of the GPU's object.
struct capture_move {
  std::size_t from;
  std::size_t to;
  std::size_t bytes;
};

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

#ifdef COHORT_WITH_GPU_IMAGE
extern "C" const gpu_image __cohort_gpu_image;  // The plugin defines it, once in each object file.
template <class Entry>
inline constexpr const gpu_image* gpu_image_of = &__cohort_gpu_image;
#else
template <class Entry>
inline constexpr const gpu_image* gpu_image_of = nullptr;
#endif

}  // namespace cohort::target
