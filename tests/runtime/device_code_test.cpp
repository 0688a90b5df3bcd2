// Ordinary C++, with no annotation, in kernels.
#undef NDEBUG  // assert is under test.

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <sycl/ext/oneapi/experimental/cuda/builtins.hpp>
#include <tuple>
#include <variant>

#include "support/device.hpp"

// Names that PTX keeps for itself, cannot spell, or that libdevice has too.
// NOLINTBEGIN(readability-identifier-naming,misc-confusable-identifiers,misc-use-internal-linkage)
extern "C" {
[[gnu::noinline]] long WARP_SZ(int n) { return n + 1; }
[[gnu::noinline]] long param0(int n) { return 2L * n; }
[[gnu::noinline]] int hadd(int a, int b) { return a * b; }
}
[[gnu::noinline, gnu::section("own")]] long Δ(int n) {
  static constexpr long größen[] = {5, 8, 13};
  return größen[n % 3];
}
// NOLINTEND(readability-identifier-naming,misc-confusable-identifiers,misc-use-internal-linkage)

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

TEST(DeviceCode, AnyNames) {
  expect_same_as_host([](int i) { return WARP_SZ(i) + 100 * param0(i) + 10'000 * Δ(i) + hadd(i, 7); });
}

TEST(DeviceCode, SearchesText) {
  expect_same_as_host([](int i) {
    const std::string_view text = "one two three";
    return static_cast<long>(text.find(words[i % 3])) +
           100 * static_cast<long>(text.substr(i % 9).find('e')) +
           (std::strcmp(words[i % 3], words[i / 3 % 3]) < 0 ? 10'000 : 0);
  });
}

TEST(DeviceCode, ThrowsThatAreNotReached) {
  expect_same_as_host([](int i) {
    if (i > 1000) throw std::out_of_range("too many: " + std::to_string(i));
    const std::variant<int, long> either = i;
    return steps.at(i % 3) + std::optional(i).value() + std::get<int>(either) +
           std::visit([](auto held) { return static_cast<long>(sizeof held); }, either);
  });
}

long twice(int n) { return 2L * n; }
long own_index(int) {
  return static_cast<long>(sycl::ext::oneapi::this_work_item::get_nd_item<1>().get_global_id(0));
}

TEST(DeviceCode, PointersToFunctions) {
  expect_same_as_host([](int i) {
    static constexpr long (*table[])(int) = {twice, defined_later, [](int n) { return -1L * n; }};
    double (*const wave)(double) = i % 2 == 0 ? ::floor : ::ceil;
    const auto member = &polynomial::operator();
    return table[i % 3](i) + static_cast<long>(wave(i / 3.)) + (polynomial{{1, 2, 3, 4}}.*member)(i) +
           (table[i % 2] == twice ? 1000 : 0);
  });
}

TEST(DeviceCode, APointedToFunctionKnowsItsWorkItem) {
  const test::device_array<long> results(4);
  queue().parallel_for(sycl::nd_range<1>{4, 2}, [out = results.data()](sycl::nd_item<1> item) {
    const std::size_t i = item.get_global_id(0);
    out[i] = (i == 1 ? twice : own_index)(50);
  });
  EXPECT_EQ(results.read(), (std::vector<long>{0, 100, 2, 3}));
}

/// Its virtual table leads clang's device mode to host code.
struct launcher {
  virtual ~launcher() = default;
  virtual void launch();
};
void launcher::launch() {
  expect_same_as_host([](int i) { return twice(i); });
}

TEST(DeviceCode, LaunchFromAVirtualFunction) { std::make_unique<launcher>()->launch(); }

TEST(DeviceCode, ComputedGoto) {
  expect_same_as_host([](int i) {
    static void* const steps[] = {&&add, &&multiply, &&done};
    long value = i;
    goto* steps[i % 3];
  add:
    value += 5;
  multiply:
    value *= 3;
  done:
    return value;
  });
}

template <class Real>
long bits_of(Real value) {
  return sycl::bit_cast<long>(double{value});
}

TEST(DeviceCode, IntegersOf128Bits) {
  using wide = __uint128_t;
  // Of every length, and some a tie between two reals, or just above one.
  static constexpr auto sample = [](int i) {
    const wide digits = i % 4 == 0   ? (wide{1} << 127) + (wide{1} << 74) + i / 4 % 2
                        : i % 4 == 1 ? (wide{1} << 127) + (wide{1} << 103) + i / 4 % 2
                                     : (wide{0x9E3779B97F4A7C15} << 64) + 0xF39CC0605CEDC834 * i;
    return i < 8 ? digits : digits >> (3 * i);
  };
  static constexpr auto fold = [](wide value) { return static_cast<long>(value ^ value >> 64); };
  expect_same_as_host([](int i) {
    const auto negative = -static_cast<__int128_t>(sample(i) / 2);
    return fold(sample(i) / (sample(39 - i) + 1)) ^ fold(sample(i) % (~0UL - i)) ^ fold(negative / (i + 3)) ^
           fold(negative % 1001);
  });
  expect_same_as_host([](int i) {
    const auto negative = -static_cast<__int128_t>(sample(i) / 2);
    return bits_of(static_cast<double>(sample(i))) ^ bits_of(static_cast<float>(sample(i))) >> 7 ^
           bits_of(static_cast<double>(negative)) >> 13;
  });
  expect_same_as_host([](int i) {
    const double real = std::ldexp(1.2345678901234567, 3 * i + 4);
    return fold(static_cast<wide>(real)) ^ fold(static_cast<__int128_t>(-static_cast<float>(real)));
  });
}

/// The address is a work-item's own for some, and nothing tells the compiler which.
TEST(DeviceCode, StandardAtomicsOnAnyAddress) {
  const test::device_array<long> shared(1);
  const test::device_array<long> results(64);
  queue().parallel_for(64, [total = shared.data(), out = results.data()](int i) {
    long own = 10;
    const std::atomic_ref<long> cell(i % 2 == 0 ? own : *total);
    cell += 5;
    cell.fetch_sub(2, std::memory_order_acq_rel);
    for (long seen = cell.load(); !cell.compare_exchange_weak(seen, seen + 1);) {
    }
    std::atomic_signal_fence(std::memory_order_seq_cst);
    char flag = 1;
    out[i] = own + std::atomic_ref(flag).exchange(3) + flag;
  });
  EXPECT_EQ(shared.read().front(), 32 * 4);
  const std::vector<long> seen = results.read();
  for (int i = 0; i < 64; ++i) EXPECT_EQ(seen[i], i % 2 == 0 ? 18 : 14) << i;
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

using odd_table = std::array<int, 67>;
[[gnu::noinline]] long element_of(const odd_table& table, int i) { return table[i % 67]; }
long from_copy(odd_table table, int i) { return element_of(table, i); }
long from_changed_copy(odd_table table, int i) {
  table[i % 67] = -i;
  odd_table zeros{};
  zeros[i % 5] = 3;
  return element_of(table, 2 * i) + element_of(table, 66) + element_of(zeros, 3 * i) + element_of(zeros, 66);
}

TEST(DeviceCode, LargeCapturePassedByValue) {
  odd_table table{};
  std::iota(table.begin(), table.end(), 17);
  expect_same_as_host([table](int i) { return from_changed_copy(table, i) + 1000 * from_copy(table, i); });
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
  if (test::on_opencl()) GTEST_SKIP() << test::refuses_recursion;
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

void launch_with_index(std::size_t index) {
  sycl::queue q;
  q.single_task([=] { static_cast<void>(steps.at(index)); }).wait_and_throw();
}

TEST(DeviceCodeDeathTest, AThrowThatIsReachedFailsTheProcess) {
  launch_with_index(2);
  EXPECT_DEATH((launch_with_index(3), std::exit(0)), "out_of_range|array::at");
}

}  // namespace
