// The CPU's own exponentials and logarithms of a float, against the C library's in double.
#include <sycl/builtins.hpp>

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include <gtest/gtest.h>

using loops = void(const float* in, float* out, std::size_t count);
namespace plain {
loops exp_log_loops;
}
namespace fused {
loops exp_log_loops;
}
namespace fast_math {
loops exp_log_loops;
}

namespace {

using limits = std::numeric_limits<float>;

struct function {
  const char* name;
  double (*exact)(double);
  double bound;  ///< In ulp, as docs/values.md has it.
};
constexpr function functions[] = {{"exp", ::exp, 1.1}, {"exp2", ::exp2, 1.1}, {"exp10", ::exp10, 1.1},
                                  {"log", ::log, 1.1}, {"log2", ::log2, 1.6}, {"log10", ::log10, 1.4}};

std::vector<float> inputs() {
  std::vector<float> all{limits::infinity(), limits::quiet_NaN()};
  // The ends of the floats, and where each exponential overflows, becomes subnormal and becomes zero.
  for (const float edge : {0.F, 1.F, limits::min(), limits::max(), 88.72284F, 87.33655F, 103.97208F, 128.F,
                           126.F, 150.F, 38.53184F, 37.92978F, 45.1545F}) {
    const int bits = std::bit_cast<int>(edge);
    for (int near = std::max(0, bits - 8); near <= bits + 8; ++near)
      all.push_back(std::bit_cast<float>(near));
  }
  std::mt19937 random(11);  // NOLINT(bugprone-random-generator-seed)
  for (int trial = 0; trial < 20000; ++trial) {
    const auto bits = static_cast<std::uint32_t>(random());
    all.insert(all.end(), {std::bit_cast<float>(bits), std::bit_cast<float>(bits >> (9 + trial % 23)),
                           std::uniform_real_distribution<float>(0, 2)(random),
                           std::uniform_real_distribution<float>(0, 155)(random)});
  }
  for (std::size_t i = all.size(); i-- > 0;) all.push_back(-all[i]);
  return all;
}

bool is_within(float actual, double exact, double bound) {
  if (std::isnan(exact)) return std::isnan(actual);
  if (std::abs(exact) >= 0x1.ffffffp127) return actual == std::copysign(limits::infinity(), exact);
  const double ulp = std::ldexp(1, std::max(std::ilogb(exact), -126) - 23);
  return std::abs(actual - exact) <= bound * ulp && std::signbit(actual) == std::signbit(exact);
}

void expect_accurate(loops& build, bool is_fast_math) {
  const std::vector<float> in = inputs();
  std::vector<float> out(std::size(functions) * in.size());
  build(in.data(), out.data(), in.size());
  const float* actual = out.data();
  for (const auto& [name, exact, bound] : functions) {
    for (const float x : in) {
      const float result = *actual++;
      if (is_fast_math && !(std::isfinite(x) && std::isfinite(static_cast<float>(exact(x))))) continue;
      ASSERT_TRUE(is_within(result, exact(x), is_fast_math ? 2 : bound))
          << name << std::hexfloat << " of " << x << " gave " << result << ", not " << exact(x);
    }
  }
}

TEST(ExpLog, AreAccurate) { expect_accurate(plain::exp_log_loops, false); }
TEST(ExpLog, AreAccurateWithFusedProducts) { expect_accurate(fused::exp_log_loops, false); }
TEST(ExpLog, AreAccurateUnderFastMath) { expect_accurate(fast_math::exp_log_loops, true); }

TEST(ExpLog, EverySpellingGivesTheBitsOfAVectorLoop) {
  const std::vector<float> in = inputs();
  std::vector<float> out(std::size(functions) * in.size());
  plain::exp_log_loops(in.data(), out.data(), in.size());
  for (std::size_t i = 0; i < in.size(); ++i) {
#define ALL_SIX(space) \
  space::exp(x), space::exp2(x), space::exp10(x), space::log(x), space::log2(x), space::log10(x)
    const float x = in[i];
    const float results[] = {ALL_SIX(sycl), ALL_SIX(sycl::native), ALL_SIX(sycl::half_precision)};
    for (std::size_t which = 0; which < std::size(results); ++which) {
      const float expected = out[which % 6 * in.size() + i];
      ASSERT_TRUE(results[which] == expected || (std::isnan(results[which]) && std::isnan(expected)))
          << "function " << which << " of " << x;
    }
  }
}

TEST(ExpLog, AreExactAtWholePowers) {
  for (int n = -149; n < 128; ++n) {
    EXPECT_EQ(sycl::exp2(static_cast<float>(n)), std::ldexp(1.F, n));
    EXPECT_EQ(sycl::log2(std::ldexp(1.F, n)), n);
  }
  float power = 1;
  for (int n = 0; n <= 10; ++n, power *= 10) {
    EXPECT_EQ(sycl::exp10(static_cast<float>(n)), power);
    EXPECT_EQ(sycl::log10(power), n);
  }
  EXPECT_EQ(sycl::exp(0.F), 1);
  EXPECT_EQ(sycl::log(1.F), 0);
}

TEST(ExpLog, RaiseNoExceptionThatAProgramMightTrap) {
  std::vector<float> in = inputs();
  std::erase_if(in, [](float x) { return !std::isfinite(x); });
  std::erase_if(in, [](float x) { return x > 38; });
  std::vector<float> out(std::size(functions) * in.size());
  std::feclearexcept(FE_ALL_EXCEPT);
  plain::exp_log_loops(in.data(), out.data(), in.size());
  EXPECT_EQ(std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
}

}  // namespace
