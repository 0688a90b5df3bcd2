// The older spelling of a tangle.
#pragma once

#include <sycl/ext/oneapi/experimental/tangle.hpp>

namespace sycl::ext::oneapi::experimental {

template <class ParentGroup>
using tangle_group = tangle<ParentGroup>;

template <class Group>
  requires std::is_same_v<Group, sub_group>
COHORT_IN_KERNEL tangle_group<Group> get_tangle_group(
    Group group, sycl::detail::call_site site = sycl::detail::call_site::current()) {
  return entangle(group, site);
}

}  // namespace sycl::ext::oneapi::experimental
