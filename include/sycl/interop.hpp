// The CUDA objects behind SYCL's, so that cuBLAS and its kin can share a queue. See docs/buffers.md.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/buffer_state.hpp>
#include <sycl/detail/element_access.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/unsupported.hpp>

// What cuda.h calls CUstream and CUcontext point to. A CUstream is also a cudaStream_t.
struct CUstream_st;
struct CUctx_st;

namespace sycl {

class context;
class device;
class queue;
template <class T, int Dimensions, class AllocatorT>
class buffer;

namespace detail {

// Each throws errc::backend_mismatch unless the device is an NVIDIA GPU.
CUstream_st* cuda_stream_of(cohort::runtime::queue& owner);
CUstream_st* cuda_handle(const queue& q);
int cuda_handle(const device& target);
CUctx_st* cuda_handle(const context& owner);

template <backend Backend, class T>
struct native {
  static_assert(Backend == backend::ext_oneapi_cuda, COHORT_OUT_OF_SCOPE);
  using type = decltype(cuda_handle(std::declval<const T&>()));
};
template <class T, int Dimensions, class AllocatorT>
struct native<backend::ext_oneapi_cuda, buffer<T, Dimensions, AllocatorT>> {
  using type = unsigned long long;  ///< CUdeviceptr
};

}  // namespace detail

template <backend Backend>
struct backend_traits {
  template <class T>
  using return_type = typename detail::native<Backend, T>::type;
};

template <backend Backend, class T>
using backend_return_t = typename detail::native<Backend, T>::type;

/// A queue that has given out its stream uses no other from then on.
template <backend Backend, class T>
auto get_native(const T& object) {
  return static_cast<backend_return_t<Backend, T>>(detail::cuda_handle(object));
}

/// What a host task may take as its argument. The task ends when the work that it put in the stream has.
class interop_handle {
 public:
  interop_handle() = delete;

  backend get_backend() const noexcept;

  template <backend Backend>
  backend_return_t<Backend, queue> get_native_queue() const {
    return detail::cuda_stream_of(*owner_);
  }
  template <backend Backend>
  backend_return_t<Backend, device> get_native_device() const {
    return cuda_device();
  }
  template <backend Backend>
  backend_return_t<Backend, context> get_native_context() const {
    return cuda_context();
  }

  /// The start of the buffer on the device. The accessor must have target::device.
  template <backend Backend, class DataT, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
  auto get_native_mem(const accessor<DataT, Dimensions, Mode, target::device, IsPlaceholder>& memory) const {
    static_assert(Backend == backend::ext_oneapi_cuda, COHORT_OUT_OF_SCOPE);
    const detail::buffer_view& view = detail::accessor_access::view(memory);
    void* const first = view.lacks_address() ? detail::look_up_placeholder(view, owner_) : view.first;
    return cuda_address(first) - view.first_byte;
  }

 private:
  friend detail::factory;
  explicit interop_handle(cohort::runtime::queue* owner) : owner_(owner) {}

  int cuda_device() const;
  CUctx_st* cuda_context() const;
  unsigned long long cuda_address(const void* address) const;

  cohort::runtime::queue* owner_;
};

}  // namespace sycl
