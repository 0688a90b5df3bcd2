// The driver's objects behind SYCL's, so that cuBLAS and its kin can share a queue. See docs/buffers.md.
#pragma once

#include <cstdint>
#include <type_traits>

#include <sycl/backend.hpp>
#include <sycl/detail/buffer_state.hpp>
#include <sycl/detail/element_access.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/unsupported.hpp>

// What cuda.h calls CUstream and CUcontext point to. A CUstream is also a cudaStream_t.
struct CUstream_st;
struct CUctx_st;
// Likewise for cl_command_queue, cl_device_id and cl_context.
struct _cl_command_queue;
struct _cl_device_id;
struct _cl_context;

namespace sycl {

class context;
class device;
class queue;
template <class T, int Dimensions, class AllocatorT>
class buffer;

namespace detail {

/// The back end whose objects are wanted, and its words in a message.
struct native_api {
  backend id;
  const char* name;
  const char* enumerator;
};

/// An overload of `type_of` for each object that the back end shares. Another back end specialises this.
template <backend Backend>
struct native_objects {
  static_assert(Backend == backend::ext_oneapi_cuda, COHORT_OUT_OF_SCOPE);

  static constexpr native_api api{backend::ext_oneapi_cuda, "CUDA", "ext_oneapi_cuda"};
  using address = unsigned long long;  ///< CUdeviceptr

  static CUstream_st* type_of(const queue&);
  static int type_of(const device&);
  static CUctx_st* type_of(const context&);
  template <class T, int Dimensions, class AllocatorT>
  static address type_of(const buffer<T, Dimensions, AllocatorT>&);
};

template <>
struct native_objects<backend::opencl> {
  static constexpr native_api api{backend::opencl, "OpenCL", "opencl"};
  using address = void*;  ///< A buffer is in USM, and has no cl_mem.

  static _cl_command_queue* type_of(const queue&);
  static _cl_device_id* type_of(const device&);
  static _cl_context* type_of(const context&);
  template <class T, int Dimensions, class AllocatorT>
  static address type_of(const buffer<T, Dimensions, AllocatorT>&);
};

template <backend Backend, class T>
using native_t = decltype(native_objects<Backend>::type_of(std::declval<const T&>()));

// Each throws errc::backend_mismatch for an object of another back end.
std::uintptr_t native_handle(native_api wanted, const queue& q);
std::uintptr_t native_handle(native_api wanted, const device& target);
std::uintptr_t native_handle(native_api wanted, const context& owner);

template <class Native>
Native from_handle(std::uintptr_t handle) {
  if constexpr (std::is_pointer_v<Native>) {
    return reinterpret_cast<Native>(handle);
  } else {
    return static_cast<Native>(handle);
  }
}

}  // namespace detail

template <backend Backend>
struct backend_traits {
  template <class T>
  using return_type = detail::native_t<Backend, T>;
};

template <backend Backend, class T>
using backend_return_t = detail::native_t<Backend, T>;

/// A queue that has given out its stream uses no other from then on. The caller releases OpenCL's objects.
template <backend Backend, class T>
auto get_native(const T& object) {
  return detail::from_handle<backend_return_t<Backend, T>>(
      detail::native_handle(detail::native_objects<Backend>::api, object));
}

/// What a host task may take as its argument. The task ends when the work that it put in the stream has.
class interop_handle {
 public:
  interop_handle() = delete;

  backend get_backend() const noexcept;

  template <backend Backend>
  backend_return_t<Backend, queue> get_native_queue() const {
    return detail::from_handle<backend_return_t<Backend, queue>>(
        native_queue(detail::native_objects<Backend>::api));
  }
  template <backend Backend>
  backend_return_t<Backend, device> get_native_device() const {
    return detail::from_handle<backend_return_t<Backend, device>>(
        native_device(detail::native_objects<Backend>::api));
  }
  template <backend Backend>
  backend_return_t<Backend, context> get_native_context() const {
    return detail::from_handle<backend_return_t<Backend, context>>(
        native_context(detail::native_objects<Backend>::api));
  }

  /// The start of the buffer on the device. The accessor must have target::device.
  template <backend Backend, class DataT, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
  auto get_native_mem(const accessor<DataT, Dimensions, Mode, target::device, IsPlaceholder>& memory) const {
    const detail::buffer_view& view = detail::accessor_access::view(memory);
    void* const first = view.lacks_address() ? detail::look_up_placeholder(view, owner_) : view.first;
    using objects = detail::native_objects<Backend>;
    return detail::from_handle<typename objects::address>(native_address(objects::api, first) -
                                                          view.first_byte);
  }

 private:
  friend detail::factory;
  explicit interop_handle(cohort::runtime::queue* owner) : owner_(owner) {}

  std::uintptr_t native_queue(detail::native_api wanted) const;
  std::uintptr_t native_device(detail::native_api wanted) const;
  std::uintptr_t native_context(detail::native_api wanted) const;
  std::uintptr_t native_address(detail::native_api wanted, const void* address) const;

  cohort::runtime::queue* owner_;
};

}  // namespace sycl
