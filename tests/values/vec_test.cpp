#define SYCL_SIMPLE_SWIZZLES
#include <sycl/vec.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <random>
#include <type_traits>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

namespace {

using sycl::float4;
using sycl::half;
using sycl::int2;
using sycl::int3;
using sycl::int4;
using sycl::vec;
using enum sycl::rounding_mode;
using list = std::vector<double>;

template <class Vector>
list elements(const Vector& v) {
  list result(v.size());
  for (std::size_t i = 0; i < v.size(); ++i) result[i] = static_cast<double>(v[static_cast<int>(i)]);
  return result;
}

template <class T>
concept modifiable = requires(T target) { target = 1; } || requires(T target) { target += 1; };
template <class T>
concept has_z = requires(T v) { v.z(); };

static_assert(sizeof(int3) == 16 && alignof(int3) == 16 && int3::byte_size() == 16 && int3::size() == 3);
static_assert(alignof(sycl::double16) == 64 && sizeof(sycl::char2) == 2);
static_assert(std::is_trivial_v<sycl::half4> && std::is_standard_layout_v<float4>);
static_assert(int4(7).w() == 7 && (vec{1, 2} * 3).y() == 6);
static_assert(!std::is_constructible_v<int4, int2, int> && !std::is_convertible_v<int, int4>);
static_assert(!std::is_constructible_v<int4, float4> && has_z<int3> && !has_z<int2>);
static_assert(modifiable<decltype(std::declval<int4&>().xy())>);
static_assert(!modifiable<decltype(std::declval<int4&>().xx())>);
static_assert(!modifiable<decltype(std::declval<const int4&>().xy())> && !modifiable<const int4&>);
static_assert(std::is_same_v<decltype(sycl::half2() < 1), sycl::short2>);
static_assert(std::is_same_v<decltype(!sycl::double2()), sycl::long2>);
static_assert(std::is_same_v<sycl::detail::element_type_t<float4>, float>);

TEST(Vec, ConstructsFromAnyMixOfParts) {
  const int2 pair(2, 3);
  EXPECT_EQ(elements(sycl::int8(1, pair, pair.yx(), vec{4}, 5.0, 'a')), (list{1, 2, 3, 3, 2, 4, 5, 97}));
  EXPECT_EQ(elements(int3{}), (list{0, 0, 0}));
  const double wider = 6.5;
  EXPECT_EQ(elements(vec<int, 1>{wider}), list{6});
}

// `truth` is what the vec holds where the scalar operator gives 1.
template <class Operator>
void check_against_scalars(Operator op, int truth) {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed)
  std::uniform_int_distribution<int> small(1, 12);
  for (int trial = 0; trial < 200; ++trial) {
    const int3 a{small(random), small(random), small(random)};
    const int3 b{small(random), small(random), small(random)};
    for (int i = 0; i < 3; ++i) {
      ASSERT_EQ(op(a, b)[i], truth * op(a[i], b[i]));
      ASSERT_EQ(op(a.x(), b)[i], truth * op(a[0], b[i]));
      ASSERT_EQ(op(a.zyx(), b.y())[i], truth * op(a[2 - i], b[1]));
    }
  }
}

TEST(Vec, BinaryOperatorsMatchScalars) {
  [](auto... ops) { (check_against_scalars(ops, 1), ...); }(
      std::plus(), std::minus(), std::multiplies(), std::divides(), std::modulus(), std::bit_and(),
      std::bit_or(), std::bit_xor(), [](const auto& a, const auto& b) { return a << b; },
      [](const auto& a, const auto& b) { return a >> b; });
}

TEST(Vec, ComparisonsGiveMinusOne) {
  [](auto... ops) { (check_against_scalars(ops, -1), ...); }(
      std::equal_to(), std::not_equal_to(), std::less(), std::greater(), std::less_equal(),
      std::greater_equal(), std::logical_and(), std::logical_or());
  EXPECT_EQ(elements(!float4(0, 1, -0.0, NAN)), (list{-1, 0, -1, 0}));
}

TEST(Vec, BytesAndBools) {
  const vec<std::byte, 2> bytes(std::byte{1}, std::byte{6});
  EXPECT_EQ(elements((~bytes & std::byte{7}).convert<int>()), (list{6, 1}));
  EXPECT_EQ(elements(vec{true, false} == true), (list{-1, 0}));
}

TEST(Vec, OneElementActsAsAScalar) {
  const float4 source(1, 2, 3, 4);
  vec<float, 1> one = source.swizzle<sycl::elem::z>();
  one += 1;
  const double wide = one;
  EXPECT_EQ(wide, 4);
  EXPECT_EQ(static_cast<half>(one), 4);
  EXPECT_EQ(elements(one * source), (list{4, 8, 12, 16}));
}

