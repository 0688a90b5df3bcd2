// Kernel bundles. The program's kernels are one device image, which a bundle holds or not. They are compiled
// ahead of time, so all that changes with a bundle's state is whether its constants can still be set.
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

template <bundle_state State>
class device_image {
 public:
  device_image() = delete;

  bool has_kernel(const kernel_id&) const noexcept { return true; }
  bool has_kernel(const kernel_id& name, const device& target) const { return is_compatible({name}, target); }

  friend bool operator==(const device_image&, const device_image&) = default;

 private:
  friend kernel_bundle<State>;
  explicit constexpr device_image(detail::handle_access) {}
};

namespace detail {

struct bundle {
  context owner;
  std::vector<device> devices;
  bool has_image;
  constant_values constants;

  /// Whether it has the kernel, for one of its devices.
  bool has(const kernel_id& name) const;

  friend bool operator==(const bundle&, const bundle&) = default;
};

using shared_bundle = std::shared_ptr<bundle>;

/// Throws errc::invalid unless the devices are in the context.
shared_bundle make_bundle(const context& owner, const std::vector<device>& devices, bool has_image);
/// These throw errc::invalid unless the parts have one context, and each has the devices.
shared_bundle merge_bundles(const std::vector<shared_bundle>& parts, const std::vector<device>& devices);
shared_bundle join_bundles(const std::vector<shared_bundle>& parts);
std::vector<device> common_devices(const std::vector<shared_bundle>& parts);
[[noreturn]] void throw_not_in_bundle(errc code, kernel_record& kernel);

template <bundle_state State>
std::vector<shared_bundle> states_of(const std::vector<kernel_bundle<State>>& bundles) {
  std::vector<shared_bundle> states;
  states.reserve(bundles.size());
  for (const kernel_bundle<State>& each : bundles) states.push_back(handle_access::state(each));
  return states;
}

template <class Selector, bundle_state State>
concept image_selector = std::is_invocable_v<Selector&, const device_image<State>&>;

}  // namespace detail

template <bundle_state State>
class kernel_bundle {
 public:
  using device_image_iterator = const device_image<State>*;

  kernel_bundle() = delete;

  backend get_backend() const noexcept { return state_->owner.get_backend(); }
  context get_context() const noexcept { return state_->owner; }
  std::vector<device> get_devices() const noexcept { return state_->devices; }

  bool empty() const noexcept { return !state_->has_image; }
  device_image_iterator begin() const { return &image; }
  device_image_iterator end() const { return begin() + (empty() ? 0 : 1); }

  bool has_kernel(const kernel_id& name) const { return state_->has(name); }
  bool has_kernel(const kernel_id& name, const device& target) const {
    return !empty() && is_compatible({name}, target);
  }
  template <class Name, class... Device>
  bool has_kernel(const Device&... target) const {
    return has_kernel(get_kernel_id<Name>(), target...);
  }
  std::vector<kernel_id> get_kernel_ids() const {
    std::vector<kernel_id> names = sycl::get_kernel_ids();
    std::erase_if(names, [this](const kernel_id& name) { return !has_kernel(name); });
    return names;
  }

  kernel get_kernel(const kernel_id& name) const
    requires(State == bundle_state::executable)
  {
    if (empty()) detail::throw_not_in_bundle(errc::invalid, *detail::handle_access::state(name));
    return detail::factory::make<kernel>(detail::handle_access::state(name), state_);
  }
  template <class Name>
    requires(State == bundle_state::executable)
  kernel get_kernel() const {
    return get_kernel(get_kernel_id<Name>());
  }

  bool contains_specialization_constants() const noexcept {
    return !empty() && detail::is_constant_read(nullptr);
  }
  bool native_specialization_constant() const noexcept { return false; }
  template <auto& Id>
  bool has_specialization_constant() const noexcept {
    return !empty() && detail::is_constant_read(&Id);
  }
  template <auto& Id>
    requires(State == bundle_state::input)
  void set_specialization_constant(detail::constant_t<Id> value) {
    state_->constants.template set<Id>(value);
  }
  template <auto& Id>
  detail::constant_t<Id> get_specialization_constant() const {
    return state_->constants.template get<Id>();
  }

  friend bool operator==(const kernel_bundle& a, const kernel_bundle& b) { return *a.state_ == *b.state_; }

 private:
  friend detail::handle_access;
  kernel_bundle(detail::handle_access, detail::shared_bundle state) : state_(std::move(state)) {}

  static constexpr device_image<State> image{detail::handle_access{}};
  detail::shared_bundle state_;
};

namespace detail {
template <bundle_state State>
kernel_bundle<State> as_bundle(shared_bundle state) {
  return handle_access::wrap<kernel_bundle<State>>(std::move(state));
}
}  // namespace detail

