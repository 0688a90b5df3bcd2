// What the runtime needs from a back end.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <sycl/kernel.hpp>
#include <sycl/usm.hpp>
#include <vector>

namespace cohort::runtime {

class error_log;

using sycl::detail::kernel_record;

/// A launch that has been checked against a device.
struct launch_plan {
  std::size_t local[3];
  std::size_t groups[3];
  std::size_t work_items;  ///< Fewer than the groups hold, in a plain range whose last group is short.
  std::uint32_t sub_group_size;
  target::launch_info info;

  std::size_t group_size() const { return local[0] * local[1] * local[2]; }
  std::size_t group_count() const { return groups[0] * groups[1] * groups[2]; }
};

struct kernel_resources {
  std::size_t max_work_group_size;
  std::size_t local_memory_bytes;  ///< What the kernel's collectives use themselves.
  std::optional<std::size_t> private_memory_bytes{};
};

/// How a plain range with reductions is cut: each work-group takes one share of it.
struct share_limits {
  std::size_t work_items;  ///< In each work-group.
  std::size_t most_shares;
};

/// The end of a command that a device is running on its own.
class device_event {
 public:
  virtual ~device_event() = default;
  virtual void wait() = 0;
  virtual bool is_done() = 0;
  /// Start and end on the host's clock. Only after wait(), and on a profiling queue.
  virtual std::pair<std::uint64_t, std::uint64_t> times() = 0;
  /// Waits, and copies from its device's memory, if it can do both sooner than one after the other.
  virtual bool copy_to_host_after(void* destination, const void* source, std::size_t bytes) = 0;
};

/// Runs one queue's commands on a device.
class executor {
 public:
  virtual ~executor() = default;
  /// Whether start() makes the device wait for the command's device events. If not, the host waits first.
  virtual bool orders_device_events() const = 0;
  /// Settles the command, now or later. Never throws: errors go to the queue's log.
  virtual void start(std::shared_ptr<command> ready) = 0;
  /// Puts `work` at the end of an in-order queue, with no command. Only if it orders device events; may
  /// throw.
  virtual void start_directly(const sycl::detail::operation& work, launch_plan& plan) = 0;
  /// Waits for all settled commands to end.
  virtual void drain() = 0;
  /// The back end's stream, which all later commands then use. Null if it has none.
  virtual void* share_stream() { return nullptr; }
};

struct queue_options {
  bool in_order;
  bool profiling;
};

struct clock_reading {
  std::uint64_t step;
  std::uint64_t device_minus_host;  ///< Modulo 2^64.
};

/// Devices live as long as the process.
class device {
 public:
  virtual ~device() = default;

  virtual void* allocate(sycl::usm::alloc kind, std::size_t bytes) = 0;
  virtual void release(sycl::usm::alloc kind, void* address) = 0;
  /// These two are done when they return.
  virtual void copy_now(void* destination, const void* source, std::size_t bytes) = 0;
  virtual void zero_now(void* destination, std::size_t bytes) = 0;

  /// Throws errc::kernel_not_supported if the program has no code of this kernel for this device.
  virtual kernel_resources resources_of(kernel_record& kernel) = 0;
  virtual std::size_t resident_groups(kernel_record& kernel, std::size_t group_size,
                                      std::size_t local_bytes) = 0;
  /// Chooses the work-groups for `plan.info.extent`.
  virtual void divide_range(launch_plan& plan, std::size_t max_group_size) const = 0;
  virtual share_limits share_limits_of(kernel_record& kernel) = 0;
  /// Replaces `plan.local`, which a hierarchical kernel asks for, with the work-items that will run it.
  virtual void staff_hierarchical_groups(launch_plan& plan) const = 0;
  /// For a hierarchical kernel that asks for none.
  virtual std::size_t hierarchical_group_size() const = 0;

  /// The back end's own objects for the device and its context. Only for a GPU.
  virtual int native_device() const { return -1; }
  virtual void* native_context() { return nullptr; }
  virtual std::size_t printf_buffer_bytes() { return SIZE_MAX; }

  virtual std::unique_ptr<executor> make_executor(queue_options options,
                                                  const std::shared_ptr<error_log>& errors) = 0;
  virtual std::uint32_t location_range(sycl::khr::execution_locations level) = 0;
  virtual clock_reading read_clock() = 0;
  /// Lines for cohort-info.
  virtual std::vector<std::string> topology() const = 0;

  /// allocate() aligns to this.
  static constexpr std::size_t allocation_alignment = 256;

  sycl::detail::device_facts facts{};
  sycl::backend backend{};
  std::string selector;  ///< Its COHORT_DEVICE value.
  std::uint32_t default_sub_group_size = 0;
};

/// What every Cohort device can do.
std::vector<sycl::aspect> common_aspects();

}  // namespace cohort::runtime
