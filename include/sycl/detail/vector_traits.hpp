// Recognises vec and marray without defining them.
#pragma once

#include <cstddef>

namespace sycl {

template <class DataT, int NumElements>
class vec;

template <class DataT, std::size_t NumElements>
class marray;

namespace detail {

template <class T>
inline constexpr bool is_vec_v = false;
template <class T, int N>
inline constexpr bool is_vec_v<vec<T, N>> = true;

template <class T>
inline constexpr bool is_marray_v = false;
template <class T, std::size_t N>
inline constexpr bool is_marray_v<marray<T, N>> = true;

// A scalar counts as its own single element.
template <class T>
struct vector_traits {
  using element = T;
  using index = int;
  static constexpr index size = 1;
  template <class U>
  using rebind = U;
};

template <class T, int N>
struct vector_traits<vec<T, N>> {
  using element = T;
  using index = int;
  static constexpr index size = N;
  template <class U>
  using rebind = vec<U, N>;
};

template <class T, std::size_t N>
struct vector_traits<marray<T, N>> {
  using element = T;
  using index = std::size_t;
  static constexpr index size = N;
  template <class U>
  using rebind = marray<U, N>;
};

template <class T>
using element_type_t = typename vector_traits<T>::element;

template <class T>
using element_index_t = typename vector_traits<T>::index;

template <class T>
inline constexpr element_index_t<T> element_count_v = vector_traits<T>::size;

// The shape of T, holding elements of another type.
template <class T, class Element>
using with_element_t = typename vector_traits<T>::template rebind<Element>;

}  // namespace detail
}  // namespace sycl
