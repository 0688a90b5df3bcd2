#include <sycl/ext/oneapi/experimental/bfloat16_math.hpp>

#include <cfenv>
#include <cmath>
#include <random>
#include <sstream>
#include <unordered_set>

#include <gtest/gtest.h>

namespace {

namespace math = sycl::ext::oneapi::experimental;
using sycl::ext::oneapi::bfloat16;
using limits = std::numeric_limits<bfloat16>;

constexpr unsigned sign_bit = 0x8000;
constexpr unsigned infinity_bits = 0x7f80;

bfloat16 from_bits(unsigned long bits) { return sycl::bit_cast<bfloat16>(static_cast<std::uint16_t>(bits)); }
constexpr unsigned bits_of(bfloat16 value) { return sycl::bit_cast<std::uint16_t>(value); }

static_assert(sizeof(bfloat16) == 2 && std::is_trivial_v<bfloat16>);
static_assert(bits_of(1) == 0x3f80 && bits_of(-2.0) == 0xc000 && bits_of(sycl::half(0.5F)) == 0x3f00);
static_assert(static_cast<sycl::half>(bfloat16(3)) == 3 && static_cast<int>(bfloat16(-7.5F)) == -7);
static_assert(std::is_same_v<decltype(1.0 / bfloat16()), bfloat16>);
static_assert(std::is_same_v<decltype(bfloat16() + sycl::half()), bfloat16>);
static_assert(bits_of(limits::max()) == infinity_bits - 1 && bits_of(limits::denorm_min()) == 1);
static_assert(bits_of(limits::min()) == 0x80 && bits_of(1 + limits::epsilon()) == 0x3f81);
static_assert(limits::lowest() < 0 && limits::quiet_NaN() != limits::quiet_NaN() && !-bfloat16(0));

TEST(Bfloat16, RoundsToNearestEvenAtEveryBoundary) {
  for (unsigned below = 0; below < infinity_bits; ++below) {
    const auto tie = sycl::bit_cast<float>(below << 16 | 0x8000U);
    ASSERT_EQ(bits_of(float{from_bits(below)}), below);
    ASSERT_EQ(bits_of(std::nextafter(tie, 0.F)), below);
    ASSERT_EQ(bits_of(std::nextafter(tie, HUGE_VALF)), below + 1);
    ASSERT_EQ(bits_of(-tie), sign_bit | (below + below % 2));
  }
  EXPECT_EQ(bits_of(HUGE_VALF), infinity_bits);
  for (const unsigned nan : {0x7f800001U, 0xffffffffU})
    EXPECT_TRUE(math::isnan(bfloat16(sycl::bit_cast<float>(nan))));
}

/// Rounds towards zero, and keeps in the last bit whether anything was lost.
float fma_rounded_to_odd(float a, float b, float c) {
  const volatile float read_late = a;
  std::feclearexcept(FE_INEXACT);
  std::fesetround(FE_TOWARDZERO);
  const volatile float truncated = std::fma(read_late, b, c);
  const bool is_inexact = std::fetestexcept(FE_INEXACT) != 0;
  std::fesetround(FE_TONEAREST);
  return sycl::bit_cast<float>(sycl::bit_cast<unsigned>(float{truncated}) | (is_inexact ? 1U : 0U));
}

TEST(Bfloat16, FmaRoundsOnce) {
  std::mt19937 random(1);
  for (int i = 0; i < 300000; ++i) {
    // Few significant bits make many ties.
    const bfloat16 a = from_bits(random() & (i % 2 == 0 ? 0xffff : 0xffc0));
    const bfloat16 b = from_bits(random());
    const bfloat16 c = i % 3 == 0 ? -(a * b) : from_bits(random());
    const bfloat16 expected = fma_rounded_to_odd(a, b, c);
    const bfloat16 seen = math::fma(a, b, c);
    ASSERT_TRUE(bits_of(seen) == bits_of(expected) || (math::isnan(seen) && math::isnan(expected)))
        << a << " * " << b << " + " << c << " is " << seen << ", not " << expected;
  }
}

TEST(Bfloat16, CountsComparesAndPrints) {
  bfloat16 x = 255;
  EXPECT_EQ(x++, 255);
  EXPECT_EQ(++x, 256) << "257 is a tie";
  x /= 8;
  x -= 0.5;
  EXPECT_EQ(x--, 31.5F);
  float sum = 0.25F;
  sum += x;
  EXPECT_EQ(sum, 30.75F);
  EXPECT_LT(bfloat16(1), 1.001F) << "the other operand is not rounded";
  std::stringstream text;
  text << x << " 1.004";
  bfloat16 second = 0;
  text >> x >> second;
  EXPECT_TRUE(x == 30.5F && second == 1 + limits::epsilon());
  EXPECT_EQ((std::unordered_set<bfloat16>{0.F, -0.F, 1.F}).size(), 2U);
}

TEST(Bfloat16, IsAnElementOfVectors) {
  using pair = sycl::vec<bfloat16, 2>;
  const auto same = [](const auto& a, const auto& b) { return a[0] == b[0] && a[1] == b[1]; };
  const sycl::float2 between(1.001F, -1.001F);
  EXPECT_TRUE(same(between.convert<bfloat16>(), pair(1, -1)));
  EXPECT_TRUE(same(between.convert<bfloat16, sycl::rounding_mode::rtp>(), pair(1 + limits::epsilon(), -1)));
  EXPECT_TRUE(same(pair(2.5F, -0.5F).convert<int, sycl::rounding_mode::rtn>(), sycl::int2(2, -1)));
  EXPECT_TRUE(same(math::sqrt(pair(2, 8).swizzle<1, 0>() * 2), pair(4, 2)));
  const sycl::marray<bfloat16, 2> odd(limits::quiet_NaN(), 3);
  EXPECT_TRUE(same(math::fmax(odd, math::exp2(sycl::marray<bfloat16, 2>(1))), pair(2, 3)));
  EXPECT_TRUE(same(math::isnan(odd), sycl::marray<bool, 2>(true, false)));
  EXPECT_TRUE(same(math::isnan(pair(odd[0], odd[1])), sycl::short2(-1, 0)));
}

}  // namespace
