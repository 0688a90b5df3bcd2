// The math built-ins that the C library also has.
#pragma once

#include <type_traits>

#include <cohort/target/math.hpp>
#include <sycl/builtins/operands.hpp>

namespace sycl {

#define COHORT_C_MATH(name, arity)            \
  namespace detail::scalar {                  \
  template <class T, class... Rest>           \
  auto name(T x, Rest... rest) {              \
    if constexpr (std::is_same_v<T, float>) { \
      return __builtin_##name##f(x, rest...); \
    } else {                                  \
      return __builtin_##name(x, rest...);    \
    }                                         \
  }                                           \
  }                                           \
  COHORT_BUILTIN(name, arity, real, detail::scalar::name)

COHORT_C_MATH(acos, 1)
COHORT_C_MATH(acosh, 1)
COHORT_C_MATH(asin, 1)
COHORT_C_MATH(asinh, 1)
COHORT_C_MATH(atan, 1)
COHORT_C_MATH(atan2, 2)
COHORT_C_MATH(atanh, 1)
COHORT_C_MATH(ceil, 1)
COHORT_C_MATH(copysign, 2)
COHORT_C_MATH(cos, 1)
COHORT_C_MATH(cosh, 1)
COHORT_C_MATH(erf, 1)
COHORT_C_MATH(erfc, 1)
COHORT_C_MATH(expm1, 1)
COHORT_C_MATH(fabs, 1)
COHORT_C_MATH(fdim, 2)
COHORT_C_MATH(floor, 1)
COHORT_C_MATH(fmax, 2)
COHORT_C_MATH(fmin, 2)
COHORT_C_MATH(fmod, 2)
COHORT_C_MATH(hypot, 2)
COHORT_C_MATH(log1p, 1)
COHORT_C_MATH(logb, 1)
COHORT_C_MATH(pow, 2)
COHORT_C_MATH(remainder, 2)
COHORT_C_MATH(rint, 1)
COHORT_C_MATH(round, 1)
COHORT_C_MATH(sin, 1)
COHORT_C_MATH(sinh, 1)
COHORT_C_MATH(sqrt, 1)
COHORT_C_MATH(tan, 1)
COHORT_C_MATH(tanh, 1)
COHORT_C_MATH(tgamma, 1)
COHORT_C_MATH(trunc, 1)

#undef COHORT_C_MATH

COHORT_BUILTIN(cbrt, 1, real, cohort::target::math::cbrt)

// In float, these are the target's own.
#define COHORT_EXP_LOG(name)                                   \
  namespace detail::scalar {                                   \
  using cohort::target::math::name;                            \
  inline double name(double x) { return __builtin_##name(x); } \
  }                                                            \
  COHORT_BUILTIN(name, 1, real, detail::scalar::name)

COHORT_EXP_LOG(exp)
COHORT_EXP_LOG(exp2)
COHORT_EXP_LOG(exp10)
COHORT_EXP_LOG(log)
COHORT_EXP_LOG(log2)
COHORT_EXP_LOG(log10)

#undef COHORT_EXP_LOG

namespace detail::scalar {

inline float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
inline double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
// In float, the sum could round onto a tie between two halves.
inline half fma(half a, half b, half c) { return double{a} * double{b} + double{c}; }

inline float nextafter(float from, float to) { return __builtin_nextafterf(from, to); }
inline double nextafter(double from, double to) { return __builtin_nextafter(from, to); }
inline half nextafter(half from, half to) {
  if (from == to) return to;
  if (!(from < to) && !(from > to)) return from + to;
  if (from == 0) return to > 0 ? 0x1p-24F : -0x1p-24F;
  return step_magnitude(from, (from < to) == (from > 0) ? 1 : -1);
}

inline float ldexp(float x, int exponent) { return __builtin_ldexpf(x, exponent); }
inline double ldexp(double x, int exponent) { return __builtin_ldexp(x, exponent); }
inline int ilogb(float x) { return __builtin_ilogbf(x); }
inline int ilogb(double x) { return __builtin_ilogb(x); }

}  // namespace detail::scalar

template <class... Args>
  requires(sizeof...(Args) == 3) && detail::real<detail::shape_element_t<Args...>>
auto fma(const Args&... args) {
  using shape = detail::shape_t<Args...>;
  return detail::generate<shape>(
      [&](auto i) { return detail::scalar::fma(detail::element_of<shape>(args, i)...); });
}

template <class... Args>
  requires(sizeof...(Args) == 2) && detail::real<detail::shape_element_t<Args...>>
auto nextafter(const Args&... args) {
  using shape = detail::shape_t<Args...>;
  return detail::generate<shape>(
      [&](auto i) { return detail::scalar::nextafter(detail::element_of<shape>(args, i)...); });
}

template <class T>
  requires detail::real<detail::shape_element_t<T>>
auto ilogb(const T& x) {
  using shape = detail::shape_t<T>;
  return detail::generate<detail::int_shape_t<shape>>(
      [&](auto i) { return detail::scalar::ilogb(detail::widened_element<shape>(x, i)); });
}

}  // namespace sycl
