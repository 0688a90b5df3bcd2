#include <sycl/marray.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <functional>
#include <random>
#include <type_traits>

#include <gtest/gtest.h>

namespace {

using sycl::marray;

template <class T, std::size_t N>
constexpr bool same(const marray<T, N>& a, const marray<T, N>& b) {
  return std::equal(a.begin(), a.end(), b.begin());
}

template <class A, class B>
concept addable = requires(A a, B b) { a + b; };
template <class T>
concept has_remainder = requires(T a) { a % a; };

static_assert(sizeof(sycl::mfloat3) == 12 && alignof(sycl::mfloat3) == 4);
static_assert(std::is_trivially_copyable_v<sycl::mhalf4> && std::is_standard_layout_v<sycl::mhalf4>);
static_assert(same(marray<int, 3>(7), marray{7, 7, 7}));
static_assert(same(marray<int, 5>(1, marray{2, 3}, marray{4}, 5.0), marray{1, 2, 3, 4, 5}));
static_assert(!std::is_constructible_v<sycl::mint3, int, int> && !std::is_convertible_v<int, sycl::mint3>);
static_assert(!addable<sycl::mint2, sycl::mint3> && !addable<sycl::mint2, sycl::mfloat2>);
static_assert(has_remainder<sycl::mint2> && !has_remainder<sycl::mfloat2>);
static_assert(sycl::detail::is_marray_v<sycl::mint2> && !sycl::detail::is_vec_v<sycl::mint2>);

template <class Operator>
void check_against_scalars(Operator op) {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  std::uniform_int_distribution<int> small(1, 12);
  for (int trial = 0; trial < 200; ++trial) {
    marray<int, 5> a;
    marray<int, 5> b;
    for (int& x : a) x = small(random);
    for (int& x : b) x = small(random);
    for (std::size_t i = 0; i < a.size(); ++i) {
      ASSERT_EQ(op(a, b)[i], op(a[i], b[i]));
      ASSERT_EQ(op(a, b[0])[i], op(a[i], b[0]));
      ASSERT_EQ(op(a[0], b)[i], op(a[0], b[i]));
    }
  }
}

TEST(Marray, BinaryOperatorsMatchScalars) {
  [](auto... ops) { (check_against_scalars(ops), ...); }(
      std::plus(), std::minus(), std::multiplies(), std::divides(), std::modulus(), std::bit_and(),
      std::bit_or(), std::bit_xor(), std::equal_to(), std::not_equal_to(), std::less(), std::greater(),
      std::less_equal(), std::greater_equal(), std::logical_and(), std::logical_or(),
      [](auto a, auto b) { return a << b; }, [](auto a, auto b) { return a >> b; });
}

TEST(Marray, UnaryOperators) {
  marray a{0, 5};
  EXPECT_TRUE(same(-a, {0, -5}) && same(+a, a) && same(~a, {-1, -6}) && same(!a, {true, false}));
  EXPECT_TRUE(same(a++, {0, 5}));
  EXPECT_TRUE(same(--a, {0, 5}));
}

TEST(Marray, ScalarOperandMayBeOneOfTheElements) {
  marray a{2, 3, 4};
  a *= a[0];
  EXPECT_TRUE(same(a, {4, 6, 8}));
  a = a[1];
  EXPECT_TRUE(same(a, {6, 6, 6}));
}

TEST(Marray, OneElementActsAsAScalar) {
  const marray<float, 1> one = 2.0F;
  static_assert(std::is_same_v<decltype(one + 1), marray<float, 1>>);
  const float sum = one + 1;
  EXPECT_EQ(sum, 3);
  EXPECT_TRUE(one == 2);
}

TEST(Marray, HoldsOtherNumericTypes) {
  const marray<std::complex<float>, 2> i(std::complex<float>(0, 1));
  EXPECT_EQ((i * i + 3.0F)[1], 2.0F);
  EXPECT_TRUE(same(sycl::mhalf2(1, 2.5) * 2, {2, 5}));
  EXPECT_TRUE(same(sycl::mbool2(true, false) ^ true, {false, true}));
}

}  // namespace
