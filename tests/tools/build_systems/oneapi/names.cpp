// What programs name once they have seen Intel's version macros.
#include <sycl/info/device.hpp>

#ifdef __INTEL_LLVM_COMPILER
static_assert(sycl::memory_order::__consume_unsupported != sycl::memory_order::acquire);
static_assert(sycl::info::partition_property::ext_intel_partition_by_cslice !=
              sycl::info::partition_property::no_partition);
#endif
