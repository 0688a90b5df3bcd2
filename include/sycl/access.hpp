// The modes, targets and tags of accessors, and the names that buffers and pointers need of each other.
#pragma once

#include <type_traits>

#include <sycl/memory_model.hpp>

namespace sycl {

enum class access_mode : int { read, write, read_write, discard_write, discard_read_write, atomic };
enum class target : int {
  device,
  host_task,
  constant_buffer,
  local,
  host_buffer,
  image,
  image_array,
  host_image,
  global_buffer = device
};

namespace access {
using mode = access_mode;
using sycl::target;
enum class placeholder : int { false_t, true_t };
enum class decorated : int { no, yes, legacy };
}  // namespace access

template <access_mode Mode, target Target = target::device>
struct mode_tag_t {
  explicit mode_tag_t() = default;
};

inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_tag_t<access_mode::read_write, target::host_task> read_write_host_task{};
inline constexpr mode_tag_t<access_mode::write, target::host_task> write_only_host_task{};

namespace detail {
template <class DataT>
inline constexpr access_mode default_mode =
    std::is_const_v<DataT> ? access_mode::read : access_mode::read_write;

template <class DataT, access_mode Mode>
using accessed_t = std::conditional_t<Mode == access_mode::read, const DataT, DataT>;
}  // namespace detail

template <class DataT, int Dimensions = 1, access_mode Mode = detail::default_mode<DataT>,
          target Target = target::device, access::placeholder IsPlaceholder = access::placeholder::false_t>
class accessor;

template <class DataT, int Dimensions = 1, access_mode Mode = detail::default_mode<DataT>>
class host_accessor;

template <class DataT, int Dimensions = 1>
class local_accessor;

}  // namespace sycl
