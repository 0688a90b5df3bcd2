// C's complex arithmetic and functions, for a target that has no C library. Branch cuts, signed zeros and
// infinities follow Annex G of the C standard. The inverse functions and tanh use Kahan's formulas.
#pragma once

#include <cmath>
#include <limits>

namespace cohort::target::complex_math {

template <class T>
struct number {
  T re;
  T im;
};

template <class T>
struct constants : std::numeric_limits<T> {
  using limits = std::numeric_limits<T>;
  static constexpr T half_pi = static_cast<T>(M_PI_2);
  static constexpr T ln2 = static_cast<T>(M_LN2);
  /// A power of two that makes any subnormal normal, and beside which 1 is lost.
  static constexpr T large = 1 / limits::epsilon();
  static constexpr T largest_safe_exponent = (limits::max_exponent - 1) * ln2;
};

template <class T>
bool is_infinite(number<T> z) {
  return std::isinf(z.re) || std::isinf(z.im);
}

template <class T>
bool is_finite(number<T> z) {
  return std::isfinite(z.re) && std::isfinite(z.im);
}

template <class T>
T larger_part(number<T> z) {
  return std::fmax(std::fabs(z.re), std::fabs(z.im));
}

template <class T>
number<T> swapped(number<T> z) {
  return {z.im, z.re};
}

template <class T>
number<T> conjugate(number<T> z) {
  return {z.re, -z.im};
}

template <class T>
number<T> times(number<T> z, T factor) {
  return {z.re * factor, z.im * factor};
}

template <class T>
number<T> times_power_of_two(number<T> z, int exponent) {
  return {std::scalbn(z.re, exponent), std::scalbn(z.im, exponent)};
}

template <class T>
number<T> plain_product(number<T> z, number<T> w) {
  return {z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

template <class T>
number<T> plain_quotient(number<T> z, number<T> w) {
  const number<T> above = plain_product(z, conjugate(w));
  const T below = w.re * w.re + w.im * w.im;
  return {above.re / below, above.im / below};
}

/// A finite number that points where `z` does.
template <class T>
number<T> direction(number<T> z) {
  const auto part = [=](T x) {
    return is_infinite(z) || std::isnan(x) ? std::copysign(static_cast<T>(std::isinf(x)), x) : x;
  };
  return {part(z.re), part(z.im)};
}

template <class T>
number<T> multiply(number<T> z, number<T> w) {
  const number<T> plain = plain_product(z, w);
  if (!std::isnan(plain.re) || !std::isnan(plain.im)) return plain;
  if (!is_infinite(z) && !is_infinite(w) && !std::isinf(larger_part(z) * larger_part(w))) return plain;
  return times(plain_product(direction(z), direction(w)), constants<T>::infinity());
}

template <class T>
number<T> divide(number<T> z, number<T> w) {
  using is = constants<T>;
  const T above = larger_part(z);
  const T below = larger_part(w);
  const auto is_moderate = [](T x) { return x < is::large * is::large && x > 1 / is::large / is::large; };
  if (is_moderate(below) && (is_moderate(above) || above == 0)) return plain_quotient(z, w);
  if (w.re == 0 && w.im == 0) return times(z, std::copysign(is::infinity(), w.re));
  if (is_infinite(z) && is_finite(w)) return times(plain_product(direction(z), conjugate(w)), is::infinity());
  if (is_infinite(w) && is_finite(z))
    return times(plain_product(times(z, T{0.5}), conjugate(direction(w))), T{0});
  if (!is_finite(z) || !is_finite(w)) return {is::quiet_NaN(), is::quiet_NaN()};
  const int up = above == 0 ? 0 : std::ilogb(above);
  const int down = std::ilogb(below);
  return times_power_of_two(plain_quotient(times_power_of_two(z, -up), times_power_of_two(w, -down)),
                            up - down);
}

template <class T>
T abs(number<T> z) {
  const T size = larger_part(z);
  // libdevice's hypot can round the largest double up to infinity.
  return std::fabs(z.re) + std::fabs(z.im) == size ? size : std::hypot(z.re, z.im);
}

template <class T>
T arg(number<T> z) {
  return std::atan2(z.im, z.re);
}

template <class T>
number<T> proj(number<T> z) {
  return is_infinite(z) ? number<T>{constants<T>::infinity(), std::copysign(T{0}, z.im)} : z;
}

template <class T>
number<T> sqrt(number<T> z) {
  using is = constants<T>;
  if (std::isinf(z.im)) return {is::infinity(), z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  const T size = larger_part(z);
  const T scale = size > is::max() / 4 ? T{0.5} : size < 4 * is::min() ? 2 * is::large : 1;
  const number<T> w = times(z, scale * scale);
  const T larger = std::sqrt((std::fabs(w.re) + abs(w)) / 2) / scale;
  const T smaller = std::fabs(z.im) / (2 * larger);
  return z.re >= 0 ? number<T>{larger, std::copysign(smaller, z.im)}
                   : number<T>{smaller, std::copysign(larger, z.im)};
}

template <class T>
T log_abs(number<T> z) {
  using is = constants<T>;
  const T size = larger_part(z);
  if (size > is::max() / 2) return std::log(abs(times(z, T{0.5}))) + is::ln2;
  if (size < is::min()) return std::log(abs(times(z, is::large))) - (is::digits - 1) * is::ln2;
  if (size < T{0.5} || size > 2) return std::log(abs(z));
  const T other = std::fabs(z.re) == size ? z.im : z.re;
  return std::log1p((size - 1) * (size + 1) + other * other) / 2;
}

template <class T>
number<T> log(number<T> z) {
  return {log_abs(z), arg(z)};
}

template <class T>
number<T> unit(T angle) {
  return {std::cos(angle), std::sin(angle)};
}

/// For an exp(x) that overflows, where the product may not.
template <class T>
number<T> times_large_exp(number<T> z, T x, T factor = 1) {
  const T root = std::exp(x / 2);
  return times(times(z, factor * root), root);
}

template <class T>
number<T> exp(number<T> z) {
  if (z.im == 0) return {std::exp(z.re), z.im};
  if (std::isinf(z.re) && !std::isfinite(z.im))
    return z.re > 0 ? number<T>{z.re, constants<T>::quiet_NaN()} : number<T>{0, std::copysign(T{0}, z.im)};
  const number<T> turn = unit(z.im);
  return z.re <= constants<T>::largest_safe_exponent ? times(turn, std::exp(z.re))
                                                     : times_large_exp(turn, z.re);
}

template <class T>
number<T> pow(number<T> z, number<T> w) {
  return exp(multiply(w, log(z)));
}

/// The parts of `z` times cosh(x) and sinh(x).
template <class T>
number<T> times_hyperbolic(number<T> z, T x) {
  if (std::fabs(x) <= constants<T>::largest_safe_exponent) return {z.re * std::cosh(x), z.im * std::sinh(x)};
  return times_large_exp(x < 0 ? conjugate(z) : z, std::fabs(x), T{0.5});
}

template <class T>
number<T> cosh(number<T> z) {
  if (z.im == 0) return {std::cosh(z.re), z.im * std::copysign(T{1}, z.re)};
  if (!std::isfinite(z.im) && z.re == 0) return {constants<T>::quiet_NaN(), 0};
  if (!std::isfinite(z.im) && std::isinf(z.re)) return {std::fabs(z.re), constants<T>::quiet_NaN()};
  return times_hyperbolic(unit(z.im), z.re);
}

template <class T>
number<T> sinh(number<T> z) {
  if (z.im == 0) return {std::sinh(z.re), z.im};
  if (!std::isfinite(z.im) && (z.re == 0 || std::isinf(z.re))) return {z.re, constants<T>::quiet_NaN()};
  return swapped(times_hyperbolic(swapped(unit(z.im)), z.re));
}

template <class T>
number<T> tanh(number<T> z) {
  if (z.im == 0) return {std::tanh(z.re), z.im};
  if (z.re == 0) return {z.re, std::tan(z.im)};
  if (!std::isfinite(z.im)) {
    return std::isinf(z.re) ? number<T>{std::copysign(T{1}, z.re), std::copysign(T{0}, z.im)}
                            : number<T>{constants<T>::quiet_NaN(), constants<T>::quiet_NaN()};
  }
  if (std::fabs(z.re) > T{constants<T>::digits} / 2) {
    const number<T> turn = unit(z.im);
    return {std::copysign(T{1}, z.re), 4 * turn.re * turn.im * std::exp(-2 * std::fabs(z.re))};
  }
  const T tangent = std::tan(z.im);
  const T secant_squared = 1 + tangent * tangent;
  const T sine = std::sinh(z.re);
  const T below = 1 + secant_squared * sine * sine;
  return {secant_squared * std::sqrt(1 + sine * sine) * sine / below, tangent / below};
}

template <class T>
number<T> asin(number<T> z) {
  if (larger_part(z) > constants<T>::large)
    return {std::atan2(z.re, std::fabs(z.im)), std::copysign(log_abs(z) + constants<T>::ln2, z.im)};
  if (z.re == 0) return {z.re, std::asinh(z.im)};
  const number<T> below = sqrt(number<T>{1 - z.re, -z.im});
  const number<T> above = sqrt(number<T>{1 + z.re, z.im});
  return {std::atan2(z.re, plain_product(below, above).re),
          std::asinh(plain_product(conjugate(below), above).im)};
}

template <class T>
number<T> acos(number<T> z) {
  if (larger_part(z) > constants<T>::large)
    return {std::atan2(std::fabs(z.im), z.re), -std::copysign(log_abs(z) + constants<T>::ln2, z.im)};
  if (z.re == 0) return {constants<T>::half_pi, -std::asinh(z.im)};
  const number<T> below = sqrt(number<T>{1 - z.re, -z.im});
  const number<T> above = sqrt(number<T>{1 + z.re, z.im});
  return {2 * std::atan2(below.re, above.re), std::asinh(plain_product(conjugate(above), below).im)};
}

template <class T>
number<T> acosh(number<T> z) {
  const number<T> angle = acos(z);
  return {std::fabs(angle.im), std::copysign(angle.re, z.im)};
}

template <class T>
number<T> atanh(number<T> z) {
  using is = constants<T>;
  if (z.re == 0) return {z.re, std::atan(z.im)};
  if (larger_part(z) > is::large) {
    const T re = is_infinite(z) ? 0 : divide(number<T>{1, 0}, z).re;
    return {std::copysign(re, z.re),
            std::isnan(re + z.im) ? is::quiet_NaN() : std::copysign(is::half_pi, z.im)};
  }
  const T x = std::fabs(z.re);
  const T y = z.im;
  const bool is_at_pole = x == 1 && std::fabs(y) < is::epsilon();
  const T re = is_at_pole ? (is::ln2 - std::log(std::fabs(y))) / 2
                          : std::log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
  return {std::copysign(re, z.re), std::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

template <class T>
number<T> cos(number<T> z) {
  return cosh(number<T>{-z.im, z.re});
}

template <class T>
number<T> sin(number<T> z) {
  return swapped(sinh(swapped(z)));
}

template <class T>
number<T> tan(number<T> z) {
  return swapped(tanh(swapped(z)));
}

template <class T>
number<T> asinh(number<T> z) {
  return swapped(asin(swapped(z)));
}

template <class T>
number<T> atan(number<T> z) {
  return swapped(atanh(swapped(z)));
}

}  // namespace cohort::target::complex_math
