// The math built-ins that SYCL adds to those of the C library.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <cohort/target/math.hpp>
#include <sycl/bit_cast.hpp>
#include <sycl/builtins/c_math.hpp>
#include <sycl/builtins/operands.hpp>

namespace sycl {
namespace detail::scalar {

template <class T>
inline constexpr T pi = static_cast<T>(3.14159265358979323846);

template <class T>
T acospi(T x) {
  return acos(x) / pi<T>;
}

template <class T>
T asinpi(T x) {
  return asin(x) / pi<T>;
}

template <class T>
T atanpi(T x) {
  return atan(x) / pi<T>;
}

template <class T>
T atan2pi(T y, T x) {
  return atan2(y, x) / pi<T>;
}

template <class T>
T tanpi(T x) {
  return cohort::target::math::sinpi(x) / cohort::target::math::cospi(x);
}

template <class T>
T mad(T a, T b, T c) {
  return a * b + c;
}

template <class T>
T maxmag(T x, T y) {
  if (fabs(x) > fabs(y)) return x;
  return fabs(y) > fabs(x) ? y : fmax(x, y);
}

template <class T>
T minmag(T x, T y) {
  if (fabs(x) < fabs(y)) return x;
  return fabs(y) < fabs(x) ? y : fmin(x, y);
}

// Defined as exp(y * log(x)), so it is NaN in several places where pow is 1.
template <class T>
T powr(T x, T y) {
  const bool zero_times_infinity =
      (y == 0 && (x == 0 || __builtin_isinf(x))) || (x == 1 && __builtin_isinf(y));
  if (x < 0 || zero_times_infinity || __builtin_isunordered(x, y)) return std::numeric_limits<T>::quiet_NaN();
  return pow(fabs(x), y);
}

template <class T>
T pown(T x, int n) {
  constexpr int exact_in_float = 1 << std::numeric_limits<float>::digits;
  // Libraries of vector maths leave a negative base to scalar code.
  const T size = n >= -exact_in_float && n <= exact_in_float
                     ? pow(fabs(x), static_cast<T>(n))
                     : static_cast<T>(pow(double{fabs(x)}, static_cast<double>(n)));
  return n % 2 != 0 ? copysign(size, x) : size;
}

template <class T>
T rootn(T x, int n) {
  const bool odd = n % 2 != 0;
  if (n == 0 || (x < 0 && !odd)) return std::numeric_limits<T>::quiet_NaN();
  const auto degree = static_cast<T>(n);
  const T exponent = 1 / degree;
  T root = pow(fabs(x), exponent);
  if (root != 0 && __builtin_isfinite(root)) {
    // pow magnifies the rounding error of 1/n by log(x); put the lost part back.
    const T lost = fma(-exponent, degree, T{1}) / degree;
    root = fma(root, lost * log(fabs(x)), root);
  }
  return odd ? copysign(root, x) : root;
}

}  // namespace detail::scalar

COHORT_BUILTIN(acospi, 1, real, detail::scalar::acospi)
COHORT_BUILTIN(asinpi, 1, real, detail::scalar::asinpi)
COHORT_BUILTIN(atanpi, 1, real, detail::scalar::atanpi)
COHORT_BUILTIN(atan2pi, 2, real, detail::scalar::atan2pi)
COHORT_BUILTIN(cospi, 1, real, cohort::target::math::cospi)
COHORT_BUILTIN(sinpi, 1, real, cohort::target::math::sinpi)
COHORT_BUILTIN(tanpi, 1, real, detail::scalar::tanpi)
COHORT_BUILTIN(lgamma, 1, real, cohort::target::math::lgamma)
COHORT_BUILTIN(mad, 3, real, detail::scalar::mad)
COHORT_BUILTIN(maxmag, 2, real, detail::scalar::maxmag)
COHORT_BUILTIN(minmag, 2, real, detail::scalar::minmag)
COHORT_BUILTIN(powr, 2, real, detail::scalar::powr)
COHORT_BUILTIN(rsqrt, 1, real, cohort::target::math::rsqrt)

#define COHORT_MATH_WITH_INT(name)                                                       \
  template <class T, detail::operand_for<detail::int_shape_t<detail::shape_t<T>>> Int>   \
    requires detail::real<detail::shape_element_t<T>>                                    \
  auto name(const T& x, const Int& n) {                                                  \
    using shape = detail::shape_t<T>;                                                    \
    return detail::generate<shape>([&](auto i) {                                         \
      return detail::scalar::name(detail::widened_element<shape>(x, i),                  \
                                  detail::element_of<detail::int_shape_t<shape>>(n, i)); \
    });                                                                                  \
  }

COHORT_MATH_WITH_INT(ldexp)
COHORT_MATH_WITH_INT(pown)
COHORT_MATH_WITH_INT(rootn)

#undef COHORT_MATH_WITH_INT

// The code's width picks half, float or double. As much of it as fits goes into the significand.
template <class T, class Code = detail::shape_element_t<T>>
  requires(std::is_unsigned_v<Code> && sizeof(Code) > 1)
constexpr auto nan(const T& code) {
  using real =
      std::conditional_t<sizeof(Code) == 2, half, std::conditional_t<sizeof(Code) == 4, float, double>>;
  using shape = detail::shape_t<T>;
  return detail::generate<detail::with_element_t<shape, real>>([&](auto i) {
    constexpr auto quiet = sycl::bit_cast<Code>(std::numeric_limits<real>::quiet_NaN());
    constexpr Code all_but_sign = std::numeric_limits<Code>::max() / 2;
    return sycl::bit_cast<real>(
        static_cast<Code>(quiet | (detail::element_of<shape>(code, i) & all_but_sign)));
  });
}

constexpr half nan(std::uint16_t code) { return nan<std::uint16_t>(code); }
constexpr float nan(std::uint32_t code) { return nan<std::uint32_t>(code); }
constexpr double nan(std::uint64_t code) { return nan<std::uint64_t>(code); }

}  // namespace sycl