/// A kernel that the devices cannot run is in it too, and its queries give zeros.
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices,
                                       const std::vector<kernel_id>& names = sycl::get_kernel_ids()) {
  return detail::as_bundle<State>(detail::make_bundle(owner, devices, !names.empty()));
}

template <bundle_state State, detail::image_selector<State> Selector>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices,
                                       Selector selector) {
  const kernel_bundle<State> whole = get_kernel_bundle<State>(owner, devices);
  const bool is_wanted = !whole.empty() && selector(*whole.begin());
  return detail::as_bundle<State>(detail::make_bundle(owner, devices, is_wanted));
}

template <bundle_state State, detail::image_selector<State> Selector>
kernel_bundle<State> get_kernel_bundle(const context& owner, Selector selector) {
  return get_kernel_bundle<State>(owner, owner.get_devices(), std::move(selector));
}

template <bundle_state State>
bool has_kernel_bundle(const context& owner, const std::vector<device>& devices,
                       const std::vector<kernel_id>& names) {
  const kernel_bundle<State> whole = get_kernel_bundle<State>(owner, devices);
  for (const kernel_id& name : names) {
    if (!whole.has_kernel(name)) return false;
  }
  return true;
}

template <bundle_state State>
bool has_kernel_bundle(const context& owner, const std::vector<device>& devices) {
  const kernel_bundle<State> whole = get_kernel_bundle<State>(owner, devices);
  for (const kernel_id& name : sycl::get_kernel_ids()) {
    if (whole.has_kernel(name)) return true;
  }
  return false;
}

#define COHORT_SHORTER_FORMS(function)                                       \
  template <bundle_state State>                                              \
  auto function(const context& owner) {                                      \
    return function<State>(owner, owner.get_devices());                      \
  }                                                                          \
  template <bundle_state State>                                              \
  auto function(const context& owner, const std::vector<kernel_id>& names) { \
    return function<State>(owner, owner.get_devices(), names);               \
  }                                                                          \
  template <class Name, bundle_state State>                                  \
  auto function(const context& owner, const std::vector<device>& devices) {  \
    return function<State>(owner, devices, {get_kernel_id<Name>()});         \
  }                                                                          \
  template <class Name, bundle_state State>                                  \
  auto function(const context& owner) {                                      \
    return function<Name, State>(owner, owner.get_devices());                \
  }
COHORT_SHORTER_FORMS(has_kernel_bundle)
COHORT_SHORTER_FORMS(get_kernel_bundle)
#undef COHORT_SHORTER_FORMS

template <bundle_state State>
kernel_bundle<State> join(const std::vector<kernel_bundle<State>>& bundles) {
  return detail::as_bundle<State>(detail::join_bundles(detail::states_of(bundles)));
}

#define COHORT_CHANGE_STATE(function, from, to)                                                    \
  inline kernel_bundle<bundle_state::to> function(const kernel_bundle<bundle_state::from>& bundle, \
                                                  const std::vector<device>& devices,              \
                                                  const property_list& = {}) {                     \
    return detail::as_bundle<bundle_state::to>(                                                    \
        detail::merge_bundles({detail::handle_access::state(bundle)}, devices));                   \
  }                                                                                                \
  inline kernel_bundle<bundle_state::to> function(const kernel_bundle<bundle_state::from>& bundle, \
                                                  const property_list& = {}) {                     \
    return function(bundle, bundle.get_devices());                                                 \
  }
COHORT_CHANGE_STATE(compile, input, object)
COHORT_CHANGE_STATE(link, object, executable)
COHORT_CHANGE_STATE(build, input, executable)
#undef COHORT_CHANGE_STATE

inline kernel_bundle<bundle_state::executable> link(
    const std::vector<kernel_bundle<bundle_state::object>>& bundles, const std::vector<device>& devices,
    const property_list& = {}) {
  return detail::as_bundle<bundle_state::executable>(
      detail::merge_bundles(detail::states_of(bundles), devices));
}

inline kernel_bundle<bundle_state::executable> link(
    const std::vector<kernel_bundle<bundle_state::object>>& bundles, const property_list& = {}) {
  return link(bundles, detail::common_devices(detail::states_of(bundles)));
}

}  // namespace sycl

template <>
struct std::hash<sycl::kernel_id> : sycl::detail::hash_handle {};
// NOLINTBEGIN(bugprone-std-namespace-modification): they are for types of Cohort's own.
template <sycl::bundle_state State>
struct std::hash<sycl::kernel_bundle<State>> {
  std::size_t operator()(const sycl::kernel_bundle<State>& key) const {
    return std::hash<sycl::context>{}(key.get_context());
  }
};
template <sycl::bundle_state State>
struct std::hash<sycl::device_image<State>> {
  std::size_t operator()(const sycl::device_image<State>&) const { return static_cast<std::size_t>(State); }
};
// NOLINTEND(bugprone-std-namespace-modification)
