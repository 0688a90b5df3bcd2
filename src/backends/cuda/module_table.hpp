// The program's images on one GPU.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "backends/cuda/driver.hpp"
#include "runtime/device.hpp"
#include "runtime/modules.hpp"

namespace cohort::cuda {

class cuda_device;
class kernel_versions;

/// Null if the kernel was built without any.
inline target::kernel_code* cuda_code_of(const runtime::kernel_record& kernel) {
  return target::find_code(kernel, target::image_format::cuda_fatbin);
}

struct loaded_function {
  CUfunction handle = nullptr;
  runtime::kernel_resources resources{};
  int architecture = 0;  ///< Of the PTX that it was made from.
  std::size_t registers = 0;
  std::shared_ptr<kernel_versions> versions{};  ///< Null unless it may be specialised.
};

/// A kernel on one GPU. A kernel_code heads the list of these.
struct loaded_kernel {
  const cuda_device* owner;
  const target::kernel_code* code;
  loaded_function general;
  loaded_function disjoint;  ///< Its twin. Empty if it has none, or may not use it.
  const loaded_kernel* next;
};

/// Its members need the GPU's context to be current.
class module_table {
 public:
  explicit module_table(cuda_device& gpu);

  /// Loads the kernel's image on first use, linked with the SYCL_EXTERNAL functions that it calls.
  CUmodule module_of(const runtime::kernel_record& kernel);

  /// A module of `code`, which was compiled from the kernel's image. The caller unloads it.
  CUmodule load_copy(const runtime::kernel_record& kernel, const void* code);

  /// The result lasts as long as the kernel's record.
  loaded_kernel* keep(const runtime::kernel_record& kernel, const loaded_kernel& loaded);

 private:
  CUmodule with_variables(CUmodule loaded, const std::vector<const target::image*>& images);
  void point_to_variables(CUmodule module, const target::image& image);
  void forget(const runtime::module_span& closing);

  cuda_device& gpu_;
  std::mutex modules_mutex_;
  std::map<const target::image*, CUmodule> modules_;
  std::multimap<const runtime::kernel_record*, loaded_kernel> kernels_;
};

/// Of the image, or of any that it is linked with.
bool has_unbounded_stack(const target::image& image);

}  // namespace cohort::cuda
