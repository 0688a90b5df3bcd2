// Casts to an address space that the caller knows the pointer to be in. They test nothing.
#pragma once

#include <sycl/multi_ptr.hpp>

namespace sycl::khr {

template <addrspace Space, class T>
COHORT_IN_KERNEL multi_ptr<T, Space, access::decorated::no> static_addrspace_cast(T* address) {
  return multi_ptr<T, Space, access::decorated::no>(address);
}

template <addrspace Space, class T, access::decorated Decorated>
COHORT_IN_KERNEL multi_ptr<T, Space, Decorated> static_addrspace_cast(
    multi_ptr<T, addrspace_generic, Decorated> generic) {
  return multi_ptr<T, Space, Decorated>(generic.get());
}

}  // namespace sycl::khr
