#pragma once

#include <cohort/target/memory.hpp>
#include <type_traits>

namespace sycl::ext::oneapi::experimental::cuda {

/// `*address`, through a GPU's read-only cache. It must be global memory that the kernel does not write.
template <class T>
COHORT_COLLECTIVE T ldg(const T* address) {
  static_assert(std::is_trivially_copyable_v<T>,
                "ldg copies bytes: read this type through the pointer itself");
  return cohort::target::load_read_only(address);
}

}  // namespace sycl::ext::oneapi::experimental::cuda
