#include "cuda/cuda_device.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "cuda/cuda_executor.hpp"
#include "runtime/text.hpp"

namespace cohort::cuda {

using runtime::kernel_record;

CUcontext cuda_device::context() {
  std::call_once(has_context_, [this] {
    check(driver.cuDevicePrimaryCtxRetain(&context_, handle_), "opening the GPU");
    const context_scope scope(context_);
    std::size_t total = 0;
    check(driver.cuMemGetInfo(&unpromised_bytes_, &total), "asking for the GPU's free memory");
  });
  return context_;
}

void* cuda_device::allocate(sycl::usm::alloc kind, std::size_t bytes) {
  const context_scope scope(context());
  if (kind == sycl::usm::alloc::host) {
    void* memory = nullptr;
    const unsigned flags = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
    return driver.cuMemHostAlloc(&memory, bytes, flags) == CUDA_SUCCESS ? memory : nullptr;
  }
  const std::lock_guard lock(mutex_);
  CUdeviceptr address = 0;
  if (kind == sycl::usm::alloc::shared) {
    // The driver would grant more than the card has, and paging that can hang it.
    std::size_t free = 0;
    std::size_t total = 0;
    if (driver.cuMemGetInfo(&free, &total) != CUDA_SUCCESS || bytes > std::min(free, unpromised_bytes_))
      return nullptr;
    if (driver.cuMemAllocManaged(&address, bytes, CU_MEM_ATTACH_GLOBAL) != CUDA_SUCCESS) return nullptr;
  } else if (driver.cuMemAlloc(&address, bytes) != CUDA_SUCCESS) {
    return nullptr;
  }
  void* const memory = reinterpret_cast<void*>(address);
  unpromised_bytes_ -= allocation_sizes_[memory] = std::min(bytes, unpromised_bytes_);
  return memory;
}

// A free fails only once the context is lost, which the queue reports, or the driver has shut down.
void cuda_device::release(sycl::usm::alloc kind, void* address) {
  const context_scope scope(context());
  if (kind == sycl::usm::alloc::host) {
    driver.cuMemFreeHost(address);
    return;
  }
  std::unique_lock lock(mutex_);
  unpromised_bytes_ += allocation_sizes_.extract(address).mapped();
  lock.unlock();
  driver.cuMemFree(device_address(address));
}

void* cuda_device::borrow(spare kind) {
  std::unique_lock lock(mutex_);
  if (auto node = spares_.extract(kind)) return node.mapped();
  lock.unlock();
  const std::size_t most_groups =
      std::size_t{attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR)} * facts.max_compute_units;
  void* const memory =
      kind == spare::fault_report
          ? allocate(sycl::usm::alloc::host, sizeof(target::fault_report))
          : allocate(sycl::usm::alloc::device,
                     sizeof(target::root_counters) + 2 * most_groups * target::max_root_value_bytes);
  if (memory != nullptr) return memory;
  throw runtime::error(sycl::errc::memory_allocation, facts.name,
                       " has no memory left for a queue's own use, or an earlier kernel failed. Free some");
}

void cuda_device::give_back(spare kind, void* memory) {
  const std::lock_guard lock(mutex_);
  spares_.emplace(kind, memory);
}

cuda_device::scratch_block cuda_device::borrow_scratch(std::size_t half_bytes) {
  std::unique_lock lock(mutex_);
  if (const auto found = spare_scratch_.lower_bound(half_bytes); found != spare_scratch_.end()) {
    const auto node = spare_scratch_.extract(found);
    return {node.mapped(), node.key()};
  }
  lock.unlock();
  half_bytes = std::bit_ceil(std::max<std::size_t>(half_bytes, 1 << 16));
  void* const memory = allocate(sycl::usm::alloc::device, 2 * half_bytes);
  if (memory == nullptr) {
    throw runtime::error(
        sycl::errc::memory_allocation, facts.name, " lacks ", 2 * half_bytes,
        " bytes for a reduction's partial results. Use fewer work-groups, or free some memory");
  }
  zero_now(memory, half_bytes);
  return {static_cast<std::byte*>(memory), half_bytes};
}

void cuda_device::give_back(scratch_block block) {
  const std::lock_guard lock(mutex_);
  spare_scratch_.emplace(block.half_bytes, block.start);
}

