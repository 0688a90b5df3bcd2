// The older spelling of the fragment of lanes that happen to be together.
#pragma once

#include <sycl/ext/oneapi/experimental/fragment.hpp>

namespace sycl::ext::oneapi::experimental {

/// A class of its own, since older code overloads on it and on ballot_group<sub_group>.
class opportunistic_group : public fragment<sub_group> {
  using fragment::fragment;
};

template <>
struct is_user_constructed_group<opportunistic_group> : std::true_type {};

namespace this_kernel {
COHORT_IN_KERNEL inline opportunistic_group get_opportunistic_group(
    sycl::detail::call_site site = sycl::detail::call_site::current()) {
  return sycl::detail::converged_group<opportunistic_group>(site);
}
}  // namespace this_kernel

}  // namespace sycl::ext::oneapi::experimental

template <>
struct sycl::is_group<sycl::ext::oneapi::experimental::opportunistic_group> : std::true_type {};
