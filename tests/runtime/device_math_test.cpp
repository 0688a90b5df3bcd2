// <cmath>, <complex> and a sample of the SYCL built-ins, against the host's results.
#include <cmath>
#include <limits>

#include "runtime/math_lists.hpp"
#include "support/complex_cases.hpp"
#include "support/device.hpp"

namespace {

using test::operands;
using test::standard_functions;
using test::sycl_functions;

template <class T, class List>
void expect_close_to_host(List list) {
  // The device's library and the host's may each be a few ulp off.
  constexpr double tolerance = 8 * std::numeric_limits<T>::epsilon();
  for (const operands<T> given : {operands<T>{0.3F, 1.7F, 2.5F, 3}, operands<T>{-0.8F, 6.25F, -11.4F, -2},
                                  operands<T>{0.001F, 3.1F, 0.6F, 7}}) {
    std::vector<std::pair<const char*, double>> expected;
    list(given, [&](const char* text, double value) { expected.emplace_back(text, value); });
    const test::device_array<double> results(expected.size());
    test::queue().single_task([=, first = results.data()] {
      double* next = first;
      list(given, [&](const char*, double value) { *next++ = value; });
    });
    const std::vector<double> seen = results.read();
    for (std::size_t i = 0; i < seen.size(); ++i) {
      const auto [text, value] = expected[i];
      if (seen[i] == value) continue;
      EXPECT_TRUE(std::isfinite(value)) << text;
      EXPECT_NEAR(seen[i], value, tolerance * std::abs(value)) << text << " with x = " << given.any;
    }
  }
}

template <class T>
void expect_complex_close_to_host() {
  const auto cases = test::complex_cases<T>(2, 1000);
  const test::device_array<test::complex_operands<T>> given(cases);
  const test::device_array<test::complex_results<T>> results(cases.size());
  test::queue().parallel_for(cases.size(), [in = given.data(), out = results.data()](std::size_t i) {
    out[i] = test::standard_results(in[i].z, in[i].w);
  });
  const auto seen = results.read();
  for (std::size_t i = 0; i < cases.size(); ++i) {
    // The CPU divides with the compiler's own library, which may overflow on the way.
    const bool is_beyond_cpu = test::is_finite(cases[i].z) && std::isinf(std::abs(cases[i].z));
    if (test::on_cuda() || !is_beyond_cpu) test::expect_right(cases[i], seen[i]);
  }
}

TEST(DeviceMath, ComplexFloat) { expect_complex_close_to_host<float>(); }
TEST(DeviceMath, ComplexDouble) { expect_complex_close_to_host<double>(); }
TEST(DeviceMath, StandardFloat) { expect_close_to_host<float>(standard_functions{}); }
TEST(DeviceMath, StandardDouble) { expect_close_to_host<double>(standard_functions{}); }
TEST(DeviceMath, SyclFloat) { expect_close_to_host<float>(sycl_functions{}); }
TEST(DeviceMath, SyclDouble) { expect_close_to_host<double>(sycl_functions{}); }

}  // namespace
