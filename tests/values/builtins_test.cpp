#include <sycl/builtins.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <random>
#include <type_traits>

#include <gtest/gtest.h>

namespace {

using sycl::float2;
using sycl::float3;
using sycl::float4;
using sycl::half;
using sycl::int2;
using exact = long double;

constexpr exact pi = std::numbers::pi_v<exact>;
constexpr float infinity = std::numeric_limits<float>::infinity();

template <class T>
bool same(const T& a, const T& b) {
  return sycl::all(a == b);
}

template <class... Args>
concept has_max = requires(Args... args) { sycl::max(args...); };
template <class T>
concept has_sqrt = requires(T x) { sycl::sqrt(x); };

static_assert(has_max<int, int> && has_max<float4, int> && !has_max<int, unsigned> &&
              !has_max<float2, float4>);
static_assert(!has_max<float2, sycl::mfloat2> && !has_sqrt<int> && !has_sqrt<int2>);
static_assert(std::is_same_v<decltype(sycl::pow(2.0F, 3)), float>);
static_assert(std::is_same_v<decltype(sycl::sin(float4().lo())), float2>);
static_assert(std::is_same_v<decltype(sycl::ilogb(sycl::mhalf3())), sycl::mint3>);
static_assert(std::is_same_v<decltype(sycl::nan(sycl::ushort2())), sycl::half2>);
static_assert(sycl::clamp(7, 1, 5) == 5 && sycl::popcount(7U) == 3);

template <class T>
exact error_in_ulps(T actual, exact expected) {
  using limits = std::numeric_limits<T>;
  const int exponent = std::max(std::ilogb(expected), limits::min_exponent - 1);
  return std::fabs(actual - expected) / std::ldexp(1.0L, exponent - limits::digits + 1);
}

template <class T>
exact worst_error(T (*function)(T), exact (*reference)(exact), double low, double high) {
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed)
  std::uniform_real_distribution<double> inputs(low, high);
  exact worst = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const auto x = static_cast<T>(inputs(random));
    const exact expected = reference(x);
    if (std::fabs(expected) > std::numeric_limits<T>::max()) continue;
    const exact error = error_in_ulps(function(x), expected);
    if (std::isnan(error)) return HUGE_VALL;
    worst = std::max(worst, error);
  }
  return worst;
}

template <class Function>
void expect_accurate(const char* name, Function function, exact (*reference)(exact), double low,
                     double high) {
  EXPECT_LE(worst_error<float>(function, reference, low, high), 4) << name;
  EXPECT_LE(worst_error<double>(function, reference, low, high), 4) << name;
  EXPECT_LE(worst_error<half>(function, reference, low, high), 1) << name;
}

