// The parts of SYCL that Cohort leaves out. Their names exist only so that a use fails with the reason.
#pragma once

#include <sycl/backend.hpp>

#define COHORT_OUT_OF_SCOPE                                                                              \
  "Cohort has no images, samplers or OpenCL interoperability. Use buffers or USM, captured values, and " \
  "backend::ext_oneapi_cuda"

// The one spelling of an error at each use that both compilers have.
#define COHORT_REFUSED __attribute__((unavailable(COHORT_OUT_OF_SCOPE)))

namespace sycl {

namespace detail {
template <class... Anything>
struct refused {
  static_assert(sizeof...(Anything) == 0, COHORT_OUT_OF_SCOPE);
  template <class... Arguments>
  constexpr refused(Arguments&&...) {}
};

template <auto>
struct refused_value;
}  // namespace detail

template <int Dimensions = 1, class AllocatorT = void>
using image = detail::refused<detail::refused_value<Dimensions>, AllocatorT>;
template <int Dimensions = 1, class AllocatorT = void>
using sampled_image = image<Dimensions, AllocatorT>;
template <int Dimensions = 1, class AllocatorT = void>
using unsampled_image = image<Dimensions, AllocatorT>;
template <class DataT, int Dimensions, auto...>
using sampled_image_accessor = image<Dimensions, DataT>;
template <class DataT, int Dimensions, auto...>
using unsampled_image_accessor = image<Dimensions, DataT>;
template <class DataT, int Dimensions>
using host_sampled_image_accessor = image<Dimensions, DataT>;
template <class DataT, int Dimensions, auto...>
using host_unsampled_image_accessor = image<Dimensions, DataT>;

// A sampler's arguments, so that its refusal is the only error.
enum class addressing_mode : int { mirrored_repeat, repeat, clamp_to_edge, clamp, none };
enum class filtering_mode : int { nearest, linear };
enum class coordinate_normalization_mode : int { normalized, unnormalized };

using sampler COHORT_REFUSED = detail::refused<>;
using image_sampler COHORT_REFUSED = detail::refused<>;

#define COHORT_REFUSE_IMPORT(name)               \
  template <backend Backend, class... Arguments> \
  detail::refused<detail::refused_value<Backend>, Arguments...> name(Arguments&&...);
COHORT_REFUSE_IMPORT(make_buffer)
COHORT_REFUSE_IMPORT(make_context)
COHORT_REFUSE_IMPORT(make_device)
COHORT_REFUSE_IMPORT(make_event)
COHORT_REFUSE_IMPORT(make_kernel)
COHORT_REFUSE_IMPORT(make_kernel_bundle)
COHORT_REFUSE_IMPORT(make_platform)
COHORT_REFUSE_IMPORT(make_queue)
#undef COHORT_REFUSE_IMPORT

}  // namespace sycl
