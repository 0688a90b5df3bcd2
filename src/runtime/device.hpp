// One device of a back end: its facts, its memory, and how launches are laid out on it.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <sycl/kernel.hpp>
#include <sycl/usm.hpp>
#include <utility>
#include <vector>

#include "runtime/device_pool.hpp"
#include "runtime/executor.hpp"

namespace cohort::runtime {

class device_graph;
class error_log;

using sycl::detail::kernel_record;

/// A launch that has been checked against a device.
struct launch_plan {
  std::size_t local[3];
  std::size_t groups[3];
  std::size_t work_items;  ///< Fewer than the groups hold, in a plain range whose last group is short.
  std::uint32_t sub_group_size;
  target::launch_info info;
  std::size_t cluster[3] = {1, 1, 1};  ///< In work-groups.

  std::size_t cluster_size() const { return cluster[0] * cluster[1] * cluster[2]; }
  std::size_t group_size() const { return local[0] * local[1] * local[2]; }
  std::size_t group_count() const { return groups[0] * groups[1] * groups[2]; }
};

struct kernel_resources {
  std::size_t max_work_group_size;
  std::size_t local_memory_bytes;  ///< What the kernel declares, and what its collectives use.
  std::optional<std::size_t> private_memory_bytes{};
};

/// How a plain range with reductions is cut: each work-group takes one share of it.
struct share_limits {
  std::size_t work_items;  ///< In each work-group.
  std::size_t most_shares;
};

struct queue_options {
  bool in_order;
  bool profiling;
};

struct clock_reading {
  std::uint64_t step;
  std::uint64_t device_minus_host;  ///< Modulo 2^64.
};

/// The state behind sycl::platform. Each back end has one, and may make more: a context spans only one.
struct platform {
  sycl::backend backend;
  std::string name;
  const char* image_format;  ///< Null if its devices run the host's code.
};

/// It lives as long as the process, and any thread may call any member, several at once.
///
/// A back end must implement the first four members, and fill in `facts`. Each of the others has a default
/// that is either right for any device, or refuses the feature with errc::feature_not_supported.
class device {
 public:
  device() = default;
  device(const device&) = delete;
  device& operator=(const device&) = delete;
  virtual ~device() = default;

  /// Memory that is aligned to `allocation_alignment`, at addresses that nothing else in the process has.
  /// Null if there is no room. Only for host and shared memory need the host be able to use the address.
  virtual void* allocate(sycl::usm::alloc kind, std::size_t bytes) = 0;
  /// No command uses the memory any more. Never throws.
  virtual void release(sycl::usm::alloc kind, void* address) = 0;
  /// Each side is the host's memory or this device's. The copy is done on return, and waits for no queue.
  virtual void copy_now(void* destination, const void* source, std::size_t bytes) = 0;
  /// One for each queue. A command that fails after it has settled puts its error into `errors`.
  virtual std::unique_ptr<executor> make_executor(queue_options options,
                                                  const std::shared_ptr<error_log>& errors) = 0;

  // Memory

  /// Done on return. The default copies zeros from the host.
  virtual void zero_now(void* destination, std::size_t bytes);
  /// Whether copy_now can also read the memory of `other`. If not, a buffer comes by way of the host.
  virtual bool can_copy_from(const device& other) const { return &other == this; }

  /// The driver's own pool of device memory. With none, which is the default, a pool calls `allocate`.
  virtual std::unique_ptr<device_pool> make_pool();

  /// Whether this device's kernels can be let into the memory of `peer`, and whether their atomics work
  /// there.
  virtual bool can_access_peer(const device& /*peer*/, bool /*with_atomics*/) const { return false; }
  /// Only where that is so, and with `is_allowed` true and false in turn.
  virtual void allow_peer_access(device& peer, bool is_allowed);

  // Launches. Their layout must be the one that the device's target, in include/cohort/target, expects.

  /// Zero for none. Each compiler pass may have seen another attribute.
  std::uint32_t required_sub_group_size(const kernel_record& kernel) const;

