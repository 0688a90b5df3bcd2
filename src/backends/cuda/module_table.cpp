#include "backends/cuda/module_table.hpp"

#include <algorithm>
#include <iterator>
#include <memory>

#include "backends/cuda/cuda_device.hpp"
#include "backends/cuda/gpus.hpp"
#include "backends/cuda/load_failure.hpp"
#include "runtime/images.hpp"
#include "runtime/kernel_text.hpp"
#include "support/text.hpp"

namespace cohort::cuda {
namespace {

CUmodule load_linked(const std::vector<const target::image*>& images) {
  char log[4096] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, reinterpret_cast<void*>(sizeof log)};
  const auto check_link = [&](CUresult result) {
    if (result == CUDA_SUCCESS) return;
    throw support::error(sycl::errc::build, "linking SYCL_EXTERNAL functions failed: ", error_text(result),
                         ". ", log, " Compile every file with the same declarations and the same --gpu");
  };
  CUlinkState state = nullptr;
  check_link(driver.cuLinkCreate(std::size(options), options, values, &state));
  const std::unique_ptr<CUlinkState_st, decltype(driver.cuLinkDestroy)> owner(state, driver.cuLinkDestroy);
  for (const target::image* const image : images) {
    check_link(driver.cuLinkAddData(state, CU_JIT_INPUT_FATBINARY, const_cast<void*>(image->data),
                                    image->size, "an object file", 0, nullptr, nullptr));
  }
  void* linked = nullptr;
  std::size_t bytes = 0;
  check_link(driver.cuLinkComplete(state, &linked, &bytes));
  CUmodule module = nullptr;
  check(driver.cuModuleLoadData(&module, linked), "loading the program's GPU code");
  return module;
}

}  // namespace

bool has_unbounded_stack(const target::image& image) {
  return std::ranges::any_of(runtime::closure_of(&image), &target::image::has_unbounded_stack);
}

module_table::module_table(cuda_device& gpu) : gpu_(gpu) {
  runtime::when_module_closes([this](const runtime::module_span& closing) { forget(closing); });
}

void module_table::forget(const runtime::module_span& closing) {
  const std::lock_guard lock(modules_mutex_);
  if (kernels_.empty() && modules_.empty()) return;
  const context_scope scope(gpu_.context());
  std::erase_if(kernels_, [&](const auto& loaded) { return closing.holds(loaded.first); });
  std::erase_if(modules_, [&](const auto& loaded) {
    if (!closing.holds(loaded.first)) return false;
    driver.cuModuleUnload(loaded.second);
    return true;
  });
}

loaded_kernel* module_table::keep(const runtime::kernel_record& kernel, const loaded_kernel& loaded) {
  const std::lock_guard lock(modules_mutex_);
  return &kernels_.emplace(&kernel, loaded)->second;
}

CUmodule module_table::module_of(const runtime::kernel_record& kernel) {
  const target::kernel_code* const code = cuda_code_of(kernel);
  const auto refuse = [&](const std::string& why) {
    return support::error(sycl::errc::kernel_not_supported, "kernel ", runtime::kernel_name(kernel),
                          " cannot run on ", gpu_.facts.name, ": ", why,
                          ". Compile its file with cohort++ --gpu=sm_", gpu_.architecture());
  };
  if (code == nullptr) throw refuse("it was built without GPU code");
  const std::lock_guard lock(modules_mutex_);
  if (const auto found = modules_.find(code->image); found != modules_.end()) return found->second;

  const std::vector<const target::image*> images = runtime::closure_of(code->image);
  const auto built_for = [&](const target::image* image) {
    return text(image == images.front() ? "it" : "a SYCL_EXTERNAL function that its file calls",
                " was built for ", image->architectures);
  };
  // The driver's linker would pass over such an image without a word.
  for (const target::image* const image : images) {
    if (!runs_on(image->architectures, gpu_.architecture())) throw refuse(built_for(image));
  }
  return modules_[code->image] = images.size() == 1 ? load_copy(kernel, code->image->data)
                                                    : with_variables(load_linked(images), images);
}

CUmodule module_table::load_copy(const runtime::kernel_record& kernel, const void* code) {
  CUmodule loaded = nullptr;
  check_loaded(driver.cuModuleLoadData(&loaded, code), kernel, gpu_);
  return with_variables(loaded, {cuda_code_of(kernel)->image});
}

CUmodule module_table::with_variables(CUmodule loaded, const std::vector<const target::image*>& images) {
  std::unique_ptr<CUmod_st, decltype(driver.cuModuleUnload)> module(loaded, driver.cuModuleUnload);
  for (const target::image* const image : images) point_to_variables(loaded, *image);
  return module.release();
}

void module_table::point_to_variables(CUmodule module, const target::image& image) {
  for (const target::image_variable* each = image.variables; each != nullptr && each->slot != nullptr;
       ++each) {
    CUdeviceptr slot = 0;
    const CUresult result = driver.cuModuleGetGlobal(&slot, nullptr, module, each->slot);
    if (result == CUDA_ERROR_NOT_FOUND) continue;  // No code that was kept uses it.
    check(result, "finding a device_global");
    const void* const copy = gpu_.globals.address_for(each->on_host);
    gpu_.copy_now(reinterpret_cast<void*>(slot), static_cast<const void*>(&copy), sizeof copy);
  }
}

}  // namespace cohort::cuda
