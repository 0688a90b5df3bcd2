// Pointers into the two parts of global memory: a device's own, and the host's. They are hints, which no
// Cohort device needs.
#pragma once

#include <sycl/multi_ptr.hpp>

namespace sycl::ext::intel {

#define COHORT_POINTERS_INTO(part)                                                        \
  template <class T, access::decorated Decorated = access::decorated::legacy>             \
  using part##_ptr = multi_ptr<T, addrspace::ext_intel_global_##part##_space, Decorated>; \
  template <class T>                                                                      \
  using raw_##part##_ptr = part##_ptr<T, access::decorated::no>;                          \
  template <class T>                                                                      \
  using decorated_##part##_ptr = part##_ptr<T, access::decorated::yes>;
COHORT_POINTERS_INTO(device)
COHORT_POINTERS_INTO(host)
#undef COHORT_POINTERS_INTO

}  // namespace sycl::ext::intel

namespace sycl {
using ext::intel::device_ptr;
using ext::intel::host_ptr;
}  // namespace sycl
