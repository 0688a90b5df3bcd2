#pragma once

#include <cstring>
#include <vector>

#include <sycl/detail/device_global_fwd.hpp>
#include <sycl/detail/kernel_entry.hpp>
#include <sycl/event.hpp>
#include <sycl/exception.hpp>

namespace sycl {

template <class T>
struct is_device_copyable : std::is_trivially_copyable<T> {};
template <class T>
inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

namespace detail {
struct handler_access;

template <class T>
concept kernel_properties = oneapi::is_property_list_v<T>;
}  // namespace detail

/// Collects one action and what it depends on.
class handler {
 public:
  handler(const handler&) = delete;
  handler& operator=(const handler&) = delete;

  void depends_on(event dependency);
  void depends_on(const std::vector<event>& dependencies);

  template <class Name = detail::unnamed_kernel, class Kernel>
  void single_task(const Kernel& kernel) {
    single_task<Name>(detail::oneapi::empty_properties_t{}, kernel);
  }
  template <class Name = detail::unnamed_kernel, detail::kernel_properties Properties, class Kernel>
  void single_task(Properties, const Kernel& kernel) {
    set_kernel<Name, detail::single_task_shape, Properties>(detail::launch_kind::nd_range, range<1>{1},
                                                            kernel);
  }

  // After the range come an optional property list and the kernel. One overload for each number of
  // dimensions lets a range be written as `n` or `{rows, columns}`.
  template <class Name = detail::unnamed_kernel, class... Rest>
  void parallel_for(range<1> extent, const Rest&... rest) {
    launch<Name>(extent, rest...);
  }
  template <class Name = detail::unnamed_kernel, class... Rest>
  void parallel_for(range<2> extent, const Rest&... rest) {
    launch<Name>(extent, rest...);
  }
  template <class Name = detail::unnamed_kernel, class... Rest>
  void parallel_for(range<3> extent, const Rest&... rest) {
    launch<Name>(extent, rest...);
  }
  template <class Name = detail::unnamed_kernel, int Dimensions, class... Rest>
  void parallel_for(nd_range<Dimensions> extent, const Rest&... rest) {
    launch<Name>(extent, rest...);
  }

  template <class Task>
  void host_task(Task&& task) {
    using stored = std::decay_t<Task>;
    begin(detail::operation_kind::host_task);
    operation_.payload = detail::own(new stored(std::forward<Task>(task)));
    operation_.run_host_task = [](void* erased) { (*static_cast<stored*>(erased))(); };
  }

  void memcpy(void* destination, const void* source, std::size_t bytes);
  template <class T>
  void copy(const T* source, T* destination, std::size_t count) {
    memcpy(static_cast<void*>(destination), static_cast<const void*>(source), count * sizeof(T));
  }
  // A copy to or from a device_global, or a part of one.
  template <class T, class Properties>
  void copy(const std::remove_all_extents_t<T>* source,
            detail::oneapi::device_global<T, Properties>& destination,
            std::size_t count = detail::element_count<T>, std::size_t start = 0) {
    memcpy(detail::part_of(destination, sizeof *source, count, start), source, count * sizeof *source);
  }
  template <class T, class Properties>
  void copy(const detail::oneapi::device_global<T, Properties>& source,
            std::remove_cv_t<std::remove_all_extents_t<T>>* destination,
            std::size_t count = detail::element_count<T>, std::size_t start = 0) {
    memcpy(destination, detail::part_of(source, sizeof *destination, count, start),
           count * sizeof *destination);
  }
  template <class T, class Properties>
  void memcpy(detail::oneapi::device_global<T, Properties>& destination, const void* source,
              std::size_t bytes = sizeof(T), std::size_t offset = 0) {
    memcpy(detail::part_of(destination, 1, bytes, offset), source, bytes);
  }
  template <class T, class Properties>
  void memcpy(void* destination, const detail::oneapi::device_global<T, Properties>& source,
              std::size_t bytes = sizeof(T), std::size_t offset = 0) {
    memcpy(destination, detail::part_of(source, 1, bytes, offset), bytes);
  }

  void memset(void* destination, int value, std::size_t bytes);
  template <class T>
  void fill(void* destination, const T& pattern, std::size_t count) {
    fill_bytes(destination, &pattern, sizeof(T), count);
  }
  void prefetch(const void* address, std::size_t bytes);
  /// Cohort defines no advice; the command only keeps its place in the order.
  void mem_advise(const void* address, std::size_t bytes, int advice);

  /// Later commands of the queue wait for all earlier ones.
  void ext_oneapi_barrier();
  void ext_oneapi_barrier(const std::vector<event>& dependencies);

 private:
  friend class queue;
  friend detail::handler_access;
  handler();
  ~handler();

  /// Throws if the command group has an action already.
  void begin(detail::operation_kind kind);
  void fill_bytes(void* destination, const void* pattern, std::size_t pattern_bytes, std::size_t count);
  /// Returns the offset of the new block, in units of target::local_memory_unit.
  std::uint32_t reserve_local_memory(std::size_t count, std::size_t element_bytes, std::size_t alignment);

  template <class Name, class Extent, class Kernel>
  void launch(const Extent& extent, const Kernel& kernel) {
    launch<Name>(extent, detail::oneapi::empty_properties_t{}, kernel);
  }

  template <class Name, int Dimensions, detail::kernel_properties Properties, class Kernel>
  void launch(const range<Dimensions>& extent, Properties, const Kernel& kernel) {
    set_kernel<Name, detail::range_shape<Dimensions>, Properties>(detail::launch_kind::range, extent, kernel);
  }

  /// The deprecated form with an offset.
  template <class Name, int Dimensions, class Kernel>
  void launch(const range<Dimensions>& extent, const id<Dimensions>& offset, const Kernel& kernel) {
    launch<Name>(extent, kernel);
    detail::to_axes(offset, operation_.launch.offset);
  }

  template <class Name, int Dimensions, detail::kernel_properties Properties, class Kernel>
  void launch(const nd_range<Dimensions>& extent, Properties, const Kernel& kernel) {
    set_kernel<Name, detail::nd_range_shape<Dimensions>, Properties>(detail::launch_kind::nd_range,
                                                                     extent.get_global_range(), kernel);
    detail::to_axes(extent.get_local_range(), operation_.launch.local);
    detail::to_axes(extent.get_offset(), operation_.launch.offset);
  }

  template <class Name, class Shape, class Properties, int Dimensions, class Kernel>
  void set_kernel(detail::launch_kind kind, const range<Dimensions>& global, const Kernel& kernel) {
    using entry = detail::kernel_entry<Name, Kernel, Shape, detail::all_properties_t<Kernel, Properties>>;
    static_cast<void>(detail::is_registered<entry>);
    begin(detail::operation_kind::kernel);
    auto* const stored = new entry{kernel};
    operation_.payload = detail::own(stored);
    cohort::target::include_in_gpu_image(*stored);
    operation_.launch.kernel = &detail::record_of<entry>;
    operation_.launch.kind = kind;
    operation_.launch.dimensions = Dimensions;
    detail::to_axes(global, operation_.launch.global);
  }

  detail::operation operation_;
  std::vector<event> dependencies_;
};

namespace detail {

struct handler_access {
  static std::uint32_t reserve_local_memory(handler& h, std::size_t count, std::size_t element_bytes,
                                            std::size_t alignment) {
    return h.reserve_local_memory(count, element_bytes, alignment);
  }
  static kernel_launch& launch(handler& h) { return h.operation_.launch; }
};

}  // namespace detail
}  // namespace sycl
