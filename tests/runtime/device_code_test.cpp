// Ordinary C++, with no annotation, in kernels.
#undef NDEBUG  // assert is under test.

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <optional>
#include <string_view>
#include <sycl/ext/oneapi/experimental/cuda/builtins.hpp>
#include <tuple>

#include "support/device.hpp"

namespace {

using test::queue;

/// `function(i)` must give the same on the device as on the host.
template <class Function>
void expect_same_as_host(Function function) {
  constexpr int count = 40;
  const test::device_array<long> results(count);
  queue().parallel_for(count, [=, out = results.data()](int i) { out[i] = function(i); });
  std::vector<long> expected(count);
  for (int i = 0; i < count; ++i) expected[i] = function(i);
  EXPECT_EQ(results.read(), expected);
}

long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
long defined_later(int n);

struct polynomial {
  std::array<long, 4> coefficients;
  long operator()(int x) const {
    return std::accumulate(coefficients.begin(), coefficients.end(), 0L,
                           [x](long sum, long next) { return sum * x + next; });
  }
};

TEST(DeviceCode, FunctorsAndHelpers) {
  expect_same_as_host(polynomial{{3, -1, 4, 1}});
  expect_same_as_host([](int i) { return defined_later(i); });
}

long defined_later(int n) { return 7L * n; }

[[gnu::noinline]] long overwrite_and_evaluate(polynomial own, int i) {
  own.coefficients[i % 4] = i;
  return own(2);
}

TEST(DeviceCode, StructPassedByValueIsACopy) {
  expect_same_as_host([](int i) {
    const polynomial original{{i, 2, 3, 4}};
    return overwrite_and_evaluate(original, i) * 1000 + overwrite_and_evaluate(original, i + 1);
  });
}

constexpr int primes[] = {2, 3, 5, 7, 11};
const std::array<short, 3> steps{10, 20, 30};
constexpr const char* words[] = {"zero", "one", "two"};

TEST(DeviceCode, ConstantTables) {
  expect_same_as_host([](int i) {
    static constexpr long inner[] = {100, 200};
    return primes[i % 5] + steps[i % 3] + inner[i % 2] + words[i % 3][1];
  });
}

TEST(DeviceCode, StandardVocabulary) {
  expect_same_as_host([](int i) {
    const std::optional<int> half = i % 2 == 0 ? std::optional(i / 2) : std::nullopt;
    const auto [low, high] = std::minmax({i, 7, 20});
    const std::tuple<int, long> pair{std::gcd(i, 12), std::clamp(i, 3, 9)};
    return half.value_or(-1) + low * high + std::get<0>(pair) * std::get<1>(pair) + std::abs(i - 9);
  });
}

TEST(DeviceCode, CopiesAndComparesBytes) {
  expect_same_as_host([](int i) {
    char text[16];
    std::memset(text, 0, sizeof text);
    std::memcpy(text, "abcdefgh", i % 9);
    std::memmove(text + 1, text, i % 7);
    return text[i % 8] + 1000 * static_cast<long>(std::strlen(text)) +
           (std::memcmp(text, "aabcd", i % 5) < 0 ? 100000 : 0) + (std::string_view(text) == "aab" ? 7 : 0);
  });
}

/// A GPU has instructions for these, and the host has not.
TEST(DeviceCode, RoundsBfloat16) {
  using sycl::ext::oneapi::bfloat16;
  expect_same_as_host([](int i) {
    const bfloat16 a = 1 + static_cast<float>(i) / 512;
    const bfloat16 b = std::ldexp(3.F, 20 - 4 * i);
    const bfloat16 tiny = std::ldexp(i % 2 == 0 ? 1.F : -1.F, -130);
    return sycl::bit_cast<long>(
        sycl::vec<bfloat16, 4>(a, a / b, sycl::ext::oneapi::experimental::fma(a, b, tiny), tiny * a));
  });
}

template <class T>
void expect_read_only_copy() {
  std::vector<unsigned char> bytes(7 * sizeof(T));
  std::iota(bytes.begin(), bytes.end(), 1);
  const test::device_array<unsigned char> in(bytes);
  const test::device_array<unsigned char> out(bytes.size());
  queue().parallel_for(
      7, [from = reinterpret_cast<const T*>(in.data()), to = reinterpret_cast<T*>(out.data())](int i) {
        to[i] = sycl::ext::oneapi::experimental::cuda::ldg(from + i);
      });
  EXPECT_EQ(out.read(), bytes) << sizeof(T) << " bytes";
}

TEST(DeviceCode, LoadsReadOnlyValuesOfAnySize) {
  expect_read_only_copy<std::array<char, 3>>();
  expect_read_only_copy<sycl::half>();
  expect_read_only_copy<float>();
  expect_read_only_copy<polynomial>();
  expect_read_only_copy<sycl::double4>();
}

TEST(DeviceCode, LargeCapture) {
  std::array<long, 300> table{};
  std::iota(table.begin(), table.end(), 17);
  expect_same_as_host([table, letter = 'x'](int i) { return table[i * 7] + letter; });
}

TEST(DeviceCode, Printf) {
  testing::internal::CaptureStdout();
  queue().single_task([seven = 7] {
    std::printf("%d %ld %.2f %s %c\n", seven, seven * 10000000000L, static_cast<float>(seven) / 2, "text",
                'c');
    std::printf("no arguments\n");
    std::printf("%s\n", "a string alone");
  });
  queue().wait();
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "7 70000000000 3.50 text c\nno arguments\na string alone\n");
}

// In a child process, because a GPU's stack is small, and an overflow would end the other tests too.
TEST(DeviceCodeDeathTest, Recursion) {
  const auto recurse = [] {
    expect_same_as_host([](int i) { return fibonacci(i % 5); });
    std::exit(testing::Test::HasFailure() ? 1 : 0);
  };
  EXPECT_EXIT(recurse(), testing::ExitedWithCode(0), "");
}

void launch_asserting_below(int limit) {
  sycl::queue q;
  q.parallel_for(4, [=](int index) { assert(index < limit); }).wait();
}

TEST(DeviceCodeDeathTest, AssertNamesItsConditionAndFailsTheProcess) {
  launch_asserting_below(4);
  EXPECT_DEATH((launch_asserting_below(3), std::exit(0)), "device_code_test.cpp.*index < limit");
}

}  // namespace
