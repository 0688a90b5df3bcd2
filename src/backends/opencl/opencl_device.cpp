#include "backends/opencl/opencl_device.hpp"

#include <algorithm>

#include "backends/opencl/opencl_executor.hpp"
#include "support/text.hpp"

namespace cohort::opencl {

opencl_platform::opencl_platform(cl_platform_id handle, std::vector<cl_device_id> members,
                                 const usm_functions& functions)
    : platform{sycl::backend::opencl,
               "Cohort on " + ask_text(loader.clGetPlatformInfo, handle, cl_platform_info{CL_PLATFORM_NAME}),
               target::image_format::spirv_units},
      usm(functions),
      members_(std::move(members)) {}

cl_context opencl_platform::context() {
  require_own_driver();
  std::call_once(has_context_, [this] {
    cl_int result = CL_SUCCESS;
    context_ = loader.clCreateContext(nullptr, static_cast<cl_uint>(members_.size()), members_.data(),
                                      nullptr, nullptr, &result);
    check(result, "opening an OpenCL device");
  });
  return context_;
}

owned<cl_command_queue> opencl_device::new_queue(bool is_profiled) {
  cl_context context = driver.context();
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, is_profiled ? CL_QUEUE_PROFILING_ENABLE : 0U,
                                            0};
  cl_int result = CL_SUCCESS;
  owned<cl_command_queue> made(
      loader.clCreateCommandQueueWithProperties(context, handle, properties, &result));
  check(result, "creating a queue");
  return made;
}

void* opencl_device::allocate(sycl::usm::alloc kind, std::size_t bytes) {
  cl_context context = driver.context();
  if (bytes > facts.max_mem_alloc_size) return nullptr;
  // A driver takes no larger alignment than that of OpenCL's largest type, so the rest is made up here.
  constexpr cl_uint largest_type = 128;
  static_assert(allocation_alignment == 2 * largest_type);
  bytes += largest_type;
  const usm_functions& usm = driver.usm;
  void* const start = kind == sycl::usm::alloc::host
                          ? usm.clHostMemAllocINTEL(context, nullptr, bytes, largest_type, nullptr)
                      : kind == sycl::usm::alloc::shared
                          ? usm.clSharedMemAllocINTEL(context, handle, nullptr, bytes, largest_type, nullptr)
                          : usm.clDeviceMemAllocINTEL(context, handle, nullptr, bytes, largest_type, nullptr);
  return static_cast<std::byte*>(start) + reinterpret_cast<std::uintptr_t>(start) % allocation_alignment;
}

void opencl_device::release(sycl::usm::alloc, void* address) {
  if (loader.is_of_parent) return;
  cl_context context = driver.context();
  void* const start = ask<void*>(driver.usm.clGetMemAllocInfoINTEL, context, address,
                                 cl_mem_info_intel{CL_MEM_ALLOC_BASE_PTR_INTEL});
  driver.usm.clMemFreeINTEL(context, start);
}

void opencl_device::copy_now(void* destination, const void* source, std::size_t bytes) {
  require_own_driver();
  if (bytes == 0) return;
  std::call_once(has_copy_queue_, [this] { copy_queue_ = new_queue(false); });
  check(driver.usm.clEnqueueMemcpyINTEL(copy_queue_.get(), CL_TRUE, destination, source, bytes, 0, nullptr,
                                        nullptr),
        "a copy");
}

std::unique_ptr<runtime::executor> opencl_device::make_executor(
    runtime::queue_options options, const std::shared_ptr<runtime::error_log>& errors) {
  return std::make_unique<opencl_executor>(*this, options, errors);
}

void opencl_device::divide_range(runtime::launch_plan& plan, std::size_t max_group_size) const {
  divide_into_tiles(plan, max_group_size);
  if (std::ranges::max(plan.groups) <= target::max_groups_along_axis) return;
  throw support::error(sycl::errc::nd_range, "a range of ", std::ranges::max(plan.info.extent),
                       " in one dimension is too long for ", facts.name, ". Loop in the kernel");
}

runtime::share_limits opencl_device::share_limits_of(runtime::kernel_record&) {
  // A GPU's compute unit has about as many lanes at work as a share has work-items.
  return {target::work_items_per_gpu_share, std::size_t{facts.max_compute_units} * (is_gpu() ? 1 : 4)};
}

bool opencl_device::has(std::string_view aspect) const {
  return std::ranges::any_of(facts.aspects,
                             [&](sycl::aspect each) { return runtime::aspect_name(each) == aspect; });
}

}  // namespace cohort::opencl