void cuda_device::copy_now(void* destination, const void* source, std::size_t bytes) {
  const context_scope scope(context());
  check(driver.cuMemcpyAsync(device_address(destination), device_address(source), bytes, nullptr), "a copy");
  check(driver.cuStreamSynchronize(nullptr), "a copy");
}

void cuda_device::zero_now(void* destination, std::size_t bytes) {
  const context_scope scope(context());
  check(driver.cuMemsetD8Async(device_address(destination), 0, bytes, nullptr), "a fill");
  check(driver.cuStreamSynchronize(nullptr), "a fill");
}

const loaded_kernel& cuda_device::load(kernel_record& kernel) {
  const std::atomic_ref head(kernel.loaded_on_gpu);
  const auto find = [&]() -> const loaded_kernel* {
    const auto* each = static_cast<const loaded_kernel*>(head.load(std::memory_order_acquire));
    while (each != nullptr && each->owner != this) each = each->next;
    return each;
  };
  if (const loaded_kernel* const found = find()) return *found;

  const context_scope scope(context());
  CUfunction function = nullptr;
  const CUresult result = driver.cuModuleGetFunction(&function, modules.module_of(kernel), kernel.gpu_symbol);
  if (result == CUDA_ERROR_NOT_FOUND) {
    throw runtime::error(
        sycl::errc::kernel_not_supported, "kernel ", runtime::kernel_name(kernel),
        " differs between the CPU's and the GPU's compiler pass. Keep lambdas and captures out of "
        "#ifdef __SYCL_DEVICE_ONLY__, and capture no long double");
  }
  check(result, "loading a kernel");
  int max_threads = 0;
  int static_bytes = 0;
  check(driver.cuFuncGetAttribute(&max_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function),
        "loading a kernel");
  check(driver.cuFuncGetAttribute(&static_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function),
        "loading a kernel");
  int private_bytes = 0;
  check(driver.cuFuncGetAttribute(&private_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function),
        "loading a kernel");
  // Local accessors follow the static part at their own alignment. Beyond 48 KiB, a kernel has to opt in.
  constexpr int alignment = target::max_local_alignment;
  static_bytes = (static_bytes + alignment - 1) / alignment * alignment;
  check(driver.cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  static_cast<int>(facts.local_mem_size) - static_bytes),
        "raising a kernel's local memory limit");

  auto* const loaded =
      new loaded_kernel{this,
                        function,
                        {static_cast<std::size_t>(max_threads), static_cast<std::size_t>(static_bytes),
                         static_cast<std::size_t>(private_bytes)},
                        nullptr};
  void* first = head.load();
  do {
    loaded->next = static_cast<const loaded_kernel*>(first);
  } while (!head.compare_exchange_weak(first, loaded));
  return *loaded;
}

std::size_t cuda_device::resident_groups(kernel_record& kernel, std::size_t group_size,
                                         std::size_t local_bytes) {
  const context_scope scope(context());
  int per_multiprocessor = 0;
  check(driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, load(kernel).function,
                                                           static_cast<int>(group_size), local_bytes),
        "asking how many work-groups fit");
  return static_cast<std::size_t>(per_multiprocessor) * facts.max_compute_units;
}

runtime::share_limits cuda_device::share_limits_of(runtime::kernel_record& kernel) {
  constexpr std::size_t items = sycl::detail::work_items_per_gpu_share;
  return {items, resident_groups(kernel, items, 0)};
}

void cuda_device::divide_range(runtime::launch_plan& plan, std::size_t max_group_size) const {
  const auto divide = [&](const std::size_t (&extent)[3]) {
    std::size_t room = std::bit_floor(std::min<std::size_t>(max_group_size, 256));
    bool fits = true;
    for (int axis = 0; axis < 3; ++axis) {
      plan.local[axis] =
          std::min(std::bit_ceil(std::min(extent[axis], room)), facts.max_work_item_axes[axis]);
      plan.groups[axis] = (extent[axis] - 1) / plan.local[axis] + 1;
      room /= plan.local[axis];
      fits = fits && plan.groups[axis] <= facts.max_work_group_axes[axis];
    }
    return fits;
  };
  if (divide(plan.info.extent)) return;
  plan.info.is_flattened = true;
  divide({plan.work_items, 1, 1});
}

std::unique_ptr<runtime::executor> cuda_device::make_executor(
    runtime::queue_options options, const std::shared_ptr<runtime::error_log>& errors) {
  return std::make_unique<cuda_executor>(*this, options, errors);
}

}  // namespace cohort::cuda
