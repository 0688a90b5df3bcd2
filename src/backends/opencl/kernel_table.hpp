// The kernels that have been built for one device. Each is a program of its own, so one that the device
// cannot run does no harm to the others.
#pragma once

#include <map>
#include <mutex>

#include "backends/opencl/driver.hpp"
#include "backends/opencl/units.hpp"
#include "runtime/device.hpp"

namespace cohort::opencl {

class opencl_device;

struct built_kernel {
  const runtime::kernel_record* record;
  const target::capture_move* captures;
  std::vector<unit> units;
  bool is_flat;
  bool has_captures_in_memory;
  owned<cl_kernel> handle{};
  runtime::kernel_resources resources{};
  mutable std::mutex arguments_mutex{};  ///< A launch sets its arguments in the handle.

  /// The text of a fault that it has reported.
  std::string_view message(std::uint64_t key) const;
};

class kernel_table {
 public:
  explicit kernel_table(opencl_device& device);

  /// Builds it on first use. Throws errc::kernel_not_supported if it needs what the device lacks.
  const built_kernel& load(const runtime::kernel_record& kernel, bool has_wide_ids = false);

 private:
  std::unique_ptr<built_kernel> build(const runtime::kernel_record& kernel, bool has_wide_ids);
  void read_resources(built_kernel& built) const;

  opencl_device& device_;
  std::mutex building_mutex_;
  std::mutex mutex_;
  std::map<std::pair<const runtime::kernel_record*, bool>, std::unique_ptr<built_kernel>> kernels_;
};

}  // namespace cohort::opencl
