// The math built-ins that return one result and write a second through a pointer.
#pragma once

#include <limits>

#include <cohort/target/math.hpp>
#include <sycl/builtins/c_math.hpp>
#include <sycl/builtins/operands.hpp>

namespace sycl {
namespace detail {

// A raw pointer, a multi_ptr, or anything else that dereferences to a writable T.
template <class Pointer, class T>
concept output_for = requires(Pointer pointer, T* raw) { raw = &*pointer; };

// `element_at(i, second)` returns element i of the result and sets element i of the second result.
template <class Result, class Second, class Pointer, class Function>
Result generate_both(Pointer output, const Function& element_at) {
  Result result{};
  *output = generate<Second>([&](element_index_t<Second> i) {
    widened_t<element_type_t<Second>> second{};
    if constexpr (nonscalar<Result>) {
      result[i] = element_at(i, second);
    } else {
      result = element_at(i, second);
    }
    return second;
  });
  return result;
}

namespace scalar {

// Stored is the type that the result must stay below 1 in.
template <class Stored, class T>
T fract(T x, T& whole) {
  whole = floor(x);
  if (x == 0 || __builtin_isnan(x)) return x;
  if (__builtin_isinf(x)) return copysign(T{0}, x);
  return fmin(x - whole, 1 - T{std::numeric_limits<Stored>::epsilon()} / 2);
}

template <class T>
T modf(T x, T& whole) {
  whole = trunc(x);
  return copysign(__builtin_isinf(x) ? T{0} : x - whole, x);
}

template <class T>
T frexp(T x, int& exponent) {
  exponent = x != 0 && __builtin_isfinite(x) ? ilogb(x) + 1 : 0;
  return ldexp(x, -exponent);
}

template <class T>
T sincos(T x, T& cosine) {
  T sine{};
  cohort::target::math::sincos(x, sine, cosine);
  return sine;
}

template <class T>
T lgamma_r(T x, int& sign) {
  const T below = floor(x);
  const bool negative = x == 0 ? __builtin_signbit(x) != 0 : x < 0 && x != below && fmod(below, T{2}) != 0;
  sign = negative ? -1 : 1;
  return cohort::target::math::lgamma(x);
}

// SYCL promises seven bits of the quotient, and C's remquo only three.
template <class T>
T remquo(T x, T y, int& quotient) {
  const T divisor = fabs(y);
  const T reduced = fmod(fabs(x), 128 * divisor);
  const T rest = remainder(reduced, divisor);
  const int low_bits =
      __builtin_isnan(rest) ? 0 : static_cast<int>(rint(reduced / divisor - rest / divisor)) % 128;
  quotient = (x < 0) == (y < 0) ? low_bits : -low_bits;
  return __builtin_signbit(x) ? -rest : rest;
}

}  // namespace scalar
}  // namespace detail

// The specification puts Pointer first in the scalar forms' template arguments, and last in the others'.
#define COHORT_WITH_OUTPUT_FORM(name, output_type, function, is_nonscalar, ...)                        \
  template <__VA_ARGS__, class Shape = detail::shape_t<T>>                                             \
    requires(detail::nonscalar<T> == (is_nonscalar)) && detail::real<detail::element_type_t<Shape>> && \
            detail::output_for<Pointer, output_type>                                                   \
  Shape name(const T& x, Pointer output) {                                                             \
    return detail::generate_both<Shape, output_type>(output, [&](auto i, auto& second) {               \
      return function(detail::widened_element<Shape>(x, i), second);                                   \
    });                                                                                                \
  }
#define COHORT_WITH_OUTPUT(name, output_type, function)                               \
  COHORT_WITH_OUTPUT_FORM(name, output_type, function, false, class Pointer, class T) \
  COHORT_WITH_OUTPUT_FORM(name, output_type, function, true, class T, class Pointer)

COHORT_WITH_OUTPUT(fract, Shape, detail::scalar::fract<detail::element_type_t<Shape>>)
COHORT_WITH_OUTPUT(modf, Shape, detail::scalar::modf)
COHORT_WITH_OUTPUT(sincos, Shape, detail::scalar::sincos)
COHORT_WITH_OUTPUT(frexp, detail::int_shape_t<Shape>, detail::scalar::frexp)
COHORT_WITH_OUTPUT(lgamma_r, detail::int_shape_t<Shape>, detail::scalar::lgamma_r)

#undef COHORT_WITH_OUTPUT
#undef COHORT_WITH_OUTPUT_FORM

template <class Pointer, class X, class Y, detail::real T = detail::shape_t<X, Y>>
  requires detail::output_for<Pointer, int>
T remquo(const X& x, const Y& y, Pointer quotient) {
  return detail::scalar::remquo(detail::widened_element<T>(x, 0), detail::widened_element<T>(y, 0),
                                *quotient);
}

template <class X, class Y, class Pointer, detail::nonscalar Shape = detail::shape_t<X, Y>>
  requires detail::real<detail::element_type_t<Shape>> &&
           detail::output_for<Pointer, detail::int_shape_t<Shape>>
Shape remquo(const X& x, const Y& y, Pointer quotient) {
  return detail::generate_both<Shape, detail::int_shape_t<Shape>>(quotient, [&](auto i, int& second) {
    return detail::scalar::remquo(detail::widened_element<Shape>(x, i), detail::widened_element<Shape>(y, i),
                                  second);
  });
}

}  // namespace sycl
