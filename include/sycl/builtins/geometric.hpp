// The geometric built-ins, for points of up to four real coordinates.
#pragma once

#include <cstddef>
#include <limits>

#include <cohort/target/math.hpp>
#include <sycl/builtins/c_math.hpp>
#include <sycl/builtins/operands.hpp>

namespace sycl {
namespace detail {

template <class... Args>
concept points = real<shape_element_t<Args...>> && element_count_v<shape_t<Args...>> <= 4;

template <class... Args>
concept float_points = points<Args...> && single_precision<shape_element_t<Args...>>;

// Scalars, vecs and marrays all become an marray of float or double, so each formula is written once.
template <class Shape, class T>
auto to_coordinates(const T& point) {
  using coordinates = marray<widened_t<element_type_t<Shape>>, element_count_v<Shape>>;
  return generate<coordinates>(
      [&](std::size_t i) { return element_of<Shape>(point, static_cast<element_index_t<Shape>>(i)); });
}

template <class Shape, class Coordinates>
Shape from_coordinates(const Coordinates& p) {
  return generate<Shape>([&](auto i) { return p[static_cast<std::size_t>(i)]; });
}

template <class T, std::size_t N>
T sum_of_products(const marray<T, N>& p, const marray<T, N>& q) {
  T sum = p[0] * q[0];
  for (std::size_t i = 1; i < N; ++i) sum += p[i] * q[i];
  return sum;
}

// The power of two to multiply a point by so that its sum of squares neither overflows nor loses bits.
template <class T>
T safe_scale(T sum_of_squares) {
  using limits = std::numeric_limits<T>;
  constexpr auto large = static_cast<T>(sizeof(T) == 4 ? 0x1p100 : 0x1p600);
  if (sum_of_squares > limits::max()) return 1 / large;
  return sum_of_squares < limits::min() / limits::epsilon() ? large : 1;
}

template <class T, std::size_t N>
T safe_length(marray<T, N> p) {
  const T sum_of_squares = sum_of_products(p, p);
  const T scale = safe_scale(sum_of_squares);
  if (scale == 1) return scalar::sqrt(sum_of_squares);
  p *= scale;
  return scalar::sqrt(sum_of_products(p, p)) / scale;
}

template <class T, std::size_t N>
marray<T, N> safe_normalize(marray<T, N> p) {
  T sum_of_squares = sum_of_products(p, p);
  if (const T scale = safe_scale(sum_of_squares); scale != 1) {
    p *= scale;
    if (__builtin_isinf(sum_of_products(p, p))) {
      // The infinite coordinates alone decide the direction.
      for (T& x : p) x = scalar::copysign(__builtin_isinf(x) ? T{1} : T{0}, x);
    }
    sum_of_squares = sum_of_products(p, p);
    if (sum_of_squares == 0) return p;
  }
  return p / scalar::sqrt(sum_of_squares);
}

}  // namespace detail

template <class P, class Q, class Shape = detail::shape_t<P, Q>>
  requires detail::points<P, Q> && (detail::element_count_v<Shape> >= 3)
Shape cross(const P& p, const Q& q) {
  const auto a = detail::to_coordinates<Shape>(p);
  const auto b = detail::to_coordinates<Shape>(q);
  Shape result{};
  result[0] = a[1] * b[2] - a[2] * b[1];
  result[1] = a[2] * b[0] - a[0] * b[2];
  result[2] = a[0] * b[1] - a[1] * b[0];
  return result;
}

template <class P, class Q>
  requires detail::points<P, Q>
detail::shape_element_t<P, Q> dot(const P& p, const Q& q) {
  using shape = detail::shape_t<P, Q>;
  return detail::sum_of_products(detail::to_coordinates<shape>(p), detail::to_coordinates<shape>(q));
}

template <detail::points P>
detail::shape_element_t<P> length(const P& p) {
  return detail::safe_length(detail::to_coordinates<detail::shape_t<P>>(p));
}

template <class P, class Q>
  requires detail::points<P, Q>
detail::shape_element_t<P, Q> distance(const P& p, const Q& q) {
  using shape = detail::shape_t<P, Q>;
  return detail::safe_length(detail::to_coordinates<shape>(p) - detail::to_coordinates<shape>(q));
}

template <detail::points P>
detail::shape_t<P> normalize(const P& p) {
  using shape = detail::shape_t<P>;
  return detail::from_coordinates<shape>(detail::safe_normalize(detail::to_coordinates<shape>(p)));
}

template <detail::float_points P>
float fast_length(const P& p) {
  return cohort::target::math::fast_sqrt(sycl::dot(p, p));
}

template <class P, class Q>
  requires detail::float_points<P, Q>
float fast_distance(const P& p, const Q& q) {
  return sycl::fast_length(p - q);
}

template <detail::float_points P>
detail::shape_t<P> fast_normalize(const P& p) {
  const float sum_of_squares = sycl::dot(p, p);
  return p * (sum_of_squares == 0 ? 1 : cohort::target::math::rsqrt(sum_of_squares));
}

}  // namespace sycl