  /// Called at each submission. Throws errc::kernel_not_supported if the kernel has no code for this device.
  /// The default gives every kernel the device's own limits.
  virtual kernel_resources resources_of(kernel_record& kernel);
  /// For a kernel that requires that size. The default is those of `facts`.
  virtual bool runs_sub_groups_of(std::size_t size) const;
  /// Sets `plan.local` and `plan.groups` for a plain range, `plan.info.extent`. The default is one row of
  /// work-groups over the range's linear ids, of which those from `plan.work_items` on must do nothing.
  virtual void divide_range(launch_plan& plan, std::size_t max_group_size) const;
  /// How many work-groups are sure to run at the same time. The default refuses, and with it the root group.
  virtual std::size_t resident_groups(kernel_record& kernel, std::size_t group_size, std::size_t local_bytes);
  /// These three are for a device that has_clusters(), and count work-groups. The defaults refuse.
  virtual std::size_t largest_cluster();
  virtual std::size_t largest_cluster_of(kernel_record& kernel, std::size_t group_size,
                                         std::size_t local_bytes);
  virtual std::size_t resident_groups_in_clusters(kernel_record& kernel, const launch_plan& plan,
                                                  std::size_t local_bytes);
  /// The default refuses, and with it reductions over a plain range.
  virtual share_limits share_limits_of(kernel_record& kernel);
  /// Replaces `plan.local`, which a hierarchical kernel asks for, with the work-items that will run it. The
  /// default refuses such kernels.
  virtual void map_hierarchical_groups(launch_plan& plan) const;
  /// For a hierarchical kernel that asks for none.
  virtual std::size_t hierarchical_group_size() const { return 1; }

  // Graphs. Whatever the device does not take, which by default is everything, is submitted as usual.

  virtual bool takes_into_graph(const sycl::detail::operation& /*work*/) { return false; }
  virtual std::shared_ptr<device_graph> make_graph();

  // Queries. The defaults of these six refuse.

  /// Every id that a kernel reads at that level is below this.
  virtual std::uint32_t location_range(sycl::khr::execution_locations level);
  /// Of the clock that kernels read. The timeline needs it.
  virtual clock_reading read_clock();
  virtual std::size_t printf_buffer_bytes();
  /// Only with aspect::ext_intel_free_memory.
  virtual std::uint64_t free_memory();
  /// For get_native: the driver's handles, as numbers.
  virtual std::uintptr_t native_device();
  virtual std::uintptr_t native_context();
  /// For a driver whose handles the caller of get_native must release.
  virtual void retain_native_context(std::uintptr_t /*context*/) {}
  virtual void retain_native_queue(std::uintptr_t /*queue*/) {}

  /// How many work-groups' cores a timeline can show at work.
  virtual std::uint32_t core_count() const { return facts.max_compute_units; }
  /// For cohort-info: limits that are not in `facts`, each with a label, and then lines on the hardware.
  virtual std::vector<std::pair<std::string, std::string>> further_limits() const { return {}; }
  virtual std::vector<std::string> topology() const { return {}; }

  bool is_gpu() const { return facts.device_type == sycl::info::device_type::gpu; }
  bool has_clusters() const;
  /// Gives it the aspect, under both its names.
  void declare_clusters();
  /// A GPU's divide_range: work-groups in the range's own shape, which may reach past it along each axis.
  void divide_into_tiles(launch_plan& plan, std::size_t max_group_size) const;
  /// Repeats `pattern`, which is the host's, through copy_now.
  void fill_now(void* destination, const void* pattern, std::size_t pattern_bytes, std::size_t bytes);
  /// Throws errc::feature_not_supported.
  [[noreturn]] void refuse(const char* feature) const;

  static constexpr std::size_t allocation_alignment = 256;

  /// What get_info answers. Launches are checked against `name`, `max_compute_units`, `global_mem_size`,
  /// `sub_group_sizes`, `max_work_group_size`, `max_work_item_axes`, `max_work_group_axes` and
  /// `max_parameter_size`, which must be set, and `local_mem_size` and `aspects`. With `host_unified_memory`,
  /// kernels get buffers in the host's memory.
  sycl::detail::device_facts facts{};
  /// The CPU back end's: its memory is the process's own, which a fork copies and no fault takes away.
  bool is_host = false;

  /// Once another device has been let into its memory, that one's kernels may be using any allocation.
  std::atomic<bool> has_had_peers = false;

  // These are filled in after find_devices, unless the back end has done so.
  const runtime::platform* platform = nullptr;
  std::string selector;                      ///< Its COHORT_DEVICE value.
  std::uint32_t default_sub_group_size = 0;  ///< The first of `facts.sub_group_sizes`.
};

const char* aspect_name(sycl::aspect which);

/// What the CPU and every supported GPU can do.
std::vector<sycl::aspect> common_aspects();

}  // namespace cohort::runtime
