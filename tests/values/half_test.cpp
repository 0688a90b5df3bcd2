#include <sycl/half.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <sstream>
#include <type_traits>
#include <unordered_set>

#include <gtest/gtest.h>

namespace {

using sycl::half;
using limits = std::numeric_limits<half>;

constexpr unsigned sign_bit = 0x8000;
constexpr unsigned infinity_bits = 0x7c00;

half from_bits(unsigned bits) { return sycl::bit_cast<half>(static_cast<std::uint16_t>(bits)); }
constexpr unsigned bits_of(half value) { return sycl::bit_cast<std::uint16_t>(value); }

// Reads infinity's pattern as 65536, which is where rounding treats it as lying.
double magnitude_of(unsigned bits) {
  const int exponent = static_cast<int>(bits >> 10) & 31;
  const double fraction = bits & 1023;
  return exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
}

static_assert(sizeof(half) == 2 && std::is_trivial_v<half>);
static_assert(bits_of(1) == 0x3c00 && bits_of(-2.0) == 0xc000 && half(0.5F) + 1 == 1.5F);
static_assert(std::is_same_v<decltype(half() + half()), half>);
static_assert(std::is_same_v<decltype(2UL * half()), half>);
static_assert(std::is_same_v<decltype(half() - 1.0F), float>);
static_assert(std::is_same_v<decltype(1.0 / half()), double>);

TEST(Half, EveryValueWidensExactlyAndNarrowsBack) {
  for (unsigned bits = 0; bits <= 0xffff; ++bits) {
    const float wide = from_bits(bits);
    const unsigned magnitude = bits & ~sign_bit;
    ASSERT_EQ(std::signbit(wide), bits >= sign_bit) << bits;
    if (magnitude > infinity_bits) {
      ASSERT_TRUE(std::isnan(wide) && std::isnan(float{half(wide)})) << bits;
      continue;
    }
    ASSERT_EQ(std::fabs(wide), magnitude == infinity_bits ? HUGE_VAL : magnitude_of(bits)) << bits;
    ASSERT_EQ(bits_of(wide), bits);
    ASSERT_EQ(bits_of(double{wide}), bits);
  }
}

template <class Real>
void check_every_rounding_boundary() {
  for (unsigned below = 0; below < infinity_bits; ++below) {
    const auto tie = static_cast<Real>((magnitude_of(below) + magnitude_of(below + 1)) / 2);
    ASSERT_EQ(bits_of(std::nextafter(tie, Real{0})), below);
    ASSERT_EQ(bits_of(std::nextafter(tie, 2 * tie)), below + 1);
    ASSERT_EQ(bits_of(tie), below + below % 2);
    ASSERT_EQ(bits_of(-tie), sign_bit | (below + below % 2));
  }
  EXPECT_EQ(bits_of(std::numeric_limits<Real>::max()), infinity_bits);
  EXPECT_EQ(bits_of(std::numeric_limits<Real>::denorm_min()), 0U);
  EXPECT_GT(bits_of(std::numeric_limits<Real>::signaling_NaN()), infinity_bits);
}

TEST(Half, FloatRoundsToNearestEven) { check_every_rounding_boundary<float>(); }
TEST(Half, DoubleRoundsOnlyOnce) { check_every_rounding_boundary<double>(); }

TEST(Half, IntegersRoundLikeReals) {
  for (int i = -70000; i <= 70000; ++i) ASSERT_EQ(bits_of(i), bits_of(static_cast<double>(i))) << i;
  EXPECT_EQ(bits_of(UINT64_MAX), infinity_bits);
  EXPECT_EQ(bits_of(INT64_MIN), sign_bit | infinity_bits);
}

TEST(Half, ArithmeticIsCorrectlyRounded) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  std::uniform_int_distribution<unsigned> finite(1, infinity_bits - 1);
  for (int trial = 0; trial < 100000; ++trial) {
    const half a = from_bits(finite(random));
    const half b = -from_bits(finite(random));
    ASSERT_EQ(bits_of(a + b), bits_of(double{a} + double{b}));
    ASSERT_EQ(bits_of(a - b), bits_of(double{a} - double{b}));
    ASSERT_EQ(bits_of(a * b), bits_of(double{a} * double{b}));
    ASSERT_EQ(bits_of(a / b), bits_of(double{a} / double{b}));
  }
}

TEST(Half, MixesWithOtherNumbers) {
  half h = 1;
  h += 2;
  h *= 1.5;
  h -= 0.5F;
  h /= half(2);
  EXPECT_EQ(h++, 2);
  EXPECT_EQ(--h, 2.0);
  float sum = 1;
  sum += h;
  EXPECT_TRUE(sum == 3 && h < sum && 1 < h && h != limits::quiet_NaN() && !half(0));
}

TEST(Half, Limits) {
  EXPECT_EQ(limits::max(), 65504);
  EXPECT_EQ(limits::lowest(), -65504);
  EXPECT_EQ(limits::min(), 0x1p-14);
  EXPECT_EQ(limits::denorm_min(), 0x1p-24);
  EXPECT_EQ(limits::epsilon(), 0x1p-10);
  EXPECT_EQ(limits::round_error(), 0.5);
  EXPECT_EQ(limits::infinity(), HUGE_VAL);
}

TEST(Half, EqualValuesHashAlike) { EXPECT_EQ((std::unordered_set<half>{0.0, -0.0, 1, 1.0F}.size()), 2U); }

TEST(Half, Streams) {
  std::stringstream text;
  text << half(-1.25);
  EXPECT_EQ(text.str(), "-1.25");
  half read = 0;
  text >> read;
  EXPECT_EQ(read, -1.25);
}

}  // namespace
