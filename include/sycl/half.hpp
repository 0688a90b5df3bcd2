// sycl::half: IEEE 754 binary16 storage, with arithmetic done in float.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <type_traits>
#include <typeindex>  // The lightest header that declares std::hash.

#include <cohort/target/common/qualifiers.hpp>
#include <cohort/target/half_conversion.hpp>
#include <sycl/bit_cast.hpp>

namespace sycl {

class half;

namespace detail {

template <class T>
concept builtin_number = std::is_arithmetic_v<T>;

// As with the built-in types, the wider floating-point operand decides the result.
template <class T>
using mixed_with_half_t = std::conditional_t<std::is_floating_point_v<T>, T, half>;

template <class T>
using at_least_float_t = std::conditional_t<std::is_floating_point_v<T>, T, float>;

}  // namespace detail

// Each result is rounded to half, on a GPU too.
#ifdef __clang__
#define COHORT_UNFUSED _Pragma("clang fp contract(off)")
#else
#define COHORT_UNFUSED
#endif

// The templates match mixed operands exactly; otherwise converting either side would be equally good.
#define COHORT_HALF_OPERATOR(op)                                                                  \
  COHORT_ANYWHERE friend constexpr half operator op(half a, half b) {                             \
    COHORT_UNFUSED return static_cast<float>(a) op static_cast<float>(b);                         \
  }                                                                                               \
  template <detail::builtin_number T>                                                             \
  COHORT_ANYWHERE friend constexpr detail::mixed_with_half_t<T> operator op(half a, T b) {        \
    using real = detail::at_least_float_t<T>;                                                     \
    return static_cast<real>(a) op static_cast<real>(b);                                          \
  }                                                                                               \
  template <detail::builtin_number T>                                                             \
  COHORT_ANYWHERE friend constexpr detail::mixed_with_half_t<T> operator op(T a, half b) {        \
    using real = detail::at_least_float_t<T>;                                                     \
    return static_cast<real>(a) op static_cast<real>(b);                                          \
  }                                                                                               \
  COHORT_ANYWHERE constexpr half& operator op## = (half other) { return *this = *this op other; } \
  template <detail::builtin_number T>                                                             \
  COHORT_ANYWHERE constexpr half& operator op## = (T other) {                                     \
    return *this = *this op other;                                                                \
  }

// Comparisons are the built-in ones, reached through the exact conversion to float.
class half {
 public:
  half() = default;
  COHORT_ANYWHERE constexpr half(float value) noexcept : bits_(cohort::target::to_half_bits(value)) {}

  // A double must not pass through float, which would round twice. An integer may: float holds every one
  // that does not overflow.
  template <detail::builtin_number T>
  COHORT_ANYWHERE constexpr half(T value) noexcept
      : bits_(cohort::target::to_half_bits(
            static_cast<std::conditional_t<std::is_integral_v<T>, float, double>>(value))) {}

  COHORT_ANYWHERE constexpr operator float() const noexcept { return cohort::target::from_half_bits(bits_); }
  COHORT_ANYWHERE explicit constexpr operator bool() const noexcept { return (bits_ & 0x7fffU) != 0; }

  COHORT_HALF_OPERATOR(+)
  COHORT_HALF_OPERATOR(-)
  COHORT_HALF_OPERATOR(*)
  COHORT_HALF_OPERATOR(/)

  COHORT_ANYWHERE constexpr half operator+() const { return *this; }
  COHORT_ANYWHERE constexpr half operator-() const {
    half negated = *this;
    negated.bits_ ^= 0x8000U;
    return negated;
  }

  COHORT_ANYWHERE constexpr half& operator++() { return *this += 1; }
  COHORT_ANYWHERE constexpr half& operator--() { return *this -= 1; }
  COHORT_ANYWHERE constexpr half operator++(int) {
    const half before = *this;
    ++*this;
    return before;
  }
  COHORT_ANYWHERE constexpr half operator--(int) {
    const half before = *this;
    --*this;
    return before;
  }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, half value) {
    return out << static_cast<float>(value);
  }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, half& value) {
    double read = value;
    in >> read;
    value = read;
    return in;
  }

 private:
  std::uint16_t bits_;
};

#undef COHORT_HALF_OPERATOR
#undef COHORT_UNFUSED

}  // namespace sycl

template <>
struct std::hash<sycl::half> {
  COHORT_ANYWHERE constexpr std::size_t operator()(sycl::half value) const noexcept {
    // The two zeros are equal, so they must hash alike.
    return value == 0 ? 0 : sycl::bit_cast<std::uint16_t>(value);
  }
};

template <>
class std::numeric_limits<sycl::half> {
 public:
  static constexpr bool is_specialized = true;
  static constexpr bool is_signed = true;
  static constexpr bool is_integer = false;
  static constexpr bool is_exact = false;
  static constexpr bool is_iec559 = true;
  static constexpr bool is_bounded = true;
  static constexpr bool is_modulo = false;
  static constexpr bool has_infinity = true;
  static constexpr bool has_quiet_NaN = true;
  static constexpr bool has_signaling_NaN = true;
  static constexpr bool has_denorm_loss = false;
  static constexpr bool traps = false;
  static constexpr bool tinyness_before = false;
  static constexpr std::float_denorm_style has_denorm = std::denorm_present;
  static constexpr std::float_round_style round_style = std::round_to_nearest;
  static constexpr int radix = 2;
  static constexpr int digits = 11;
  static constexpr int digits10 = 3;
  static constexpr int max_digits10 = 5;
  static constexpr int min_exponent = -13;
  static constexpr int min_exponent10 = -4;
  static constexpr int max_exponent = 16;
  static constexpr int max_exponent10 = 4;

  COHORT_ANYWHERE static constexpr sycl::half min() noexcept { return from_bits(0x0400); }
  COHORT_ANYWHERE static constexpr sycl::half max() noexcept { return from_bits(0x7bff); }
  COHORT_ANYWHERE static constexpr sycl::half lowest() noexcept { return from_bits(0xfbff); }
  COHORT_ANYWHERE static constexpr sycl::half epsilon() noexcept { return from_bits(0x1400); }
  COHORT_ANYWHERE static constexpr sycl::half round_error() noexcept { return from_bits(0x3800); }
  COHORT_ANYWHERE static constexpr sycl::half infinity() noexcept { return from_bits(0x7c00); }
  COHORT_ANYWHERE static constexpr sycl::half quiet_NaN() noexcept { return from_bits(0x7e00); }
  COHORT_ANYWHERE static constexpr sycl::half signaling_NaN() noexcept { return from_bits(0x7d00); }
  COHORT_ANYWHERE static constexpr sycl::half denorm_min() noexcept { return from_bits(0x0001); }

 private:
  COHORT_ANYWHERE static constexpr sycl::half from_bits(std::uint16_t bits) noexcept {
    return sycl::bit_cast<sycl::half>(bits);
  }
};
