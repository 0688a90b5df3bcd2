// Kernel bundles, as far as kernel queries need them. Kernels are compiled ahead of time, so every bundle is
// executable and holds them all.
#pragma once

#include <sycl/kernel.hpp>

namespace sycl {

enum class bundle_state { input, object, executable };

class kernel_id : public detail::handle<kernel_id, detail::kernel_record*> {
 public:
  using handle::handle;
  kernel_id() = delete;
  const char* get_name() const noexcept;
};

template <class Name>
kernel_id get_kernel_id() {
  return detail::handle_access::wrap<kernel_id>(&detail::kernel_named<Name>());
}

template <bundle_state State>
class kernel_bundle {
  static_assert(State == bundle_state::executable,
                "Cohort compiles ahead of time: a bundle is always executable");

 public:
  kernel_bundle() = delete;

  backend get_backend() const noexcept { return context_.get_backend(); }
  context get_context() const noexcept { return context_; }
  std::vector<device> get_devices() const noexcept { return devices_; }

  kernel get_kernel(const kernel_id& name) const {
    return detail::factory::make<kernel>(detail::handle_access::state(name), context_);
  }
  template <class Name>
  kernel get_kernel() const {
    return get_kernel(get_kernel_id<Name>());
  }

  friend bool operator==(const kernel_bundle&, const kernel_bundle&) = default;

 private:
  friend detail::factory;
  kernel_bundle(context owner, std::vector<device> devices)
      : context_(std::move(owner)), devices_(std::move(devices)) {}

  context context_;
  std::vector<device> devices_;
};

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices,
                                       const std::vector<kernel_id>& = {}) {
  return detail::factory::make<kernel_bundle<State>>(owner, devices);
}

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<kernel_id>& names = {}) {
  return get_kernel_bundle<State>(owner, owner.get_devices(), names);
}

template <class Name, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices) {
  return get_kernel_bundle<State>(owner, devices, {get_kernel_id<Name>()});
}

template <class Name, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner) {
  return get_kernel_bundle<Name, State>(owner, owner.get_devices());
}

}  // namespace sycl

template <>
struct std::hash<sycl::kernel_id> : sycl::detail::hash_handle {};
