#include "backends/cuda/cuda_device.hpp"

#include <algorithm>
#include <atomic>

#include "backends/cuda/cuda_executor.hpp"
#include "backends/cuda/load_failure.hpp"
#include "runtime/settings.hpp"
#include "support/text.hpp"

namespace cohort::cuda {

using runtime::kernel_record;

namespace {

/// The pool is filled to the first whenever a queue is made, and keeps no more than the second.
constexpr std::size_t stocked_streams = 8;
constexpr std::size_t most_spare_streams = 16;

}  // namespace

CUcontext cuda_device::context() {
  if (is_open()) return context_;
  require_own_driver();
  const std::lock_guard lock(mutex_);
  if (is_open()) return context_;
  CUcontext opened = nullptr;
  if (const CUresult result = driver.cuDevicePrimaryCtxRetain(&opened, handle_); result != CUDA_SUCCESS) {
    throw support::error(sycl::errc::runtime, "opening ", selector, " (", facts.name,
                         ") failed: ", error_text(result),
                         ". See in nvidia-smi whether another process has it, or choose another GPU with "
                         "COHORT_DEVICE=cuda:N");
  }
  const context_scope scope(opened);
  unpromised_bytes_ = free_bytes();
  return context_ = opened;
}

CUstream cuda_device::new_stream() {
  const context_scope scope(context());
  CUstream made = nullptr;
  check(driver.cuStreamCreate(&made, CU_STREAM_NON_BLOCKING), "creating a stream");
  return made;
}

void cuda_device::stock_streams() {
  const std::lock_guard lock(streams_mutex_);
  while (spare_streams_.size() < stocked_streams) spare_streams_.push_back(new_stream());
}

CUstream cuda_device::borrow_stream() {
  const std::lock_guard lock(streams_mutex_);
  if (spare_streams_.empty()) return new_stream();
  CUstream oldest = spare_streams_.front();
  spare_streams_.pop_front();
  return oldest;
}

void cuda_device::give_back_stream(CUstream idle) {
  const context_scope scope(context());
  const std::lock_guard lock(streams_mutex_);
  if (spare_streams_.size() < most_spare_streams) return spare_streams_.push_back(idle);
  driver.cuStreamDestroy(idle);
}

loaded_function cuda_device::load_function(CUmodule module, const char* symbol, const kernel_record& kernel) {
  CUfunction function = nullptr;
  // The driver may have put off loading the module until now.
  check_loaded(driver.cuModuleGetFunction(&function, module, symbol), kernel, *this);
  const auto ask = [&](CUfunction_attribute which) {
    int answer = 0;
    check(driver.cuFuncGetAttribute(&answer, which, function), "loading a kernel");
    return static_cast<std::size_t>(answer);
  };
  const std::size_t private_bytes = ask(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  stack_.make_room(has_unbounded_stack(*cuda_code_of(kernel)->image), private_bytes);
  // Local accessors follow the static part at their own alignment. Beyond 48 KiB, a kernel has to opt in.
  constexpr std::size_t alignment = target::max_local_alignment;
  const std::size_t static_bytes =
      (ask(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + alignment - 1) / alignment * alignment;
  check(driver.cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  static_cast<int>(facts.local_mem_size - static_bytes)),
        "raising a kernel's local memory limit");
  return {function,
          {ask(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), static_bytes, private_bytes},
          static_cast<int>(ask(CU_FUNC_ATTRIBUTE_PTX_VERSION)),
          ask(CU_FUNC_ATTRIBUTE_NUM_REGS)};
}

const loaded_kernel& cuda_device::load(kernel_record& kernel) {
  require_own_driver();
  target::kernel_code* const code = cuda_code_of(kernel);
  const auto find = [&]() -> const loaded_kernel* {
    if (code == nullptr) return nullptr;
    const std::atomic_ref head(code->loaded);
    const auto* each = static_cast<const loaded_kernel*>(head.load(std::memory_order_acquire));
    while (each != nullptr && each->owner != this) each = each->next;
    return each;
  };
  if (const loaded_kernel* const found = find()) return *found;

  const context_scope scope(context());
  CUmodule module = modules.module_of(kernel);
  const auto load_with_versions = [&](const std::string& symbol) {
    loaded_function function = load_function(module, symbol.c_str(), kernel);
    function.versions = launcher.versions_of(kernel, symbol, function);
    return function;
  };
  loaded_kernel made{this, code, load_with_versions(code->symbol), {}, nullptr};
  // How many work-groups are resident under use_root_sync was promised for the general code.
  if (code->pointers != nullptr && runtime::the_settings().specialises != runtime::specialisation::off &&
      !kernel.demands.root_sync)
    made.disjoint = load_with_versions(std::string(code->symbol) + target::disjoint_suffix);

  loaded_kernel* const loaded = modules.keep(kernel, made);
  const std::atomic_ref head(code->loaded);
  void* first = head.load();
  do {
    loaded->next = static_cast<const loaded_kernel*>(first);
  } while (!head.compare_exchange_weak(first, loaded));
  return *loaded;
}

std::size_t cuda_device::resident_groups(kernel_record& kernel, std::size_t group_size,
                                         std::size_t local_bytes) {
  const context_scope scope(context());
  return resident_groups_of(load(kernel).general.handle, group_size, local_bytes);
}

std::size_t cuda_device::resident_groups_of(CUfunction function, std::size_t group_size,
                                            std::size_t local_bytes) const {
  int per_multiprocessor = 0;
  check(driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, function,
                                                           static_cast<int>(group_size), local_bytes),
        "asking how many work-groups fit");
  return static_cast<std::size_t>(per_multiprocessor) * facts.max_compute_units;
}

runtime::share_limits cuda_device::share_limits_of(runtime::kernel_record& kernel) {
  constexpr std::size_t items = target::work_items_per_gpu_share;
  return {items, resident_groups(kernel, items, 0)};
}

std::unique_ptr<runtime::executor> cuda_device::make_executor(
    runtime::queue_options options, const std::shared_ptr<runtime::error_log>& errors) {
  return std::make_unique<cuda_executor>(*this, options, errors);
}

}  // namespace cohort::cuda
