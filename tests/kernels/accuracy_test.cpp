// Every SYCL math function over the whole range of each real type, against long double and the bounds of
// OpenCL's full profile, which SYCL adopts.
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "support/device.hpp"

namespace {

using wide = long double;
using sycl::half;

constexpr std::size_t random_samples = 6000;
constexpr std::size_t group_size = 64;
constexpr wide pi = std::numbers::pi_v<wide>;
constexpr wide not_a_number = std::numeric_limits<wide>::quiet_NaN();

template <class T>
struct operands {
  T x, y, z;
  int n;
};

namespace exact {

wide sinpi(wide x) {
  wide turn = std::remainder(x, 2.L);
  if (std::abs(turn) > 0.5L) turn = std::copysign(1.L, turn) - turn;
  return turn == 0 ? std::copysign(0.L, x) : std::sin(pi * turn);
}
wide cospi(wide x) { return std::sin(pi * (0.5L - std::abs(std::remainder(x, 2.L)))); }

wide powr(wide x, wide y) {
  const bool is_undefined =
      x < 0 || std::isunordered(x, y) || (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  return is_undefined ? not_a_number : std::pow(std::abs(x), y);
}
wide rootn(wide x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return not_a_number;
  const wide root = std::pow(std::abs(x), 1.L / n);
  return n % 2 != 0 ? std::copysign(root, x) : root;
}
wide by_magnitude(wide x, wide y, bool larger) {
  if (std::islessgreater(std::abs(x), std::abs(y))) return (std::abs(x) > std::abs(y)) == larger ? x : y;
  return larger ? std::fmax(x, y) : std::fmin(x, y);
}
wide fract(wide x, wide below_one) {
  if (x == 0 || !std::isfinite(x)) return std::isinf(x) ? std::copysign(0.L, x) : x;
  return std::min(x - std::floor(x), below_one);
}
/// The last seven bits of the quotient, with its sign.
wide quotient(wide x, wide y) {
  if (std::isnan(std::remainder(x, y))) return 0;
  const wide reduced = std::fmod(std::abs(x), 128 * std::abs(y));
  const wide bits = std::fmod(std::rint((reduced - std::remainder(reduced, y)) / std::abs(y)), 128.L);
  return (x < 0) == (y < 0) || bits == 0 ? bits : -bits;
}
wide length(wide x, wide y, wide z) { return std::sqrt(x * x + y * y + z * z); }

}  // namespace exact

/// The greatest error in ulp, for float and double and for half. A correctly rounded result has 0.5.
struct bound {
  double ulp;
  double half_ulp = ulp;
  bool has_signed_zeros = true;
};
constexpr bound rounded{0.5};
constexpr bound any_zero{0, 0, false};

/// Calls `entry(text, bound, value, reference)` for each function. The device takes the values, and the host
/// the rest.
template <class T>
void for_each_function(const auto& entry) {
#define TRY(limit, value, reference)                                                                 \
  entry(                                                                                             \
      #value, limit,                                                                                 \
      []([[maybe_unused]] T x, [[maybe_unused]] T y, [[maybe_unused]] T z, [[maybe_unused]] int n) { \
        [[maybe_unused]] T part{};                                                                   \
        [[maybe_unused]] int whole = 0;                                                              \
        return static_cast<T>(value);                                                                \
      },                                                                                             \
      []([[maybe_unused]] wide x, [[maybe_unused]] wide y, [[maybe_unused]] wide z,                  \
         [[maybe_unused]] int n) {                                                                   \
        [[maybe_unused]] wide part = 0;                                                              \
        [[maybe_unused]] int whole = 0;                                                              \
        return static_cast<wide>(reference);                                                         \
      })
#define AS_IN_C(limit, call) TRY(limit, sycl::call, std::call)
  const auto ulp = [](double limit, double for_half = 2) { return bound{limit, for_half}; };
  AS_IN_C(ulp(4), acos(x)), AS_IN_C(ulp(4), acosh(x)), AS_IN_C(ulp(4), asin(x)), AS_IN_C(ulp(4), asinh(x));
  AS_IN_C(ulp(5), atan(x)), AS_IN_C(ulp(5), atanh(x)), AS_IN_C(ulp(6), atan2(x, y));
  AS_IN_C(ulp(4), cos(x)), AS_IN_C(ulp(4), cosh(x)), AS_IN_C(ulp(4), sin(x)), AS_IN_C(ulp(4), sinh(x));
  AS_IN_C(ulp(5), tan(x)), AS_IN_C(ulp(5), tanh(x));
  AS_IN_C(ulp(2), cbrt(x)), AS_IN_C(rounded, sqrt(x)), AS_IN_C(ulp(4), hypot(x, y));
  AS_IN_C(ulp(16, 4), erf(x)), AS_IN_C(ulp(16, 4), erfc(x)), AS_IN_C(ulp(16, 4), tgamma(x));
  AS_IN_C(ulp(3), exp(x)), AS_IN_C(ulp(3), exp2(x)), AS_IN_C(ulp(3), expm1(x)),
      AS_IN_C(ulp(16, 4), pow(x, y));
  AS_IN_C(ulp(3), log(x)), AS_IN_C(ulp(3), log2(x)), AS_IN_C(ulp(3), log10(x)), AS_IN_C(ulp(2), log1p(x));
  AS_IN_C(rounded, ceil(x)), AS_IN_C(rounded, floor(x)), AS_IN_C(rounded, rint(x)),
      AS_IN_C(rounded, round(x));
  AS_IN_C(rounded, trunc(x)), AS_IN_C(rounded, fabs(x)), AS_IN_C(rounded, copysign(x, y)),
      AS_IN_C(rounded, logb(x));
  AS_IN_C(rounded, fdim(x, y)), AS_IN_C(rounded, fma(x, y, z)), AS_IN_C(rounded, ldexp(x, n));
  AS_IN_C(any_zero, fmax(x, y)), AS_IN_C(any_zero, fmin(x, y));
  AS_IN_C(rounded, fmod(x, y)), AS_IN_C(rounded, remainder(x, y));
  AS_IN_C(rounded, modf(x, &part)), AS_IN_C(rounded, frexp(x, &whole)),
      AS_IN_C(rounded, remquo(x, y, &whole));
  TRY(rounded, (sycl::modf(x, &part), part), std::trunc(x));
  TRY(rounded, (sycl::frexp(x, &whole), whole), std::isfinite(x) ? (std::frexp(x, &whole), whole) : 0);
  TRY(rounded, (sycl::remquo(x, y, &whole), whole), exact::quotient(x, y));
  TRY(rounded, sycl::ilogb(x) == FP_ILOGB0 && x == 0, x == 0);
  TRY(rounded, sycl::ilogb(x) == FP_ILOGBNAN && x != x, std::isnan(x));
  TRY(rounded, x != 0 && sycl::isfinite(x) ? sycl::ilogb(x) : 0,
      x != 0 && std::isfinite(x) ? std::ilogb(x) : 0);
  TRY(rounded, sycl::fract(x, &part), exact::fract(x, 1 - wide{std::numeric_limits<T>::epsilon()} / 2));
  TRY(ulp(5), sycl::acospi(x), std::acos(x) / pi), TRY(ulp(5), sycl::asinpi(x), std::asin(x) / pi);
  TRY(ulp(5), sycl::atanpi(x), std::atan(x) / pi), TRY(ulp(6), sycl::atan2pi(x, y), std::atan2(x, y) / pi);
  TRY(ulp(4), sycl::sinpi(x), exact::sinpi(x)), TRY(ulp(4), sycl::cospi(x), exact::cospi(x));
  TRY(ulp(6), sycl::tanpi(x), exact::sinpi(x) / exact::cospi(x));
  TRY(ulp(4), sycl::sincos(x, &part), std::sin(x)), TRY(ulp(4), (sycl::sincos(x, &part), part), std::cos(x));
  TRY(ulp(3), sycl::exp10(x), std::pow(10.L, x)), TRY(ulp(2, 1), sycl::rsqrt(x), 1 / std::sqrt(x));
  TRY(ulp(16, 4), sycl::pown(x, n), std::pow(x, static_cast<wide>(n)));
  TRY(ulp(16, 4), sycl::powr(x, y), exact::powr(x, y)),
      TRY(ulp(16, 4), sycl::rootn(x, n), exact::rootn(x, n));
  TRY(any_zero, sycl::maxmag(x, y), exact::by_magnitude(x, y, true));
  TRY(any_zero, sycl::minmag(x, y), exact::by_magnitude(x, y, false));
  TRY(ulp(2), sycl::degrees(x), x * 180 / pi), TRY(ulp(2), sycl::radians(x), x * pi / 180);
  TRY(rounded, x / y, x / y);
  TRY(ulp(4.25, 1.75), sycl::length(sycl::vec<T, 3>(x, y, z)), exact::length(x, y, z));
  if constexpr (!std::is_same_v<T, half>) {
    // SYCL sets these no bounds, but they share the code.
    TRY(ulp(4), std::hypot(x, y), std::hypot(x, y));
    TRY(ulp(16), sycl::lgamma(sycl::fabs(x) + 3), std::lgamma(wide{std::abs(static_cast<T>(x)) + 3}));
  }
  if constexpr (std::is_same_v<T, float>) {
    namespace rough = sycl::half_precision;
    TRY(ulp(8192), rough::exp(x), std::exp(x)), TRY(ulp(8192), rough::exp2(x), std::exp2(x));
    TRY(ulp(8192), rough::exp10(x), std::pow(10.L, x)), TRY(ulp(8192), rough::sqrt(x), std::sqrt(x));
  }
#undef AS_IN_C
#undef TRY
}

template <class T>
wide widened(T value) {
  return static_cast<double>(value);
}

template <class T>
std::vector<T> special_values() {
  using limits = std::numeric_limits<T>;
  const wide epsilon = widened(limits::epsilon());
  const wide least = widened(limits::min());
  const wide most = widened(limits::max());
  std::vector<T> values{limits::quiet_NaN()};
  for (const wide each : {0.L,
                          least * epsilon,
                          3 * least * epsilon,
                          least * (1 - epsilon),
                          least,
                          std::sqrt(least),
                          epsilon,
                          0.25L,
                          0.5L - epsilon / 4,
                          0.5L,
                          1 - epsilon / 2,
                          1.L,
                          1 + epsilon,
                          1.5L,
                          pi / 2,
                          2.L,
                          2.5L,
                          3.L,
                          pi,
                          std::log(most),
                          std::log(2 * most),
                          std::log10(most),
                          std::log2(most),
                          1 / epsilon - 0.5L,
                          1 / epsilon + 1,
                          2 / epsilon,
                          std::sqrt(most),
                          most / 2,
                          most * (1 - epsilon),
                          most,
                          widened(limits::infinity())}) {
    values.insert(values.end(),
                  {static_cast<T>(static_cast<double>(each)), static_cast<T>(static_cast<double>(-each))});
  }
  return values;
}

/// Every pair of special values, and then values of any size, of the usual sizes, and beside multiples of a
/// half.
template <class T>
std::vector<operands<T>> samples() {
  using limits = std::numeric_limits<T>;
  std::mt19937_64 random(2020);
  const auto among = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
  const std::vector<T> special = special_values<T>();
  const auto real = [&] {
    const double signed_unit = std::uniform_real_distribution(1., 2.)(random) * (among(0, 1) == 0 ? 1 : -1);
    switch (among(0, 7)) {
      case 0: return special[random() % special.size()];
      case 1:
      case 2:
        return static_cast<T>(
            std::ldexp(signed_unit, among(limits::min_exponent - limits::digits, limits::max_exponent - 1)));
      case 3: return static_cast<T>(among(-6, 6) / 2. + std::ldexp(signed_unit, -among(2, limits::digits)));
      default: return static_cast<T>(std::ldexp(signed_unit, among(-4, 10)));
    }
  };
  const auto integer = [&] {
    constexpr int extremes[] = {INT_MIN, INT_MAX, (1 << 24) + 1, -(1 << 24) - 1, 1 << 24};
    const int kind = among(0, 9);
    return kind == 0 ? extremes[among(0, 4)] : kind < 3 ? among(-2200, 2200) : among(-9, 9);
  };
  std::vector<operands<T>> all;
  for (const T x : special) {
    for (const T y : special) all.push_back({x, y, real(), integer()});
  }
  for (std::size_t i = 0; i < random_samples; ++i) all.push_back({real(), real(), real(), integer()});
  return all;
}

/// An infinity is right only for what is beyond the largest number.
template <class T>
wide error_in_ulp(wide seen, wide reference, bool has_signed_zeros) {
  using limits = std::numeric_limits<T>;
  constexpr wide wrong = std::numeric_limits<wide>::infinity();
  if (std::isunordered(seen, reference)) return std::isnan(seen) == std::isnan(reference) ? 0 : wrong;
  if (has_signed_zeros && std::signbit(seen) != std::signbit(reference) && reference == 0) return wrong;
  if (std::isinf(seen))
    return std::abs(reference) > widened(limits::max()) && (seen < 0) == (reference < 0) ? 0 : wrong;
  if (std::isinf(reference)) return wrong;
  const int exponent = std::clamp(reference == 0 ? INT_MIN : std::ilogb(reference), limits::min_exponent - 1,
                                  limits::max_exponent - 1);
  return std::ldexp(std::abs(seen - reference), limits::digits - 1 - exponent);
}

template <class T>
void sweep() {
  const std::vector<operands<T>> given = samples<T>();
  const std::size_t count = given.size();
  std::size_t functions = 0;
  for_each_function<T>([&](auto...) { ++functions; });
  const test::device_array<operands<T>> on_device(given);
  const test::device_array<T> results(functions * count);
  const sycl::nd_range<1> shape{(count + group_size - 1) / group_size * group_size, group_size};
  test::queue().parallel_for(shape,
                             [count, in = on_device.data(), out = results.data()](sycl::nd_item<1> item) {
                               // So the CPU runs vector code, with its own maths, unless COHORT_FIBERS is
                               // set.
                               sycl::group_barrier(item.get_group());
                               const std::size_t i = item.get_global_id(0);
                               if (i >= count) return;
                               T* next = out + i;
                               for_each_function<T>([&](const char*, bound, auto value, auto) {
                                 *next = value(in[i].x, in[i].y, in[i].z, in[i].n);
                                 next += count;
                               });
                             });

  const std::vector<T> seen = results.read();
  const T* row = seen.data();
  const auto check = [&](const char* text, bound limit, wide (*reference)(wide, wide, wide, int)) {
    const auto expected = [&](std::size_t i) {
      return reference(widened(given[i].x), widened(given[i].y), widened(given[i].z), given[i].n);
    };
    std::pair<wide, std::size_t> worst{};
    for (std::size_t i = 0; i < count; ++i)
      worst = std::max(worst, {error_in_ulp<T>(widened(row[i]), expected(i), limit.has_signed_zeros), i});
    const auto [error, at] = worst;
    EXPECT_LE(error, (std::is_same_v<T, half> ? limit.half_ulp : limit.ulp))
        << text << std::hexfloat << " is " << widened(row[at]) << " for " << expected(at)
        << ", with x = " << widened(given[at].x) << ", y = " << widened(given[at].y)
        << ", z = " << widened(given[at].z) << ", n = " << given[at].n;
    row += count;
  };
  for_each_function<T>(
      [&](const char* text, bound limit, auto, auto reference) { check(text, limit, reference); });
}

TEST(Accuracy, Half) { sweep<half>(); }
TEST(Accuracy, Float) { sweep<float>(); }
TEST(Accuracy, Double) { sweep<double>(); }

}  // namespace
