// The common built-ins: ordering, blending and angles.
#pragma once

#include <type_traits>

#include <sycl/builtins/math.hpp>
#include <sycl/builtins/operands.hpp>

namespace sycl {
namespace detail::scalar {

template <class T>
constexpr T abs(T x) {
  if constexpr (real<T>) {
    return fabs(x);
  } else if constexpr (std::is_signed_v<T>) {
    return static_cast<T>(x < 0 ? -x : x);
  } else {
    return x;
  }
}

template <class T>
constexpr T max(T x, T y) {
  return x < y ? y : x;
}

template <class T>
constexpr T min(T x, T y) {
  return y < x ? y : x;
}

template <class T>
constexpr T clamp(T x, T low, T high) {
  if constexpr (real<T>) {
    return fmin(fmax(x, low), high);
  } else {
    return min(max(x, low), high);
  }
}

template <class T>
constexpr T degrees(T radians) {
  return static_cast<T>(180 / pi<double>) * radians;
}

template <class T>
constexpr T radians(T degrees) {
  return static_cast<T>(pi<double> / 180) * degrees;
}

template <class T>
constexpr T mix(T x, T y, T weight) {
  return x + (y - x) * weight;
}

template <class T>
constexpr T step(T edge, T x) {
  return x < edge ? T{0} : T{1};
}

template <class T>
T smoothstep(T low_edge, T high_edge, T x) {
  const T t = clamp((x - low_edge) / (high_edge - low_edge), T{0}, T{1});
  return t * t * (3 - 2 * t);
}

template <class T>
constexpr T sign(T x) {
  if (x > 0) return 1;
  if (x < 0) return -1;
  return x == 0 ? x : 0;
}

}  // namespace detail::scalar

COHORT_BUILTIN(abs, 1, integer_or_real, detail::scalar::abs)
COHORT_BUILTIN(max, 2, integer_or_real, detail::scalar::max)
COHORT_BUILTIN(min, 2, integer_or_real, detail::scalar::min)
COHORT_BUILTIN(clamp, 3, integer_or_real, detail::scalar::clamp)
COHORT_BUILTIN(degrees, 1, real, detail::scalar::degrees)
COHORT_BUILTIN(radians, 1, real, detail::scalar::radians)
COHORT_BUILTIN(mix, 3, real, detail::scalar::mix)
COHORT_BUILTIN(step, 2, real, detail::scalar::step)
COHORT_BUILTIN(smoothstep, 3, real, detail::scalar::smoothstep)
COHORT_BUILTIN(sign, 1, real, detail::scalar::sign)

// With scalar edges, the specification makes the type of x the first template argument.
template <detail::nonscalar T, class Edge>
  requires std::is_same_v<Edge, typename T::value_type> && detail::real<Edge>
constexpr auto step(const Edge& edge, const T& x) {
  return sycl::step(detail::evaluated_t<T>(edge), x);
}

template <detail::nonscalar T, class Edge>
  requires std::is_same_v<Edge, typename T::value_type> && detail::real<Edge>
auto smoothstep(const Edge& low_edge, const Edge& high_edge, const T& x) {
  return sycl::smoothstep(detail::evaluated_t<T>(low_edge), high_edge, x);
}

}  // namespace sycl
