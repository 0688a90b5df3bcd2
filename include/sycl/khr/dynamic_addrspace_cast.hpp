// Casts to an address space, which give null if the pointer is not in it.
#pragma once

#include <sycl/multi_ptr.hpp>

namespace sycl::khr {

template <addrspace Space, class T>
COHORT_IN_KERNEL multi_ptr<T, Space, access::decorated::no> dynamic_addrspace_cast(T* address) {
  return address_space_cast<Space, access::decorated::no>(address);
}

template <addrspace Space, class T, access::decorated Decorated>
COHORT_IN_KERNEL multi_ptr<T, Space, Decorated> dynamic_addrspace_cast(
    multi_ptr<T, addrspace_generic, Decorated> generic) {
  return address_space_cast<Space, Decorated>(generic.get());
}

}  // namespace sycl::khr
