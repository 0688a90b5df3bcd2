#pragma once

#include <vector>

#include <sycl/device.hpp>
#include <sycl/exception.hpp>
#include <sycl/property_list.hpp>

namespace sycl {

namespace usm {
enum class alloc : int;
}

namespace info::context {
struct platform {
  using return_type = sycl::platform;
};
struct devices {
  using return_type = std::vector<sycl::device>;
};
struct atomic_fence_order_capabilities : detail::all_orders {};
struct atomic_fence_scope_capabilities : detail::all_scopes {};
struct atomic_memory_order_capabilities : detail::all_orders {};
struct atomic_memory_scope_capabilities : detail::all_scopes {};
}  // namespace info::context

class context : public detail::handle<context, std::shared_ptr<const cohort::runtime::context>>,
                public detail::with_properties<context> {
 public:
  using handle::handle;
  explicit context(const property_list& properties = {});
  explicit context(async_handler on_error, const property_list& properties = {});
  explicit context(const device& member, const property_list& properties = {});
  explicit context(const device& member, async_handler on_error, const property_list& properties = {});
  explicit context(const platform& whole, const property_list& properties = {});
  explicit context(const platform& whole, async_handler on_error, const property_list& properties = {});
  explicit context(const std::vector<device>& members, const property_list& properties = {});
  explicit context(const std::vector<device>& members, async_handler on_error,
                   const property_list& properties = {});

  backend get_backend() const noexcept;
  platform get_platform() const;
  std::vector<device> get_devices() const;

  /// The first is for host memory, and the second for the other kinds. All contexts share a device's.
  ext::oneapi::experimental::memory_pool ext_oneapi_get_default_memory_pool(usm::alloc kind) const;
  ext::oneapi::experimental::memory_pool ext_oneapi_get_default_memory_pool(const device& owner,
                                                                            usm::alloc kind) const;

  template <class Param>
  typename Param::return_type get_info() const {
    return query(Param{});
  }

 private:
  platform query(info::context::platform) const { return get_platform(); }
  std::vector<device> query(info::context::devices) const { return get_devices(); }
  template <class T, auto... Values>
  T query(detail::common_fact<T, Values...>) const {
    return T{Values...};
  }
  std::vector<memory_scope> query(detail::all_scopes) const;
  friend with_properties;
  const property_list& properties() const;
};

}  // namespace sycl

template <>
struct std::hash<sycl::context> : sycl::detail::hash_handle {};
