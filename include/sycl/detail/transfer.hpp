// The two sides of a copy or fill that names an accessor.
#pragma once

#include <sycl/detail/buffer_state.hpp>
#include <sycl/detail/element_access.hpp>

namespace sycl::detail {

/// Rows of bytes in up to three dimensions. A plain pointer has no size: it takes that of the other side.
struct region {
  const void* first;
  bool has_size = false;
  std::size_t extent[3] = {1, 1, 1};  ///< Fastest axis first, and that one in bytes.
  std::size_t whole[3] = {1, 1, 1};

  template <class T, int Rank>
  static region of(const void* first, const element_box<T, Rank>& box) {
    region made{first, true};
    to_axes(box.extent, made.extent);
    to_axes(box.whole, made.whole);
    made.extent[0] *= sizeof(T);
    made.whole[0] *= sizeof(T);
    return made;
  }
};

template <class T>
inline constexpr bool is_accessor = false;
template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
inline constexpr bool is_accessor<accessor<T, Dimensions, Mode, Target, IsPlaceholder>> = true;

template <class T>
inline constexpr access_mode mode_of = default_mode<typename std::pointer_traits<T>::element_type>;
template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
inline constexpr access_mode mode_of<accessor<T, Dimensions, Mode, Target, IsPlaceholder>> = Mode;

template <class T>
inline constexpr bool is_readable = mode_of<T> == access_mode::read || mode_of<T> == access_mode::read_write;
template <class T>
inline constexpr bool is_writable = mode_of<T> != access_mode::read;

}  // namespace sycl::detail
