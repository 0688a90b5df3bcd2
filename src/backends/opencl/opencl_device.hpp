// One OpenCL device: its facts, its memory and its built kernels.
#pragma once

#include <algorithm>
#include <cohort/target/spirv/devices.hpp>
#include <mutex>

#include "backends/opencl/kernel_table.hpp"
#include "runtime/device_globals.hpp"
#include "runtime/scratch_pool.hpp"

namespace cohort::opencl {

/// One driver. Its devices share a context, and so their memory and their events.
class opencl_platform : public runtime::platform {
 public:
  opencl_platform(cl_platform_id handle, std::vector<cl_device_id> members, const usm_functions& functions);

  /// It is created on first use.
  cl_context context();

  const usm_functions usm;

 private:
  std::vector<cl_device_id> members_;
  std::once_flag has_context_;
  cl_context context_ = nullptr;
};

std::vector<std::string> extensions_of(cl_device_id device);

class opencl_device final : public runtime::device {
 public:
  opencl_device(opencl_platform& owner, cl_device_id own);

  void* allocate(sycl::usm::alloc kind, std::size_t bytes) override;
  void release(sycl::usm::alloc kind, void* address) override;
  void copy_now(void* destination, const void* source, std::size_t bytes) override;
  std::unique_ptr<runtime::executor> make_executor(
      runtime::queue_options options, const std::shared_ptr<runtime::error_log>& errors) override;

  runtime::kernel_resources resources_of(runtime::kernel_record& kernel) override {
    return kernels.load(kernel).resources;
  }
  bool runs_sub_groups_of(std::size_t size) const override {
    return std::ranges::count(lane_counts_, size) != 0;
  }
  void divide_range(runtime::launch_plan& plan, std::size_t max_group_size) const override;
  /// OpenCL promises no more.
  std::size_t resident_groups(runtime::kernel_record&, std::size_t, std::size_t) override { return 1; }
  runtime::share_limits share_limits_of(runtime::kernel_record& kernel) override;
  void map_hierarchical_groups(runtime::launch_plan&) const override {}
  std::size_t hierarchical_group_size() const override { return 128; }

  std::uint32_t location_range(sycl::khr::execution_locations level) override;
  std::size_t printf_buffer_bytes() override { return info<std::size_t>(CL_DEVICE_PRINTF_BUFFER_SIZE); }
  std::uintptr_t native_device() override { return reinterpret_cast<std::uintptr_t>(handle); }
  std::uintptr_t native_context() override { return reinterpret_cast<std::uintptr_t>(driver.context()); }
  void retain_native_context(std::uintptr_t context) override {
    loader.clRetainContext(reinterpret_cast<cl_context>(context));
  }
  void retain_native_queue(std::uintptr_t queue) override {
    loader.clRetainCommandQueue(reinterpret_cast<cl_command_queue>(queue));
  }
  std::vector<std::string> topology() const override;

  template <class T>
  T info(cl_device_info which) const {
    return ask<T>(loader.clGetDeviceInfo, handle, which);
  }
  bool is_integrated() const { return info<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0; }
  /// What a kernel may skip of its local memory, to align it.
  std::size_t local_padding() const { return is_gpu() ? 0 : target::max_local_alignment; }
  bool has(std::string_view aspect) const;
  /// It is in order. Intel's runtime for CPUs crashes or hangs if several threads use one that is not.
  owned<cl_command_queue> new_queue(bool is_profiled);

  opencl_platform& driver;
  cl_device_id const handle;          // NOLINT(misc-misplaced-const)
  target::intel_gpu_bounds bounds{};  ///< Zeros for a CPU, and for a GPU of an unknown family.
  kernel_table kernels{*this};
  runtime::device_global_copies globals{*this};
  runtime::scratch_pool scratch{*this};

 private:
  void read_limits();
  void read_aspects();
  void read_hardware_facts();

  std::vector<std::size_t> lane_counts_;
  std::once_flag has_copy_queue_;
  owned<cl_command_queue> copy_queue_;
};

}  // namespace cohort::opencl
