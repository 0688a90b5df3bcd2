// bfloat16: float's range with 8 significant bits. Arithmetic is done in float.
#pragma once

#include <cohort/target/bfloat16_conversion.hpp>
#include <sycl/detail/rounding.hpp>
#include <sycl/half.hpp>

namespace sycl::detail {

template <class T>
concept bfloat16_operand = std::is_convertible_v<const T&, float>;

template <class A, class B>
concept bfloat16_operands = (std::is_same_v<A, ext::oneapi::bfloat16> && bfloat16_operand<B>) ||
                            (std::is_same_v<B, ext::oneapi::bfloat16> && bfloat16_operand<A>);

}  // namespace sycl::detail

namespace sycl::ext::oneapi {

#define COHORT_BFLOAT16_OPERATOR(Result, op)                                    \
  template <class A, class B>                                                   \
    requires sycl::detail::bfloat16_operands<A, B>                              \
  COHORT_ANYWHERE friend constexpr Result operator op(const A& a, const B& b) { \
    return static_cast<float>(a) op static_cast<float>(b);                      \
  }
#define COHORT_BFLOAT16_ARITHMETIC(op)   \
  COHORT_BFLOAT16_OPERATOR(bfloat16, op) \
  COHORT_ANYWHERE constexpr bfloat16& operator op## = (bfloat16 other) { return *this = *this op other; }

class bfloat16 {
 public:
  bfloat16() = default;
  COHORT_ANYWHERE constexpr bfloat16(float value) noexcept : bits_(cohort::target::to_bfloat16_bits(value)) {}
  template <class T>
    requires sycl::detail::builtin_number<T> || std::is_same_v<T, half>
  COHORT_ANYWHERE constexpr bfloat16(T value) noexcept : bfloat16(static_cast<float>(value)) {}

  COHORT_ANYWHERE constexpr operator float() const noexcept {
    return cohort::target::from_bfloat16_bits(bits_);
  }
  COHORT_ANYWHERE constexpr operator half() const noexcept { return static_cast<float>(*this); }
  COHORT_ANYWHERE explicit constexpr operator bool() const noexcept { return (bits_ & 0x7fffU) != 0; }

  COHORT_BFLOAT16_ARITHMETIC(+)
  COHORT_BFLOAT16_ARITHMETIC(-)
  COHORT_BFLOAT16_ARITHMETIC(*)
  COHORT_BFLOAT16_ARITHMETIC(/)
  COHORT_BFLOAT16_OPERATOR(bool, ==)
  COHORT_BFLOAT16_OPERATOR(bool, !=)
  COHORT_BFLOAT16_OPERATOR(bool, <)
  COHORT_BFLOAT16_OPERATOR(bool, >)
  COHORT_BFLOAT16_OPERATOR(bool, <=)
  COHORT_BFLOAT16_OPERATOR(bool, >=)

  COHORT_ANYWHERE constexpr bfloat16 operator+() const { return *this; }
  COHORT_ANYWHERE constexpr bfloat16 operator-() const {
    return sycl::bit_cast<bfloat16>(static_cast<std::uint16_t>(bits_ ^ 0x8000U));
  }

  COHORT_ANYWHERE constexpr bfloat16& operator++() { return *this += 1.F; }
  COHORT_ANYWHERE constexpr bfloat16& operator--() { return *this -= 1.F; }
  COHORT_ANYWHERE constexpr bfloat16 operator++(int) { return exchange(*this + 1.F); }
  COHORT_ANYWHERE constexpr bfloat16 operator--(int) { return exchange(*this - 1.F); }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, bfloat16 value) {
    return out << static_cast<float>(value);
  }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, bfloat16& value) {
    float read = value;
    in >> read;
    value = read;
    return in;
  }

 private:
  COHORT_ANYWHERE constexpr bfloat16 exchange(bfloat16 next) {
    const bfloat16 before = *this;
    *this = next;
    return before;
  }

  std::uint16_t bits_;
};

#undef COHORT_BFLOAT16_ARITHMETIC
#undef COHORT_BFLOAT16_OPERATOR

}  // namespace sycl::ext::oneapi

template <>
struct std::hash<sycl::ext::oneapi::bfloat16> {
  COHORT_ANYWHERE constexpr std::size_t operator()(sycl::ext::oneapi::bfloat16 value) const noexcept {
    return value ? sycl::bit_cast<std::uint16_t>(value) : 0;  // The two zeros are equal.
  }
};

/// What is not here is as for float.
template <>
class std::numeric_limits<sycl::ext::oneapi::bfloat16> : public std::numeric_limits<float> {
  using type = sycl::ext::oneapi::bfloat16;

 public:
  static constexpr bool is_iec559 = false;
  static constexpr int digits = 8;
  static constexpr int digits10 = 2;
  static constexpr int max_digits10 = 4;

  COHORT_ANYWHERE static constexpr type min() noexcept { return 0x1p-126F; }
  COHORT_ANYWHERE static constexpr type max() noexcept { return 0x1.fep127F; }
  COHORT_ANYWHERE static constexpr type lowest() noexcept { return -max(); }
  COHORT_ANYWHERE static constexpr type epsilon() noexcept { return 0x1p-7F; }
  COHORT_ANYWHERE static constexpr type round_error() noexcept { return 0.5F; }
  COHORT_ANYWHERE static constexpr type denorm_min() noexcept { return 0x1p-133F; }
  COHORT_ANYWHERE static constexpr type infinity() noexcept {
    return sycl::bit_cast<type>(std::uint16_t{0x7f80});
  }
  COHORT_ANYWHERE static constexpr type quiet_NaN() noexcept {
    return sycl::bit_cast<type>(std::uint16_t{0x7fc0});
  }
  COHORT_ANYWHERE static constexpr type signaling_NaN() noexcept {
    return sycl::bit_cast<type>(std::uint16_t{0x7fa0});
  }
};