#define EXPECT_CLOSE(call, reference, low, high) \
  expect_accurate(#call, [](auto x) { return call; }, [](exact x) { return reference; }, low, high)
#define EXPECT_MATCHES(name, reference, low, high) EXPECT_CLOSE(sycl::name(x), reference, low, high)

TEST(Math, MatchesTheCLibrary) {
  EXPECT_MATCHES(acos, std::acos(x), -1, 1);
  EXPECT_MATCHES(asin, std::asin(x), -1, 1);
  EXPECT_MATCHES(atanh, std::atanh(x), -1, 1);
  EXPECT_MATCHES(acosh, std::acosh(x), 1, 100);
  EXPECT_MATCHES(log, std::log(x), 1, 100);
  EXPECT_MATCHES(log2, std::log2(x), 1, 100);
  EXPECT_MATCHES(log10, std::log10(x), 1, 100);
  EXPECT_MATCHES(log1p, std::log1p(x), 1, 100);
  EXPECT_MATCHES(sqrt, std::sqrt(x), 1, 100);
  EXPECT_MATCHES(asinh, std::asinh(x), -4, 4);
  EXPECT_MATCHES(atan, std::atan(x), -4, 4);
  EXPECT_MATCHES(cbrt, std::cbrt(x), -4, 4);
  EXPECT_MATCHES(ceil, std::ceil(x), -4, 4);
  EXPECT_MATCHES(cos, std::cos(x), -4, 4);
  EXPECT_MATCHES(cosh, std::cosh(x), -4, 4);
  EXPECT_MATCHES(erf, std::erf(x), -4, 4);
  EXPECT_MATCHES(erfc, std::erfc(x), -4, 4);
  EXPECT_MATCHES(exp, std::exp(x), -4, 4);
  EXPECT_MATCHES(exp2, std::exp2(x), -4, 4);
  EXPECT_MATCHES(expm1, std::expm1(x), -4, 4);
  EXPECT_MATCHES(fabs, std::fabs(x), -4, 4);
  EXPECT_MATCHES(floor, std::floor(x), -4, 4);
  EXPECT_MATCHES(logb, std::logb(x), -4, 4);
  EXPECT_MATCHES(rint, std::rint(x), -4, 4);
  EXPECT_MATCHES(round, std::round(x), -4, 4);
  EXPECT_MATCHES(sin, std::sin(x), -4, 4);
  EXPECT_MATCHES(sinh, std::sinh(x), -4, 4);
  EXPECT_MATCHES(tan, std::tan(x), -4, 4);
  EXPECT_MATCHES(tanh, std::tanh(x), -4, 4);
  EXPECT_MATCHES(trunc, std::trunc(x), -4, 4);
  EXPECT_MATCHES(lgamma, std::lgamma(x), 3, 8);
  EXPECT_MATCHES(tgamma, std::tgamma(x), 3, 8);
}

TEST(Math, MatchesItsDefinitions) {
  EXPECT_MATCHES(acospi, std::acos(x) / pi, -1, 1);
  EXPECT_MATCHES(asinpi, std::asin(x) / pi, -1, 1);
  EXPECT_MATCHES(atanpi, std::atan(x) / pi, -9, 9);
  EXPECT_MATCHES(sinpi, x == std::rint(x) ? 0 : std::sin(pi * x), -1.99, 1.99);
  EXPECT_MATCHES(cospi, std::sin(pi * (0.5L - std::fabs(x))), -1, 1);
  EXPECT_MATCHES(tanpi, std::tan(pi * x), -0.49, 0.49);
  EXPECT_MATCHES(exp10, std::pow(10.0L, x), -4, 4);
  EXPECT_MATCHES(rsqrt, 1 / std::sqrt(x), 0.1, 100);
  EXPECT_MATCHES(degrees, x * 180 / pi, -9, 9);
  EXPECT_MATCHES(radians, x * pi / 180, -360, 360);
  EXPECT_CLOSE(sycl::pown(x, -3), 1 / (x * x * x), -9, 9);
  EXPECT_CLOSE(sycl::powr(x, x), std::pow(x, x), 0.1, 5);
  EXPECT_CLOSE(sycl::rootn(x, 3), std::cbrt(x), -100, 100);
  EXPECT_LE(error_in_ulps(sycl::rootn(1e300, 3), std::cbrt(exact{1e300})), 2);
}

TEST(Math, SpecialValues) {
  EXPECT_TRUE(sycl::sinpi(1e15) == 0 && sycl::signbit(sycl::sinpi(-3.0F)) && sycl::cospi(2.5) == 0);
  EXPECT_TRUE(same(sycl::tanpi(float2(0.5, 1.5)), {infinity, -infinity}));
  EXPECT_TRUE(sycl::all(sycl::isnan(sycl::powr(float4(-1, 0, 1, infinity), float4(2, 0, infinity, 0)))));
  EXPECT_TRUE(sycl::isnan(sycl::rootn(-4.0, 2)) && sycl::isnan(sycl::nan(0U)));
  EXPECT_EQ(sycl::bit_cast<std::uint32_t>(sycl::nan(sycl::uint2(0, 0x1234)).y()), 0x7FC01234U);
  EXPECT_EQ(sycl::pown(-1.0F, (1 << 24) + 1), -1);
  EXPECT_TRUE(sycl::maxmag(-3.0, 2.0) == -3 && sycl::minmag(-3.0, 2.0) == 2 && sycl::maxmag(-2.0, 2.0) == 2);
  EXPECT_TRUE(same(sycl::ldexp(float2(1, 3), int2(2, -1)), sycl::ldexp(float2(2, 0.75), 1)));
}

TEST(Math, HalfKeepsItsOwnPrecision) {
  EXPECT_EQ(sycl::nextafter(half(1), half(2)), 1 + 0x1p-10);
  EXPECT_EQ(sycl::nextafter(half(-1), half(2)), -1 + 0x1p-11);
  EXPECT_EQ(sycl::nextafter(half(0), half(-1)), -0x1p-24);
  EXPECT_EQ(sycl::fma(half(683), half(3), half(0x1p-24)), 2050);
  EXPECT_FALSE(sycl::isnormal(half(0x1p-15)));
  half whole = 0;
  EXPECT_EQ(sycl::fract(half(-0x1p-24), &whole), 1 - 0x1p-11);
}

TEST(Math, SecondResults) {
  float2 real{};
  int2 integer{};
  EXPECT_TRUE(same(sycl::fract(float2(-1.25, infinity), &real), {0.75, 0}) && same(real, {-2, infinity}));
  EXPECT_TRUE(same(sycl::modf(float2(-1.25, 3), &real), {-0.25, 0}) && same(real, {-1, 3}));
  EXPECT_TRUE(same(sycl::frexp(float2(-12, 0x1p-149), &integer), {-0.75, 0.5}) && same(integer, {4, -148}));
  EXPECT_TRUE(same(sycl::sincos(float2(0), &real), float2(0)) && same(real, float2(1)));
  sycl::lgamma_r(float2(-0.5, -1.5), &integer);
  EXPECT_TRUE(same(integer, {-1, 1}));
}

TEST(Math, RemquoGivesSevenBits) {
  for (int x = -2000; x <= 2000; ++x) {
    int quotient = 0;
    ASSERT_EQ(sycl::remquo(static_cast<double>(x), -6.0, &quotient), std::remainder(x, -6.0)) << x;
    ASSERT_EQ(quotient, std::lrint(x / -6.0) % 128) << x;
  }
}

TEST(Math, ReducedPrecision) {
  EXPECT_FLOAT_EQ(sycl::native::exp10(2.0), 100);
  EXPECT_TRUE(same(sycl::native::divide(float2(1, 3), float2(2)), {0.5, 1.5}));
  EXPECT_TRUE(
      same(sycl::half_precision::recip(sycl::half_precision::sqrt(sycl::mfloat2(4, 16))), {0.5, 0.25}));
}

TEST(Math, UnqualifiedCallsAreNotAmbiguous) {
  using namespace sycl;
  EXPECT_EQ(sqrt(4.0) + sqrt(4.0F) + sqrt(4) + exp(0.0) + pow(2.0, 2) + abs(-1) + ldexp(1.0, 1), 14);
  using namespace std;
  double whole = 0;
  EXPECT_EQ(sqrt(4.0F) + sqrt(half(4)) + pow(2.0, 2) + fmax(1.0F, 2) + min(1, 2) + modf(1.0, &whole), 11);
  EXPECT_TRUE(!isnan(1.0) && !signbit(1.0F) && clamp(3, 1, 2) == 2 && ilogb(2.0) == 1 && popcount(3U) == 2);
}

template <class T>
void check_integer_functions() {
  using wide = std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>;
  using limits = std::numeric_limits<T>;
  using bits = std::make_unsigned_t<T>;
  constexpr int width = sizeof(T) * 8;
  const auto saturate = [](auto x) { return std::clamp<decltype(x)>(x, limits::min(), limits::max()); };
  std::mt19937_64 random(6);  // NOLINT(bugprone-random-generator-seed)
  const auto draw = [&] {
    const T choices[] = {0, limits::min(), limits::max(), static_cast<T>(random()), static_cast<T>(-1)};
    return static_cast<T>(choices[random() % 5] >> (random() % 2 * (random() % width)));
  };
  for (int trial = 0; trial < 20000; ++trial) {
    const T a = draw(), b = draw(), c = draw();
    const __int128_t sum = __int128_t{a} + b, difference = __int128_t{a} - b;
    const wide product = wide{a} * b;
    const auto pattern = static_cast<bits>(a);
    const bool agree[] = {
        sycl::add_sat(a, b) == saturate(sum),
        sycl::sub_sat(a, b) == saturate(difference),
        sycl::hadd(a, b) == sum >> 1,
        sycl::rhadd(a, b) == (sum + 1) >> 1,
        sycl::abs_diff(a, b) == static_cast<T>(difference < 0 ? -difference : difference),
        sycl::mul_hi(a, b) == product >> width,
        sycl::mad_hi(a, b, c) == static_cast<T>((product >> width) + c),
        sycl::mad_sat(a, b, c) == saturate(product + c),
        sycl::clz(a) == static_cast<T>(std::countl_zero(pattern)),
        sycl::ctz(a) == static_cast<T>(std::countr_zero(pattern)),
        sycl::popcount(a) == static_cast<T>(std::popcount(pattern)),
        sycl::rotate(a, b) == static_cast<T>(std::rotl(pattern, static_cast<int>(b % width))),
    };
    for (const bool& ok : agree)
      ASSERT_TRUE(ok) << "row " << &ok - agree << ": " << +a << ' ' << +b << ' ' << +c;
  }
}

TEST(Integer, MatchesWideArithmetic) {
  check_integer_functions<signed char>();
  check_integer_functions<unsigned short>();
  check_integer_functions<int>();
  check_integer_functions<unsigned>();
  check_integer_functions<long long>();
  check_integer_functions<unsigned long>();
}

TEST(Integer, Vectors) {
  EXPECT_TRUE(same(sycl::upsample(sycl::char2(-1, 1), sycl::uchar2(0, 255)), sycl::short2(-256, 511)));
  EXPECT_EQ(sycl::upsample(1U, 2U), 0x100000002U);
  EXPECT_TRUE(same(sycl::mad24(int2(-3, 4), int2(5), sycl::mul24(int2(1), int2(2))), {-13, 22}));
  EXPECT_TRUE(same(sycl::clamp(sycl::abs(sycl::mint3(-9, 0, 3)), 1, 5), {5, 1, 3}));
}

TEST(Common, ScalarsApplyToEveryElement) {
  const float3 x(-1, 1, 5);
  EXPECT_TRUE(same(sycl::step(1.0F, x), {0, 1, 1}));
  EXPECT_TRUE(same(sycl::smoothstep(0.0F, 2.0F, x), {0, 0.5, 1}));
  EXPECT_TRUE(same(sycl::mix(x, float3(3), 0.5F), {1, 2, 4}));
  EXPECT_TRUE(same(sycl::min(sycl::max(x, 0.0F), x.swizzle<1, 1, 1>()), {0, 1, 1}));
  EXPECT_TRUE(same(sycl::sign(float3(-2, NAN, 3)), {-1, 0, 1}));
}

TEST(Geometric, Values) {
  EXPECT_TRUE(same(sycl::cross(float4(1, 2, 3, 9), float4(4, 5, 6, 9)), {-3, 6, -3, 0}));
  EXPECT_EQ(sycl::dot(sycl::mdouble2(1, 2), sycl::mdouble2(3, 4)), 11);
  EXPECT_EQ(sycl::distance(1.0, 4.0), 3);
  EXPECT_EQ(sycl::length(sycl::half2(3000, 4000)), 5000);
  EXPECT_FLOAT_EQ(sycl::fast_distance(float2(4, 5), float2(1)), 5);
  EXPECT_FLOAT_EQ(sycl::fast_normalize(float2(3, 4)).y(), 0.8F);
  EXPECT_TRUE(same(sycl::normalize(float2(0)), float2(0)) &&
              same(sycl::fast_normalize(float2(0)), float2(0)));
  EXPECT_TRUE(same(sycl::normalize(float2(-infinity, 7)), {-1, 0}));
}

TEST(Geometric, SquaresNeitherOverflowNorUnderflow) {
  for (int exponent = -149; exponent <= 125; ++exponent) {
    const float2 p = sycl::ldexp(float2(3, 4), exponent);
    ASSERT_EQ(sycl::length(p), std::ldexp(5.0F, exponent));
    ASSERT_EQ(sycl::normalize(p).x(), 0.6F) << exponent;
  }
  for (int exponent = -1074; exponent <= 1021; ++exponent) {
    ASSERT_EQ(sycl::length(sycl::ldexp(sycl::double2(3, 4), exponent)), std::ldexp(5.0, exponent));
  }
}

TEST(Relational, VecUsesTheTopBitAndMarrayUsesBool) {
  const float4 x(1, 2, 3, NAN);
  EXPECT_TRUE(same(sycl::isless(x, float4(2)), {-1, 0, 0, 0}));
  EXPECT_TRUE(same(sycl::isgreaterequal(x, float4(2)), {0, -1, -1, 0}));
  EXPECT_TRUE(same(sycl::islessgreater(x, float4(2)), {-1, 0, -1, 0}));
  EXPECT_TRUE(same(sycl::isnotequal(x, x), sycl::isunordered(x, x)));
  EXPECT_TRUE(same(sycl::isinf(sycl::mfloat2(-infinity, 0)), {true, false}));
  EXPECT_TRUE(sycl::any(int2(1, -1)) == 1 && sycl::all(int2(1, -1)) == 0 && !sycl::any(sycl::mbool2(false)));
  EXPECT_TRUE(same(sycl::select(x.lo(), float2(9), sycl::uint2(1, 1U << 31)), {1, 9}));
  EXPECT_TRUE(same(sycl::select(sycl::mint2(1), sycl::mint2(2), sycl::mbool2(true, false)), {2, 1}));
  EXPECT_EQ(sycl::select(1, 2, true), 2);
  EXPECT_EQ(sycl::bitselect(2.0F, -1.0F, -0.0F), -2);
}

}  // namespace
