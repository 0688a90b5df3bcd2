#pragma once

#include <initializer_list>
#include <vector>

#include <sycl/context.hpp>
#include <sycl/handler.hpp>

namespace sycl {

namespace info::queue {
struct context {
  using return_type = sycl::context;
};
struct device {
  using return_type = sycl::device;
};
}  // namespace info::queue

namespace detail {

struct queue_access {
  static void submit_without_event(const auto& q, const auto& group) { q.submit_without_event(group); }
};

/// What a shortcut waits for: nothing, an event, or several. It only refers to them.
class dependencies {
 public:
  dependencies() = default;
  dependencies(const event& one) : first_(&one), count_(1) {}
  dependencies(const std::vector<event>& several) : first_(several.data()), count_(several.size()) {}
  dependencies(std::initializer_list<event> several) : count_(several.size()) { first_ = several.begin(); }

  void add_to(handler& h) const {
    for (std::size_t i = 0; i < count_; ++i) h.depends_on(first_[i]);
  }

 private:
  const event* first_ = nullptr;
  std::size_t count_ = 0;
};

template <class T>
concept not_dependencies =
    !std::is_same_v<T, event> && !std::is_same_v<T, std::vector<event>> && !std::is_same_v<T, dependencies>;

}  // namespace detail

class queue : public detail::handle<queue, std::shared_ptr<cohort::runtime::queue>>,
              public detail::with_properties<queue> {
 public:
  using handle::handle;
  explicit queue(const property_list& properties = {});
  explicit queue(const async_handler& on_error, const property_list& properties = {});
  explicit queue(const device& target, const property_list& properties = {});
  explicit queue(const device& target, const async_handler& on_error, const property_list& properties = {});
  explicit queue(const context& owner, const device& target, const property_list& properties = {});
  explicit queue(const context& owner, const device& target, const async_handler& on_error,
                 const property_list& properties = {});

  template <detail::device_selector Selector>
  explicit queue(const Selector& selector, const property_list& properties = {})
      : queue(device(selector), properties) {}
  template <detail::device_selector Selector>
  explicit queue(const Selector& selector, const async_handler& on_error,
                 const property_list& properties = {})
      : queue(device(selector), on_error, properties) {}
  template <detail::device_selector Selector>
  explicit queue(const context& owner, const Selector& selector, const property_list& properties = {})
      : queue(owner, device(selector), properties) {}
  template <detail::device_selector Selector>
  explicit queue(const context& owner, const Selector& selector, const async_handler& on_error,
                 const property_list& properties = {})
      : queue(owner, device(selector), on_error, properties) {}

  backend get_backend() const noexcept;
  context get_context() const;
  device get_device() const;
  bool is_in_order() const;

  template <class Param>
  typename Param::return_type get_info() const {
    return query(Param{});
  }

  template <class CommandGroup>
  event submit(CommandGroup group) {  // NOLINT(performance-unnecessary-value-param): it may be mutable.
    handler h(*state_);
    group(h);
    return detail::handle_access::wrap<event>(h.submit());
  }

  /// Tries `fallback` if this queue refuses the command group.
  template <class CommandGroup>
  event submit(CommandGroup group, queue& fallback) {
    try {
      return submit(group);
    } catch (const exception&) {
      return fallback.submit(group);
    }
  }

  void wait();
  void wait_and_throw();
  void throw_asynchronous();

  /// Whether every command has ended. If so, their results can be used as after a wait.
  bool khr_empty() const;
  bool ext_oneapi_empty() const { return khr_empty(); }
  /// Commands start as soon as they can, so there is nothing to flush.
  void khr_flush() const {}

  // Each shortcut takes the handler's arguments, with optional events before the kernel or at the end.

  template <class Name = detail::unnamed_kernel, class... Rest>
  event single_task(detail::dependencies after, const Rest&... rest) {
    return submit_after(after, [&](handler& h) { h.single_task<Name>(rest...); });
  }
  template <class Name = detail::unnamed_kernel, detail::not_dependencies First, class... Rest>
  event single_task(const First& first, const Rest&... rest) {
    return single_task<Name>(detail::dependencies{}, first, rest...);
  }

#define COHORT_PARALLEL_FOR(Extent, ...)                                                                    \
  template <class Name = detail::unnamed_kernel, __VA_ARGS__ class... Rest>                                 \
  event parallel_for(Extent extent, detail::dependencies after, const Rest&... rest) {                      \
    return submit_after(after, [&](handler& h) { h.parallel_for<Name>(extent, rest...); });                 \
  }                                                                                                         \
  template <class Name = detail::unnamed_kernel, __VA_ARGS__ detail::not_dependencies First, class... Rest> \
  event parallel_for(Extent extent, const First& first, const Rest&... rest) {                              \
    return submit([&](handler& h) { h.parallel_for<Name>(extent, first, rest...); });                       \
  }
  COHORT_PARALLEL_FOR(range<1>, )
  COHORT_PARALLEL_FOR(range<2>, )
  COHORT_PARALLEL_FOR(range<3>, )
  COHORT_PARALLEL_FOR(nd_range<Dimensions>, int Dimensions, )
#undef COHORT_PARALLEL_FOR

  event memcpy(void* destination, const void* source, std::size_t bytes, detail::dependencies after = {});
  event memset(void* destination, int value, std::size_t bytes, detail::dependencies after = {});
  event prefetch(const void* address, std::size_t bytes, detail::dependencies after = {});
  event mem_advise(const void* address, std::size_t bytes, int advice, detail::dependencies after = {});

  template <class T>
  event copy(const T* source, T* destination, std::size_t count, detail::dependencies after = {}) {
    return submit_after(after, [&](handler& h) { h.copy(source, destination, count); });
  }
  template <class T>
  event fill(void* destination, const T& pattern, std::size_t count, detail::dependencies after = {}) {
    return submit_after(after, [&](handler& h) { h.fill(destination, pattern, count); });
  }

  template <class T, class Properties>
  event copy(const std::remove_all_extents_t<T>* source,
             detail::oneapi::device_global<T, Properties>& destination,
             std::size_t count = detail::element_count<T>, std::size_t start = 0,
             detail::dependencies after = {}) {
    return submit_after(after, [&](handler& h) { h.copy(source, destination, count, start); });
  }
  template <class T, class Properties>
  event copy(const detail::oneapi::device_global<T, Properties>& source,
             std::remove_cv_t<std::remove_all_extents_t<T>>* destination,
             std::size_t count = detail::element_count<T>, std::size_t start = 0,
             detail::dependencies after = {}) {
    return submit_after(after, [&](handler& h) { h.copy(source, destination, count, start); });
  }
  template <class T, class Properties>
  event memcpy(detail::oneapi::device_global<T, Properties>& destination, const void* source,
               std::size_t bytes = sizeof(T), std::size_t offset = 0, detail::dependencies after = {}) {
    return submit_after(after, [&](handler& h) { h.memcpy(destination, source, bytes, offset); });
  }
  template <class T, class Properties>
  event memcpy(void* destination, const detail::oneapi::device_global<T, Properties>& source,
               std::size_t bytes = sizeof(T), std::size_t offset = 0, detail::dependencies after = {}) {
    return submit_after(after, [&](handler& h) { h.memcpy(destination, source, bytes, offset); });
  }

  // These take placeholder accessors.
  template <class Source, class Destination>
    requires(detail::is_accessor<Source> || detail::is_accessor<Destination>)
  event copy(Source source, Destination destination) {
    return submit([&](handler& h) { h.copy(std::move(source), std::move(destination)); });
  }
  template <class Accessor>
    requires detail::is_accessor<Accessor>
  event fill(const Accessor& destination, const typename Accessor::value_type& value) {
    return submit([&](handler& h) { h.fill(destination, value); });
  }
  template <class Accessor>
    requires detail::is_accessor<Accessor>
  event update_host(const Accessor& memory) {
    return submit([&](handler& h) { h.update_host(memory); });
  }

  event ext_oneapi_graph(const detail::executable_graph& graph, detail::dependencies after = {});
  ext::oneapi::experimental::queue_state ext_oneapi_get_state() const;
  /// Throws errc::invalid unless the queue is recording.
  detail::modifiable_graph ext_oneapi_get_graph() const;

  event ext_oneapi_submit_barrier();
  event ext_oneapi_submit_barrier(const std::vector<event>& dependencies);

 private:
  template <class CommandGroup>
  event submit_after(detail::dependencies after, const CommandGroup& group) {
    return submit([&](handler& h) {
      after.add_to(h);
      group(h);
    });
  }

  friend detail::queue_access;
  template <class CommandGroup>
  void submit_without_event(const CommandGroup& group) const {
    handler h(*state_);
    group(h);
    h.submit(false);
  }

  context query(info::queue::context) const { return get_context(); }
  device query(info::queue::device) const { return get_device(); }
  friend with_properties;
  const property_list& properties() const;
};

}  // namespace sycl

template <>
struct std::hash<sycl::queue> : sycl::detail::hash_handle {};
