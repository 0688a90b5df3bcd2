// Scalar conversions under a rounding mode. They correct the default conversion's result, and so never
// touch the floating-point environment.
#pragma once

#include <limits>
#include <type_traits>

#include <cohort/target/common/qualifiers.hpp>
#include <sycl/bit_cast.hpp>
#include <sycl/detail/elementwise.hpp>
#include <sycl/half.hpp>

namespace sycl {

enum class rounding_mode { automatic, rte, rtz, rtp, rtn };

namespace ext::oneapi {
class bfloat16;
}  // namespace ext::oneapi

namespace detail {

template <class T>
concept real = std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, half>;

// bfloat16 has built-in functions of its own.
template <class T>
concept real_element = real<T> || std::is_same_v<T, ext::oneapi::bfloat16>;

// The neighbouring value, further from zero for a step of 1 and nearer to it for -1.
template <real_element T>
COHORT_ANYWHERE constexpr T step_magnitude(T value, int step) {
  using bits = same_size_int_t<T>;
  return sycl::bit_cast<T>(static_cast<bits>(sycl::bit_cast<bits>(value) + step));
}

template <class To, rounding_mode Mode, class From>
COHORT_ANYWHERE constexpr To round_to_integer(From value) {
  const auto truncated = static_cast<To>(value);
  const From rest = value - static_cast<From>(truncated);
  int step = 0;
  if constexpr (Mode == rounding_mode::rtp) {
    step = rest > 0 ? 1 : 0;
  } else if constexpr (Mode == rounding_mode::rtn) {
    step = rest < 0 ? -1 : 0;
  } else {
    const From distance = rest < 0 ? -rest : rest;
    if (distance > From{0.5} || (distance == From{0.5} && truncated % 2 != 0)) step = rest < 0 ? -1 : 1;
  }
  return static_cast<To>(truncated + static_cast<To>(step));
}

// The sign of `rounded - exact`, found without rounding again.
template <class From>
COHORT_ANYWHERE constexpr int rounding_direction(double rounded, From exact) {
  if constexpr (std::is_integral_v<From>) {
    constexpr double limit = 2 * static_cast<double>(1ULL << (std::numeric_limits<From>::digits - 1));
    if (rounded >= limit) return 1;
    if (rounded < -limit) return -1;
    const auto back = static_cast<From>(rounded);
    return int{back > exact} - int{back < exact};
  } else {
    return int{rounded > static_cast<double>(exact)} - int{rounded < static_cast<double>(exact)};
  }
}

template <class To, rounding_mode Mode, class From>
COHORT_ANYWHERE constexpr To round_to_real(From value) {
  const auto nearest = static_cast<To>(value);
  const bool negative = sycl::bit_cast<same_size_int_t<To>>(nearest) < 0;
  const bool upward = Mode == rounding_mode::rtp || (Mode == rounding_mode::rtz && negative);
  if (rounding_direction(static_cast<double>(nearest), value) != (upward ? -1 : 1)) return nearest;
  return step_magnitude(nearest, upward == negative ? -1 : 1);
}

template <class To, rounding_mode Mode, class From>
COHORT_ANYWHERE constexpr To convert_element(From value) {
  constexpr bool to_integer = std::is_integral_v<To> && !std::is_same_v<To, bool>;
  if constexpr (std::is_enum_v<From>) {
    return convert_element<To, Mode>(static_cast<unsigned char>(value));
  } else if constexpr (std::is_enum_v<To>) {
    return static_cast<To>(convert_element<unsigned char, Mode>(value));
  } else if constexpr (real_element<From> && to_integer && Mode != rounding_mode::rtz) {
    return round_to_integer<To, Mode>(static_cast<at_least_float_t<From>>(value));
  } else if constexpr (real_element<To> && Mode != rounding_mode::automatic && Mode != rounding_mode::rte) {
    return round_to_real<To, Mode>(value);
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace detail
}  // namespace sycl
