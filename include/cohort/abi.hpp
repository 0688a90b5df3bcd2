// All that the headers, the plugin and the runtime share: records, symbols and the texts of annotations.
// Each of the three includes this file, which includes nothing else of Cohort.
#pragma once

#include <cstddef>
#include <cstdint>

// Raise it in a release that changes any of them. The build reads it here, for the runtime's soname.
#define COHORT_ABI 2

#if defined(COHORT_WITH_PLUGIN) && COHORT_WITH_PLUGIN != COHORT_ABI
#error "These headers are of another release of Cohort than this cohort++. Remove the -I that finds them"
#endif

/// On a function. Its argument is a kernel_demands, for each kernel that leads to the function.
#define COHORT_DEMANDS_ANNOTATION "cohort.demands"

namespace cohort::runtime {
class timeline_recorder;
}

namespace cohort::target {

inline constexpr unsigned abi_version = COHORT_ABI;

// Images

/// The tags of images. Each module has its own copy of the text, so compare that and not the address.
namespace image_format {
inline constexpr const char* cuda_fatbin = "cuda-fatbin";
}

/// A device_global that an image uses.
struct image_variable {
  const char* slot;  ///< The image's constant that must point to the device's copy.
  const void* on_host;
  std::size_t bytes;
};

/// The kernels, or the SYCL_EXTERNAL functions, of one source file, in a format that a back end loads.
struct image {
  const char* format;
  const void* data = nullptr;
  std::size_t size = 0;
  const char* architectures = "";  ///< As given to --gpu, with commas between.
  /// Those that define what it calls, up to a null one. Null for none.
  const image* const* needed = nullptr;
  const image_variable* variables = nullptr;  ///< Up to a null slot. Null for none.
};

/// The plugin has each object file call this before main, for each of its images.
extern "C" void __cohort_register_image(const image* embedded);

// Kernels

/// A run of a kernel object's bytes, where a device's compiler pass has laid the object out otherwise than
/// the host's. The last of a list has no bytes, and its `to` is the size of the device's object.
struct capture_move {
  std::size_t from;
  std::size_t to;
  std::size_t bytes;
};

/// A kernel's code in one image.
struct kernel_code {
  kernel_code* next = nullptr;
  const target::image* image = nullptr;
  const char* symbol = nullptr;
  const capture_move* captures = nullptr;  ///< Null if the host's object can be passed as it is.
  void* loaded = nullptr;                  ///< The cache of the back end that takes the image's format.
};

/// What a kernel demands of a device and of a launch. Zero means no demand.
struct kernel_demands {
  std::uint32_t sub_group_size;
  std::size_t work_group_size[3];  ///< Fastest axis first.
  std::uint64_t aspects;           ///< A bit for each.
  bool root_sync;
};

struct compiled_kernel;

/// One for each kernel in a module.
struct kernel_record {
  const char* (*signature)() = nullptr;             ///< A function signature with the kernel's name in it.
  void (*run_on_cpu)(const void* entry) = nullptr;  ///< Null if the kernel has no code for the CPU.
  const compiled_kernel* compiled = nullptr;        ///< The CPU's vector code. The plugin sets it.
  kernel_code* code = nullptr;  ///< The plugin puts a node in front for each image that has the kernel.
  runtime::timeline_recorder& (*timeline)() = nullptr;
  kernel_demands demands = {};
  std::size_t entry_bytes = 0;
};

/// Null if no image of that format has the kernel.
inline kernel_code* find_code(const kernel_record& kernel, const char* format) {
  kernel_code* code = kernel.code;
  while (code != nullptr && __builtin_strcmp(code->image->format, format) != 0) code = code->next;
  return code;
}

}  // namespace cohort::target
