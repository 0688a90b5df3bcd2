// Submission with no event. Each function takes a queue, or a handler inside a command group.
#pragma once

#include <sycl/queue.hpp>

namespace sycl::detail {

template <class Action>
void enqueue(const queue& q, const Action& action) {
  queue_access::submit_without_event(q, action);
}
template <class Action>
void enqueue(handler& h, const Action& action) {
  action(h);
}

template <class T>
concept command_sink = std::is_same_v<std::remove_cvref_t<T>, queue> || std::is_same_v<T, handler&>;

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <class Range, class Properties = empty_properties_t>
class launch_config {
 public:
  launch_config(Range extent, Properties given = {}) : extent_(extent), properties_(given) {}
  const Range& get_range() const noexcept { return extent_; }
  const Properties& get_properties() const noexcept { return properties_; }

 private:
  Range extent_;
  [[no_unique_address]] Properties properties_;
};

template <class CommandGroup>
event submit_with_event(queue q, CommandGroup&& group) {
  return q.submit(std::forward<CommandGroup>(group));
}
template <sycl::detail::kernel_properties Properties, class CommandGroup>
event submit_with_event(queue q, Properties, CommandGroup&& group) {
  return q.submit(std::forward<CommandGroup>(group));
}
template <class... Arguments>
void submit(const queue& q, Arguments&&... arguments) {
  submit_with_event(q, std::forward<Arguments>(arguments)...);
}

template <class Name = sycl::detail::unnamed_kernel, sycl::detail::command_sink Sink, class Kernel>
void single_task(Sink&& sink, const Kernel& kernel) {
  sycl::detail::enqueue(sink, [&](handler& h) { h.single_task<Name>(kernel); });
}

// Reductions follow the kernel here, and precede it in the handler.
#define COHORT_LAUNCH(function, Range)                                                                  \
  template <class Name = sycl::detail::unnamed_kernel, sycl::detail::command_sink Sink, int Dimensions, \
            class Properties, class Kernel, class... Reductions>                                        \
  void function(Sink&& sink, launch_config<Range<Dimensions>, Properties> config, const Kernel& kernel, \
                const Reductions&... reductions) {                                                      \
    sycl::detail::enqueue(sink, [&](handler& h) {                                                       \
      h.parallel_for<Name>(config.get_range(), config.get_properties(), reductions..., kernel);         \
    });                                                                                                 \
  }                                                                                                     \
  template <class Name = sycl::detail::unnamed_kernel, sycl::detail::command_sink Sink, int Dimensions, \
            class... Rest>                                                                              \
  void function(Sink&& sink, Range<Dimensions> extent, const Rest&... rest) {                           \
    function<Name>(sink, launch_config{extent}, rest...);                                               \
  }
COHORT_LAUNCH(parallel_for, range)
COHORT_LAUNCH(nd_launch, nd_range)
#undef COHORT_LAUNCH

void memcpy(sycl::detail::command_sink auto&& sink, void* destination, const void* source,
            std::size_t bytes) {
  sycl::detail::enqueue(sink, [&](handler& h) { h.memcpy(destination, source, bytes); });
}
template <class T>
void copy(sycl::detail::command_sink auto&& sink, const T* source, T* destination, std::size_t count) {
  sycl::detail::enqueue(sink, [&](handler& h) { h.copy(source, destination, count); });
}
void memset(sycl::detail::command_sink auto&& sink, void* destination, int value, std::size_t bytes) {
  sycl::detail::enqueue(sink, [&](handler& h) { h.memset(destination, value, bytes); });
}
template <class T>
void fill(sycl::detail::command_sink auto&& sink, T* destination, const T& pattern, std::size_t count) {
  sycl::detail::enqueue(sink, [&](handler& h) { h.fill(destination, pattern, count); });
}
void prefetch(sycl::detail::command_sink auto&& sink, void* address, std::size_t bytes) {
  sycl::detail::enqueue(sink, [&](handler& h) { h.prefetch(address, bytes); });
}
void mem_advise(sycl::detail::command_sink auto&& sink, void* address, std::size_t bytes, int advice) {
  sycl::detail::enqueue(sink, [&](handler& h) { h.mem_advise(address, bytes, advice); });
}
void execute_graph(sycl::detail::command_sink auto&& sink, const sycl::detail::executable_graph& graph) {
  sycl::detail::enqueue(sink, [&](handler& h) { h.ext_oneapi_graph(graph); });
}
void barrier(sycl::detail::command_sink auto&& sink) {
  sycl::detail::enqueue(sink, [](handler& h) { h.ext_oneapi_barrier(); });
}
void partial_barrier(sycl::detail::command_sink auto&& sink, const std::vector<event>& events) {
  sycl::detail::enqueue(sink, [&](handler& h) { h.ext_oneapi_barrier(events); });
}

}  // namespace sycl::ext::oneapi::experimental
