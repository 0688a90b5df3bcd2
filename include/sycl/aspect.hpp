#pragma once

#include <type_traits>

namespace sycl {

enum class aspect : unsigned {
#define __SYCL_ASPECT(name, number) name = (number),
#include <sycl/info/aspects.def>
#undef __SYCL_ASPECT
};

namespace detail {
/// The extension's spelling, and DPC++'s.
inline constexpr aspect cluster_aspects[] = {aspect::ext_codeplay_cuda_cluster_group,
                                             aspect::ext_oneapi_cuda_cluster_group};
}  // namespace detail

/// These are for skipping code at compile time, so they err towards keeping it.
template <aspect Aspect>
struct any_device_has : std::bool_constant<Aspect != aspect::image> {};
template <aspect Aspect>
inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;

template <aspect Aspect>
struct all_devices_have
    : std::bool_constant<Aspect == aspect::fp16 || Aspect == aspect::atomic64 ||
                         Aspect == aspect::queue_profiling || Aspect == aspect::usm_device_allocations ||
                         Aspect == aspect::usm_host_allocations || Aspect == aspect::usm_shared_allocations> {
};
template <aspect Aspect>
inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;

namespace khr {
using sycl::aspect;
}

}  // namespace sycl
