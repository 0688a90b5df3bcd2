#include <algorithm>
#include <sstream>

#include "support/device.hpp"

namespace {

template <class Kernel>
std::string output_of(std::size_t work_items, std::size_t capacity, const Kernel& kernel) {
  testing::internal::CaptureStdout();
  test::queue()
      .submit([&](sycl::handler& h) {
        const sycl::stream out(capacity, 256, h);
        h.parallel_for(work_items, [=](sycl::item<1> at) { kernel(out, at); });
      })
      .wait_and_throw();
  return testing::internal::GetCapturedStdout();
}

TEST(Stream, FormatsAsAnOstreamDoes) {
  EXPECT_EQ(output_of(1, 1024,
                      [](const sycl::stream& out, sycl::item<1> at) {
                        out << "nine char" << ' ' << true << ' ' << -12 << ' ' << UINT64_MAX << ' ' << 1.5F
                            << ' ' << sycl::half(0.25F) << sycl::endl;
                        out << sycl::hex << sycl::showbase << short{-1} << sycl::dec << sycl::setw(4) << 7
                            << sycl::fixed << sycl::setprecision(2) << sycl::showpos << 2.0
                            << sycl::noshowpos;
                        const sycl::int3 values(1, 2, 3);
                        out << values << values.swizzle<2, 0>() << sycl::range(4, 5) << at;
                      }),
            "nine char true -12 18446744073709551615 1.5 0.25\n"
            "0xffff   7+2.00{1, 2, 3}{3, 1}{4, 5}item(range: {1}, id: {0})");
}

TEST(Stream, KeepsEachWorkItemsLinesWholeAndItsSettingsItsOwn) {
  std::istringstream printed(output_of(2000, 1 << 16, [](const sycl::stream& out, sycl::item<1> at) {
    if (at[0] % 2 == 1) out << sycl::hex;
    out << "item " << at[0] << " ends" << sycl::endl;
  }));
  std::vector<std::string> lines;
  for (std::string line; std::getline(printed, line);) lines.push_back(line);
  std::vector<std::string> expected;
  expected.reserve(2000);
  for (int i = 0; i < 2000; ++i)
    expected.push_back(
        (std::ostringstream() << (i % 2 == 1 ? std::hex : std::dec) << "item " << i << " ends").str());
  std::ranges::sort(lines);
  std::ranges::sort(expected);
  EXPECT_EQ(lines, expected);
}

TEST(Stream, SaysWhenItIsFull) {
  testing::internal::CaptureStderr();
  const std::string printed = output_of(10000, 16, [](const sycl::stream& out, sycl::item<1>) { out << 1; });
  EXPECT_NE(
      testing::internal::GetCapturedStderr().find("16 bytes was full, and dropped output. Make it 10000"),
      std::string::npos);
  EXPECT_GE(printed.size(), 16U);
  EXPECT_EQ(printed, std::string(printed.size(), '1'));
}

TEST(Printf, PrintsFromAKernel) {
  testing::internal::CaptureStdout();
  test::queue().single_task([] { test::exp::printf("%d %.2f %s\n", 3, sycl::half(0.5F), "words"); });
  test::queue().wait_and_throw();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "3 0.50 words\n");
}

}  // namespace
