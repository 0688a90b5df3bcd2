// Kernel bundles, as far as kernel queries need them. Kernels are compiled ahead of time, so every bundle is
// executable and holds them all.
#pragma once

#include <sycl/kernel.hpp>

namespace sycl {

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
std::vector<kernel_id> get_kernel_ids();

/// Whether the device can run each of the kernels.
bool is_compatible(const std::vector<kernel_id>& names, const device& target);
template <class Name>
bool is_compatible(const device& target) {
  return is_compatible({get_kernel_id<Name>()}, target);
}

namespace detail {

/// Whether each kernel can run on one of the devices. Throws errc::invalid unless they are in the context.
bool can_bundle(bundle_state state, const context& owner, const std::vector<device>& devices,
                const std::vector<kernel_id>& names);
[[noreturn]] void throw_no_bundle(bundle_state state);

}  // namespace detail

template <bundle_state State>
class kernel_bundle {
 public:
  kernel_bundle() = delete;

  backend get_backend() const noexcept { return context_.get_backend(); }
  context get_context() const noexcept { return context_; }
  std::vector<device> get_devices() const noexcept { return devices_; }

  bool has_kernel(const kernel_id& name) const {
    return detail::can_bundle(State, context_, devices_, {name});
  }
  bool has_kernel(const kernel_id& name, const device& target) const { return is_compatible({name}, target); }
  template <class Name, class... Device>
  bool has_kernel(const Device&... target) const {
    return has_kernel(get_kernel_id<Name>(), target...);
  }

  std::vector<kernel_id> get_kernel_ids() const {
    std::vector<kernel_id> names = sycl::get_kernel_ids();
    std::erase_if(names, [this](const kernel_id& name) { return !has_kernel(name); });
    return names;
  }
  bool empty() const { return get_kernel_ids().empty(); }
  bool contains_specialization_constants() const noexcept { return false; }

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
bool has_kernel_bundle(const context& owner, const std::vector<device>& devices,
                       const std::vector<kernel_id>& names = {}) {
  return detail::can_bundle(State, owner, devices, names);
}

/// A kernel that the devices cannot run is in it too, and its queries give zeros.
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices,
                                       const std::vector<kernel_id>& = {}) {
  if (!has_kernel_bundle<State>(owner, devices)) detail::throw_no_bundle(State);
  return detail::factory::make<kernel_bundle<State>>(owner, devices);
}

#define COHORT_SHORTER_FORMS(function)                                            \
  template <bundle_state State>                                                   \
  auto function(const context& owner, const std::vector<kernel_id>& names = {}) { \
    return function<State>(owner, owner.get_devices(), names);                    \
  }                                                                               \
  template <class Name, bundle_state State>                                       \
  auto function(const context& owner, const std::vector<device>& devices) {       \
    return function<State>(owner, devices, {get_kernel_id<Name>()});              \
  }                                                                               \
  template <class Name, bundle_state State>                                       \
  auto function(const context& owner) {                                           \
    return function<Name, State>(owner, owner.get_devices());                     \
  }
COHORT_SHORTER_FORMS(has_kernel_bundle)
COHORT_SHORTER_FORMS(get_kernel_bundle)
#undef COHORT_SHORTER_FORMS

}  // namespace sycl

template <>
struct std::hash<sycl::kernel_id> : sycl::detail::hash_handle {};
template <sycl::bundle_state State>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): it is for a type of Cohort's own.
struct std::hash<sycl::kernel_bundle<State>> {
  std::size_t operator()(const sycl::kernel_bundle<State>& key) const {
    return std::hash<sycl::context>{}(key.get_context());
  }
};