TEST(Vec, DerivedClassesKeepTheOperators) {
  struct position : int2 {};
  position p{int2(1, 2)};
  p += p * 2;
  EXPECT_EQ(elements(p), (list{3, 6}));
}

TEST(Swizzle, NamedViews) {
  const sycl::int8 v(0, 1, 2, 3, 4, 5, 6, 7);
  EXPECT_EQ(elements(v.lo()), (list{0, 1, 2, 3}));
  EXPECT_EQ(elements(v.hi().bgra()), (list{6, 5, 4, 7}));
  EXPECT_EQ(elements(v.odd().even()), (list{1, 5}));
  EXPECT_EQ(v.s7() + v.hi().x() + int3(1, 2, 3).hi().x(), 14);
}

TEST(Swizzle, WritesMayOverlapTheirSource) {
  int4 v(1, 2, 3, 4);
  v.wzyx() = v;
  EXPECT_EQ(elements(v), (list{4, 3, 2, 1}));
  v.yz() += v.xy();
  EXPECT_EQ(elements(v), (list{4, 7, 5, 1}));
  v = v.yzwx();
  EXPECT_EQ(elements(v.lo()++), (list{7, 5}));
  v.hi() = 0;
  EXPECT_EQ(elements(v), (list{8, 6, 0, 0}));
}

TEST(Swizzle, AssignmentCopiesElementsRatherThanTheView) {
  int4 a(0);
  int4 b(1, 2, 3, 4);
  a.zw() = b.zw();
  EXPECT_EQ(elements(a), (list{0, 0, 3, 4}));
}

TEST(Vec, LoadAndStoreSkipNoPadding) {
  std::vector<double> memory{0, 1, 2, 3, 4, 5};
  sycl::double3 v;
  v.load(1, memory.cbegin());
  v.zyx().store(0, memory.data());
  EXPECT_EQ(memory, (list{5, 4, 3, 3, 4, 5}));
  v.zx().load(0, memory.data());
  EXPECT_EQ(elements(v), (list{4, 4, 5}));
}

TEST(Vec, AsKeepsTheBits) { EXPECT_EQ(float4(1).lo().as<int2>().y(), 0x3f800000); }

TEST(Convert, ToIntegerMatchesTheCLibrary) {
  for (int quarters = -41; quarters <= 41; ++quarters) {
    const vec x{static_cast<float>(quarters) / 4};
    EXPECT_EQ(x.convert<int>()[0], std::nearbyint(x[0]));
    EXPECT_EQ((x.convert<int, rtz>()[0]), std::trunc(x[0]));
    EXPECT_EQ((x.convert<int, rte>()[0]), std::nearbyint(x[0]));
    EXPECT_EQ((x.convert<half>().convert<short, rtp>()[0]), std::ceil(x[0]));
    EXPECT_EQ((x.convert<long, rtn>()[0]), std::floor(x[0]));
  }
}

template <class To, class From>
void check_directed_rounding(From value) {
  const vec x{value};
  const auto exact = static_cast<long double>(value);
  const To down = x.template convert<To, rtn>();
  const To up = x.template convert<To, rtp>();
  const To toward_zero = x.template convert<To, rtz>();
  using bits = sycl::detail::same_size_int_t<To>;
  const auto apart = std::abs(sycl::bit_cast<bits>(up) - sycl::bit_cast<bits>(down));
  ASSERT_TRUE(apart == 0 ? down == exact : apart == 1 && down < exact && exact < up) << value;
  ASSERT_EQ(toward_zero, exact < 0 ? up : down) << value;
}

TEST(Convert, DirectedRoundingBracketsTheValue) {
  std::mt19937_64 random(4);  // NOLINT(bugprone-random-generator-seed)
  for (int trial = 0; trial < 20000; ++trial) {
    const std::int64_t integer = static_cast<std::int64_t>(random()) >> (trial % 64);
    const double real = std::ldexp(static_cast<double>(integer), trial % 401 - 250);
    check_directed_rounding<half>(integer);
    check_directed_rounding<float>(integer);
    check_directed_rounding<double>(static_cast<std::uint64_t>(integer));
    check_directed_rounding<half>(real);
    check_directed_rounding<float>(real);
  }
  check_directed_rounding<float>(std::numeric_limits<std::int64_t>::max());
  check_directed_rounding<float>(std::numeric_limits<std::int64_t>::min());
}

}  // namespace
