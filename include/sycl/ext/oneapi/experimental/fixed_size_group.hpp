// The older spelling of a chunk.
#pragma once

#include <sycl/ext/oneapi/experimental/chunk.hpp>

namespace sycl::ext::oneapi::experimental {

template <std::size_t PartitionSize, class ParentGroup>
using fixed_size_group = chunk<PartitionSize, ParentGroup>;

/// Unlike chunked_partition, this does not synchronise `group`.
template <std::size_t PartitionSize, class Group>
  requires std::is_same_v<Group, sub_group>
COHORT_IN_KERNEL fixed_size_group<PartitionSize, Group> get_fixed_size_group(
    Group group, sycl::detail::call_site site = sycl::detail::call_site::current()) {
  return sycl::detail::cut_into<chunk<PartitionSize, Group>, PartitionSize>(group, site);
}

}  // namespace sycl::ext::oneapi::experimental
