// Holds an implementation of the complex functions against the host's, computed in long double.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <complex>
#include <limits>
#include <random>
#include <vector>

namespace test {

#define COHORT_UNARY_COMPLEX(each)                                                                      \
  each(abs), each(arg), each(proj), each(sqrt), each(exp), each(log), each(sin), each(cos), each(tan),  \
      each(sinh), each(cosh), each(tanh), each(asin), each(acos), each(atan), each(asinh), each(acosh), \
      each(atanh)

#define COHORT_NAME(name) #name
constexpr std::array complex_names{"product", "quotient", "pow", COHORT_UNARY_COMPLEX(COHORT_NAME)};
#undef COHORT_NAME

template <class T>
using complex_results = std::array<std::complex<T>, complex_names.size()>;

template <class T>
struct complex_operands {
  std::complex<T> z;
  std::complex<T> w;
};

template <class T>
complex_results<T> standard_results(std::complex<T> z, std::complex<T> w) {
#define COHORT_CALL(name) std::name(z)
  return {z * w, z / w, std::pow(z, w), COHORT_UNARY_COMPLEX(COHORT_CALL)};
#undef COHORT_CALL
}

/// Every pair of special parts, and seeded ones of every size and near the branch points.
template <class T>
std::vector<complex_operands<T>> complex_cases(unsigned seed, int random_count) {
  using limits = std::numeric_limits<T>;
  std::vector<T> parts{limits::quiet_NaN()};
  for (const T x :
       {T{0}, limits::denorm_min(), limits::min(), T{0.5}, T{1}, T{3}, limits::max(), limits::infinity()})
    parts.insert(parts.end(), {x, -x});
  std::vector<complex_operands<T>> cases;
  const T nan = limits::quiet_NaN();
  const T infinity = limits::infinity();
  for (const T re : parts) {
    for (const T im : parts) {
      for (const std::complex<T> w :
           {std::complex<T>{0, 0}, {2, -3}, {infinity, nan}, {1, -infinity}, {nan, 1}})
        cases.push_back({{re, im}, w});
    }
  }
  std::mt19937 random(seed);
  const auto part = [&] {
    const T x = std::uniform_real_distribution<T>(-1, 1)(random);
    const auto scaled = [&](int low, int high) {
      return std::ldexp(x, std::uniform_int_distribution(low, high)(random));
    };
    switch (random() % 5) {
      case 0: return scaled(limits::min_exponent - limits::digits, limits::max_exponent);
      case 1: return std::copysign(T{1}, x) + scaled(-limits::digits, 0);
      case 2: return x * limits::max_exponent;
      default: return scaled(-4, 4);
    }
  };
  for (int i = 0; i < random_count; ++i) cases.push_back({{part(), part()}, {part(), part()}});
  return cases;
}

template <class T>
bool is_finite(std::complex<T> z) {
  return std::isfinite(z.real()) && std::isfinite(z.imag());
}

/// The error is measured against the larger part. Where C leaves a sign open, only sizes are compared.
template <class T>
bool is_close(std::complex<T> seen, std::complex<long double> exact, long double epsilons, bool has_signs) {
  using limits = std::numeric_limits<T>;
  const auto finite_size = [](long double x) { return std::isfinite(x) ? std::abs(x) : 0; };
  const long double size = std::max(finite_size(exact.real()), finite_size(exact.imag()));
  const long double tolerance = epsilons * (size * limits::epsilon() + limits::denorm_min());
  const auto agrees = [&](T got, long double wanted) {
    if (std::isnan(got) || std::isnan(wanted)) return std::isnan(got) && std::isnan(wanted);
    if (has_signs && (wanted == 0 || std::isinf(wanted)) && std::signbit(got) != std::signbit(wanted))
      return false;
    const long double a = has_signs ? got : std::abs(got);
    const long double b = has_signs ? wanted : std::abs(wanted);
    return a == static_cast<T>(b) || std::abs(a - b) <= tolerance;
  };
  return agrees(seen.real(), exact.real()) && agrees(seen.imag(), exact.imag());
}

/// All that C fixes of a product or quotient that has an infinite or undefined operand, or that overflows.
template <class T>
bool is_of_same_kind(std::complex<T> seen, std::complex<T> expected) {
  return std::fpclassify(std::abs(seen)) == std::fpclassify(std::abs(expected));
}

template <class T>
void expect_right(const complex_operands<T>& given, const complex_results<T>& seen) {
  constexpr long double epsilons = 6;
  const auto [z, w] = given;
  const std::complex<long double> wide_z = z;
  const std::complex<long double> wide_w = w;
  const complex_results<long double> exact = standard_results(wide_z, wide_w);
  for (std::size_t i = 0; i < exact.size(); ++i) {
    const std::string_view name = complex_names[i];
    const std::complex<T> rounded(exact[i]);
    bool is_right = true;
    if (name == "product" || name == "quotient") {
      if (!is_finite(z) || !is_finite(w)) {
        is_right = is_of_same_kind(seen[i], name == "product" ? z * w : z / w);
      } else if (!is_finite(rounded)) {
        is_right = is_of_same_kind(seen[i], rounded);
      } else {
        is_right = is_close(seen[i], exact[i], epsilons, rounded.real() != 0 && rounded.imag() != 0);
      }
    } else if (name == "pow") {
      // The exponential magnifies the error of its argument.
      const long double exponent = std::abs(wide_w * std::log(wide_z));
      if (exponent < 50)
        is_right = is_close(seen[i], exact[i], epsilons * (1 + exponent), rounded.imag() != 0);
    } else {
      const bool has_signs = !std::isnan(z.real() + z.imag()) &&
                             !(std::isinf(z.real()) && std::isinf(z.imag())) &&
                             !std::isnan(exact[i].real()) && !std::isnan(exact[i].imag());
      is_right = is_close(seen[i], exact[i], epsilons, has_signs);
    }
    EXPECT_TRUE(is_right) << name << " of " << z << " and " << w << " is " << seen[i] << ", not " << exact[i];
  }
}

}  // namespace test
