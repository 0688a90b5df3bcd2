// Kernels as objects that can be asked about their limits, before or after their first launch.
#pragma once

#include <cstdint>

#include <sycl/info/kernel.hpp>
#include <sycl/queue.hpp>

namespace sycl {

namespace detail {

/// How many work-groups can be resident at once. Throws errc::invalid for an empty work-group.
std::size_t resident_groups(kernel_record& kernel, const device& target, std::size_t work_group_size,
                            std::size_t local_memory_bytes);

/// In work-groups. Zero if the kernel cannot run so there, or the device has no clusters.
std::size_t largest_cluster(kernel_record& kernel, const device& target, std::size_t work_group_size,
                            std::size_t local_memory_bytes);

/// The kernel of that name in any module. Throws errc::invalid if there is none.
kernel_record& find_kernel(const char* signature);

template <class Name>
kernel_record& kernel_named() {
  return record_named<Name> != nullptr ? *record_named<Name> : find_kernel(signature_naming<Name>());
}

}  // namespace detail

namespace ext::oneapi::experimental::info {
namespace kernel_queue_specific {

using max_work_group_size = sycl::info::kernel_device_specific::work_group_size;
using sycl::info::kernel_device_specific::max_sub_group_size;

template <int Dimensions>
struct max_work_item_sizes {
  using return_type = id<Dimensions>;
  static return_type read(sycl::detail::kernel_record& kernel, const sycl::device& target) {
    const std::size_t limit = max_work_group_size::read(kernel, target);
    id<Dimensions> sizes = target.get_info<sycl::info::device::max_work_item_sizes<Dimensions>>();
    for (int d = 0; d < Dimensions; ++d) sizes[d] = sizes[d] < limit ? sizes[d] : limit;
    return sizes;
  }
};

struct num_sub_groups {
  using return_type = std::uint32_t;
  static return_type read(sycl::detail::kernel_record& kernel, const sycl::device& target,
                          sycl::detail::group_size items) {
    const std::uint32_t lanes = max_sub_group_size::read(kernel, target);
    return lanes == 0 ? 0 : static_cast<std::uint32_t>((items.value + lanes - 1) / lanes);
  }
};

/// The most work-groups that a launch with use_root_sync may have.
struct max_num_work_groups {
  using return_type = std::size_t;
  static return_type read(sycl::detail::kernel_record& kernel, const sycl::device& target,
                          sycl::detail::group_size items, std::size_t local_memory_bytes = 0) {
    return sycl::detail::resident_groups(kernel, target, items.value, local_memory_bytes);
  }
  /// The kernel's own properties are known already, so those given here add nothing.
  static return_type read(sycl::detail::kernel_record& kernel, const sycl::device& target,
                          sycl::detail::group_size items, sycl::detail::kernel_properties auto,
                          std::size_t local_memory_bytes = 0) {
    return read(kernel, target, items, local_memory_bytes);
  }
};

/// The oldest spelling takes no size, so it answers for the largest work-group, which is safe for any.
struct max_num_work_group_sync : max_num_work_groups {
  using max_num_work_groups::read;
  static return_type read(sycl::detail::kernel_record& kernel, const sycl::device& target) {
    const std::size_t items = max_work_group_size::read(kernel, target);
    return items == 0 ? 0 : read(kernel, target, items);
  }
};

}  // namespace kernel_queue_specific

namespace kernel {
using namespace kernel_queue_specific;
using max_num_work_groups_sync = max_num_work_groups;
}  // namespace kernel
}  // namespace ext::oneapi::experimental::info

namespace ext::codeplay::experimental::cuda::info::kernel {
/// The most work-groups that a cluster of this kernel may have. Cohort adds it.
struct max_cluster_group_size {
  using return_type = std::size_t;
  static return_type read(sycl::detail::kernel_record& kernel, const sycl::device& target,
                          sycl::detail::group_size items, std::size_t local_memory_bytes = 0) {
    return sycl::detail::largest_cluster(kernel, target, items.value, local_memory_bytes);
  }
};
}  // namespace ext::codeplay::experimental::cuda::info::kernel

class kernel : public detail::handle<kernel, detail::kernel_record*> {
 public:
  kernel() = delete;

  backend get_backend() const noexcept;
  context get_context() const;
  kernel_bundle<bundle_state::executable> get_kernel_bundle() const;

  template <class Param>
  typename Param::return_type get_info() const {
    return Param::read(*state_);
  }
  template <class Param>
  typename Param::return_type get_info(const device& target) const {
    return Param::read(*state_, target);
  }

  template <class Param, class... Arguments>
  typename Param::return_type ext_oneapi_get_info(const queue& q, const Arguments&... arguments) const {
    return Param::read(*state_, q.get_device(), arguments...);
  }

 private:
  friend detail::factory;
  kernel(detail::kernel_record* record, std::shared_ptr<detail::bundle> owner)
      : handle({}, record), bundle_(std::move(owner)) {}

  std::shared_ptr<detail::bundle> bundle_;
};

}  // namespace sycl

template <>
struct std::hash<sycl::kernel> : sycl::detail::hash_handle {};
