#include "backends/cuda/kernel_memory.hpp"

#include "runtime/kernel_text.hpp"
#include "support/text.hpp"

namespace cohort::cuda {
namespace {

sycl::exception describe(const target::fault_report& fault) {
  const std::string kernel = runtime::kernel_name(*static_cast<const runtime::kernel_record*>(fault.kernel));
  if (fault.kind == target::fault_kind::root_sync_missing) {
    return support::error(sycl::errc::invalid, "kernel ", kernel, ": ", runtime::root_sync_missing);
  }
  return support::error(sycl::errc::kernel, "kernel ", kernel, ": ",
                        runtime::left_root_barrier(fault.group, fault.barriers_passed));
}

}  // namespace

kernel_memory::kernel_memory(cuda_device& gpu)
    : gpu_(gpu),
      scratch_(gpu.scratch),
      fault_(static_cast<target::fault_report*>(gpu.borrow(cuda_device::spare::fault_report))) {
  *fault_ = {};
}

kernel_memory::~kernel_memory() {
  if (driver.is_of_parent) {
    scratch_.abandon();
    return;
  }
  gpu_.give_back(cuda_device::spare::fault_report, fault_);
  if (root_memory_ != nullptr) gpu_.give_back(cuda_device::spare::root_memory, root_memory_);
}

void kernel_memory::provide(const sycl::detail::operation& kernel, runtime::launch_plan& plan,
                            CUstream stream) {
  target::launch_info& info = plan.info;
  info.fault = fault_;
  info.kernel = kernel.launch.kernel;
  if (kernel.launch.scratch != nullptr) scratch_.provide(kernel.launch, plan.group_count());
  if (!kernel.launch.kernel->demands.root_sync) return;
  if (root_memory_ == nullptr)
    root_memory_ = static_cast<std::byte*>(gpu_.borrow(cuda_device::spare::root_memory));
  info.root = reinterpret_cast<target::root_counters*>(root_memory_);
  info.root_scratch = root_memory_ + sizeof(target::root_counters);
  check(driver.cuMemsetD32Async(device_address(info.root), 0, sizeof(target::root_counters) / 4, stream),
        "clearing the root barrier");
}

bool kernel_memory::has_fault() const {
  return std::atomic_ref(fault_->kind).load() != target::fault_kind::none;
}

void kernel_memory::report_fault(runtime::error_log& errors) {
  if (!has_fault()) return;
  errors.add(std::make_exception_ptr(describe(*fault_)));
  std::atomic_ref(fault_->kind).store(target::fault_kind::none);
}

}  // namespace cohort::cuda
