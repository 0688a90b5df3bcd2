// One NVIDIA GPU: its facts, its memory and its loaded kernels.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>

#include "backends/cuda/allocation_map.hpp"
#include "backends/cuda/call_stack.hpp"
#include "backends/cuda/driver.hpp"
#include "backends/cuda/gpu_clock.hpp"
#include "backends/cuda/module_table.hpp"
#include "backends/cuda/pattern_filler.hpp"
#include "backends/cuda/result_pages.hpp"
#include "backends/cuda/specialise/specialiser.hpp"
#include "runtime/device_globals.hpp"
#include "runtime/scratch_pool.hpp"

namespace cohort::cuda {

inline constexpr int first_architecture_with_clusters = 90;

class cuda_device final : public runtime::device {
 public:
  /// Throws if the GPU does not answer.
  void describe(int ordinal);

  void* allocate(sycl::usm::alloc kind, std::size_t bytes) override;
  void release(sycl::usm::alloc kind, void* address) override;
  void copy_now(void* destination, const void* source, std::size_t bytes) override;
  void zero_now(void* destination, std::size_t bytes) override;
  /// All GPUs of the driver share one address space.
  bool can_copy_from(const device& other) const override { return other.platform == platform; }
  bool can_access_peer(const device& peer, bool with_atomics) const override;
  void allow_peer_access(device& peer, bool is_allowed) override;
  std::uint64_t free_memory() override;
  std::unique_ptr<runtime::device_pool> make_pool() override;
  bool takes_into_graph(const sycl::detail::operation& work) override;
  std::shared_ptr<runtime::device_graph> make_graph() override;

  runtime::kernel_resources resources_of(runtime::kernel_record& kernel) override {
    return load(kernel).general.resources;
  }
  std::size_t resident_groups(runtime::kernel_record& kernel, std::size_t group_size,
                              std::size_t local_bytes) override;
  std::size_t largest_cluster() override;
  std::size_t largest_cluster_of(runtime::kernel_record& kernel, std::size_t group_size,
                                 std::size_t local_bytes) override;
  std::size_t resident_groups_in_clusters(runtime::kernel_record& kernel, const runtime::launch_plan& plan,
                                          std::size_t local_bytes) override;
  void divide_range(runtime::launch_plan& plan, std::size_t max_group_size) const override {
    divide_into_tiles(plan, max_group_size);
  }
  runtime::share_limits share_limits_of(runtime::kernel_record& kernel) override;
  void map_hierarchical_groups(runtime::launch_plan&) const override {}
  std::size_t hierarchical_group_size() const override { return 128; }

  std::unique_ptr<runtime::executor> make_executor(
      runtime::queue_options options, const std::shared_ptr<runtime::error_log>& errors) override;
  std::uint32_t location_range(sycl::khr::execution_locations level) override;
  runtime::clock_reading read_clock() override;
  std::vector<std::string> topology() const override;
  std::uintptr_t native_device() override { return static_cast<std::uintptr_t>(handle_); }
  std::uintptr_t native_context() override {
    require_own_driver();
    return reinterpret_cast<std::uintptr_t>(context());
  }
  std::size_t printf_buffer_bytes() override;

  /// The primary context, which CUDA libraries share. It is created on first use.
  CUcontext context();
  const loaded_kernel& load(runtime::kernel_record& kernel);
  /// These two need the context to be current.
  loaded_function load_function(CUmodule module, const char* symbol, const runtime::kernel_record& kernel);
  std::size_t resident_groups_of(CUfunction function, std::size_t group_size, std::size_t local_bytes) const;

  /// A queue takes a stream when it first needs one. Making one can wait for running kernels, so a few are
  /// made beforehand.
  void stock_streams();
  CUstream borrow_stream();
  void give_back_stream(CUstream idle);

  /// Memory that streams pass on to each other, because freeing any waits for the whole GPU.
  enum class spare { fault_report, root_memory, staging };
  static constexpr std::size_t staging_bytes = 64 << 10;
  void* borrow(spare kind);
  void give_back(spare kind, void* memory);

  std::uint32_t attribute(CUdevice_attribute which) const;
  int architecture() const;
  CUdevice handle() const { return handle_; }

  allocation_map allocations;
  module_table modules{*this};
  runtime::device_global_copies globals{*this};
  runtime::scratch_pool scratch{*this};
  gpu_clock clock;
  pattern_filler filler;
  result_pages results;
  specialiser launcher{*this};

 private:
  void read_facts();
  void read_hardware_facts();
  bool is_open() const { return context_ != nullptr; }
  /// Host memory belongs to every GPU, so it is no reason to open this one, which takes time and memory.
  CUcontext context_for_host_memory();
  CUstream new_stream();

  CUdevice handle_ = 0;
  std::atomic<CUcontext> context_ = nullptr;
  call_stack stack_{*this};
  std::once_flag has_location_ranges_;
  std::array<std::uint32_t, 4> location_ranges_{};

  std::mutex streams_mutex_;
  std::deque<CUstream> spare_streams_;

  std::mutex mutex_;
  std::multimap<spare, void*> spares_;

  // Managed memory takes room only once it is touched, so the driver's count of free bytes is not enough.
  struct promise {
    std::size_t bytes;
    std::size_t counted_bytes;  ///< What it took from `unpromised_bytes_`.
  };
  std::map<void*, promise> promises_;
  std::size_t managed_bytes_ = 0;
  /// What would be free if all managed memory were touched, at the time when other processes had the least.
  std::size_t unpromised_bytes_ = 0;
};

}  // namespace cohort::cuda
