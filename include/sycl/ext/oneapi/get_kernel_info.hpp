// Kernel queries by name, with no bundle.
#pragma once

#include <sycl/kernel.hpp>

namespace sycl::ext::oneapi {

template <class Name, class Param, class... Arguments>
typename Param::return_type get_kernel_info(const context&, const device& target,
                                            const Arguments&... arguments) {
  return Param::read(sycl::detail::kernel_named<Name>(), target, arguments...);
}

template <class Name, class Param, class... Arguments>
typename Param::return_type get_kernel_info(const queue& q, const Arguments&... arguments) {
  return get_kernel_info<Name, Param>(q.get_context(), q.get_device(), arguments...);
}

namespace experimental {
using oneapi::get_kernel_info;
}

}  // namespace sycl::ext::oneapi
