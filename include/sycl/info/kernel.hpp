// What can be asked of a kernel. Each descriptor's `read` answers it.
#pragma once

#include <cstdint>

#include <sycl/detail/operation.hpp>
#include <sycl/device.hpp>

namespace sycl {

namespace detail {

/// A kernel's limits on one device. Both sizes are 0 if it cannot run there.
struct kernel_limits {
  std::size_t work_group_size;
  std::uint32_t sub_group_size;
};

kernel_limits limits_of(kernel_record& kernel, const device& target);
/// Zero if it requires none there.
std::uint32_t required_sub_group_size(const kernel_record& kernel, const device& target);

/// The size of a work-group given as a range of any dimensions, or as a number.
struct group_size {
  group_size(std::size_t items) : value(items) {}
  template <int Dimensions>
  group_size(const range<Dimensions>& extent) : value(extent.size()) {}
  std::size_t value;
};

/// Throws errc::invalid: SYCL has this descriptor only for built-in and imported kernels.
[[noreturn]] void throw_not_for_own_kernels(const char* descriptor);

}  // namespace detail

namespace info::kernel {

struct num_args {
  using return_type = std::uint32_t;
  static return_type read(detail::kernel_record&) { detail::throw_not_for_own_kernels("num_args"); }
};

/// The required sizes, as attributes would spell them.
struct attributes {
  using return_type = std::string;
  static return_type read(detail::kernel_record& kernel);
};

}  // namespace info::kernel

namespace info::kernel_device_specific {

struct work_group_size {
  using return_type = std::size_t;
  static return_type read(detail::kernel_record& kernel, const sycl::device& target) {
    return detail::limits_of(kernel, target).work_group_size;
  }
};

struct max_sub_group_size {
  using return_type = std::uint32_t;
  static return_type read(detail::kernel_record& kernel, const sycl::device& target, detail::group_size = 1) {
    return detail::limits_of(kernel, target).sub_group_size;
  }
};

struct preferred_work_group_size_multiple : max_sub_group_size {
  using return_type = std::size_t;
};

struct max_num_sub_groups {
  using return_type = std::uint32_t;
  static return_type read(detail::kernel_record& kernel, const sycl::device& target) {
    const auto [items, lanes] = detail::limits_of(kernel, target);
    return lanes == 0 ? 0 : static_cast<std::uint32_t>((items + lanes - 1) / lanes);
  }
};

/// Zeros if the kernel requires none.
struct compile_work_group_size {
  using return_type = range<3>;
  static return_type read(detail::kernel_record& kernel, const sycl::device&) {
    return detail::from_axes<return_type>(kernel.demands.work_group_size);
  }
};

struct compile_sub_group_size {
  using return_type = std::uint32_t;
  static return_type read(detail::kernel_record& kernel, const sycl::device& target) {
    return detail::required_sub_group_size(kernel, target);
  }
};

/// Zero, since SYCL has no way to require a number of sub-groups.
struct compile_num_sub_groups {
  using return_type = std::uint32_t;
  static return_type read(detail::kernel_record&, const sycl::device&) { return 0; }
};

/// Each work-item's memory beyond its registers. The CPU does not know it, and throws.
struct private_mem_size {
  using return_type = std::size_t;
  static return_type read(detail::kernel_record& kernel, const sycl::device& target);
};

struct global_work_size {
  using return_type = range<3>;
  static return_type read(detail::kernel_record&, const sycl::device&) {
    detail::throw_not_for_own_kernels("global_work_size");
  }
};

}  // namespace info::kernel_device_specific
}  // namespace sycl
