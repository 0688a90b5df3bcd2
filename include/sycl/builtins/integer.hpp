// The integer built-ins. Those that also take reals (abs, min, max and clamp) are in common.hpp.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <cohort/target/math.hpp>
#include <sycl/builtins/operands.hpp>

namespace sycl {
namespace detail::scalar {

template <class T>
inline constexpr int width = sizeof(T) * 8;

// The bits of x, zero-extended, in a type whose arithmetic wraps and is not promoted to int.
template <class T>
constexpr auto bits_of(T x) {
  using word = std::conditional_t<(sizeof(T) > 4), std::uint64_t, std::uint32_t>;
  return word{static_cast<std::make_unsigned_t<T>>(x)};
}

template <class T>
constexpr bool is_negative(T x) {
  return std::is_signed_v<T> && (bits_of(x) >> (width<T> - 1)) != 0;
}

template <class T>
constexpr T saturated(bool upward) {
  return upward ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
}

template <class T>
constexpr T abs_diff(T x, T y) {
  return static_cast<T>(x > y ? bits_of(x) - bits_of(y) : bits_of(y) - bits_of(x));
}

template <class T>
constexpr T add_sat(T x, T y) {
  T sum{};
  return __builtin_add_overflow(x, y, &sum) ? saturated<T>(!is_negative(y)) : sum;
}

template <class T>
constexpr T sub_sat(T x, T y) {
  T difference{};
  return __builtin_sub_overflow(x, y, &difference) ? saturated<T>(is_negative(y)) : difference;
}

template <class T>
constexpr T hadd(T x, T y) {
  return static_cast<T>((x >> 1) + (y >> 1) + (x & y & 1));
}

template <class T>
constexpr T rhadd(T x, T y) {
  return static_cast<T>((x >> 1) + (y >> 1) + ((x | y) & 1));
}

template <class T>
constexpr int clz(T x) {
  if (x == 0) return width<T>;
  return sizeof(T) > 4 ? __builtin_clzll(bits_of(x))
                       : __builtin_clz(static_cast<std::uint32_t>(bits_of(x))) - (32 - width<T>);
}

template <class T>
constexpr int ctz(T x) {
  return x == 0 ? width<T> : __builtin_ctzll(bits_of(x));
}

template <class T>
constexpr int popcount(T x) {
  return __builtin_popcountll(bits_of(x));
}

template <class T>
constexpr T rotate(T x, T count) {
  constexpr unsigned last_bit = width<T> - 1;
  return static_cast<T>(bits_of(x) << (bits_of(count) & last_bit) |
                        bits_of(x) >> (-bits_of(count) & last_bit));
}

template <class T>
constexpr T mul_hi(T x, T y) {
  using wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  if constexpr (sizeof(T) == sizeof(wide)) {
    return cohort::target::math::mul_hi(wide{x}, wide{y});
  } else {
    return static_cast<T>((wide{x} * wide{y}) >> width<T>);
  }
}

template <class T>
constexpr T mad_hi(T a, T b, T c) {
  const auto wrapped = bits_of(mul_hi(a, b)) + bits_of(c);
  return static_cast<T>(wrapped);
}

// Forms the double-width result, which fits if its high word only extends the sign of the low one.
template <class T>
constexpr T mad_sat(T a, T b, T c) {
  const auto wrapped = bits_of(a) * bits_of(b) + bits_of(c);
  const auto low = static_cast<T>(wrapped);
  const bool carry = bits_of(low) < bits_of(c);
  const auto high = static_cast<T>(mul_hi(a, b) + T{carry} - T{is_negative(c)});
  return high == static_cast<T>(is_negative(low) ? -1 : 0) ? low : saturated<T>(!is_negative(high));
}

template <class T>
constexpr T mul24(T x, T y) {
  return static_cast<T>(bits_of(x) * bits_of(y));
}

template <class T>
constexpr T mad24(T x, T y, T z) {
  return static_cast<T>(bits_of(x) * bits_of(y) + bits_of(z));
}

}  // namespace detail::scalar

COHORT_BUILTIN(abs_diff, 2, integer, detail::scalar::abs_diff)
COHORT_BUILTIN(add_sat, 2, integer, detail::scalar::add_sat)
COHORT_BUILTIN(sub_sat, 2, integer, detail::scalar::sub_sat)
COHORT_BUILTIN(hadd, 2, integer, detail::scalar::hadd)
COHORT_BUILTIN(rhadd, 2, integer, detail::scalar::rhadd)
COHORT_BUILTIN(clz, 1, integer, detail::scalar::clz)
COHORT_BUILTIN(ctz, 1, integer, detail::scalar::ctz)
COHORT_BUILTIN(popcount, 1, integer, detail::scalar::popcount)
COHORT_BUILTIN(rotate, 2, integer, detail::scalar::rotate)
COHORT_BUILTIN(mul_hi, 2, integer, detail::scalar::mul_hi)
COHORT_BUILTIN(mad_hi, 3, integer, detail::scalar::mad_hi)
COHORT_BUILTIN(mad_sat, 3, integer, detail::scalar::mad_sat)
COHORT_BUILTIN(mul24, 2, integer_of_32_bits, detail::scalar::mul24)
COHORT_BUILTIN(mad24, 3, integer_of_32_bits, detail::scalar::mad24)

template <class High, class Low, class Shape = detail::shape_t<High>, class T = detail::element_type_t<Shape>>
  requires detail::integer<T> && (sizeof(T) < 8) &&
           std::is_same_v<detail::shape_t<Low>, detail::with_element_t<Shape, std::make_unsigned_t<T>>>
constexpr auto upsample(const High& high, const Low& low) {
  using signed_result = detail::same_size_int_t<T[2]>;
  using result = std::conditional_t<std::is_signed_v<T>, signed_result, std::make_unsigned_t<signed_result>>;
  return detail::generate<detail::with_element_t<Shape, result>>([&](auto i) {
    const std::uint64_t upper = detail::scalar::bits_of(detail::element_of<Shape>(high, i));
    return upper << detail::scalar::width<T> | detail::element_of<detail::shape_t<Low>>(low, i);
  });
}

}  // namespace sycl
