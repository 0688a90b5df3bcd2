// The older spelling of a fragment by predicate.
#pragma once

#include <sycl/ext/oneapi/experimental/fragment.hpp>

namespace sycl::ext::oneapi::experimental {

template <class ParentGroup>
using ballot_group = fragment<ParentGroup>;

template <sycl::detail::group_of_lanes Group>
COHORT_IN_KERNEL ballot_group<Group> get_ballot_group(
    Group group, bool predicate, sycl::detail::call_site site = sycl::detail::call_site::current()) {
  return binary_partition(group, predicate, site);
}

}  // namespace sycl::ext::oneapi::experimental
