// Allocations, copies and fills.
#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <numeric>
#include <thread>

#include "runtime/gate.hpp"

namespace {

using sycl::errc;
using sycl::usm::alloc;
using test::expect_error;
using test::queue;

TEST(Usm, CopiesInEveryDirection) {
  constexpr std::size_t count = 700001;  // Several of the CPU's pieces, and a short one.
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 5);
  const test::device_array<int> first(values);
  const test::device_array<int> second(count);
  const test::device_array<int> third(count);
  int* const host = sycl::malloc_host<int>(count, queue());
  queue().copy(first.data(), second.data(), count);
  queue().memcpy(host, second.data(), count * sizeof(int));
  queue().prefetch(host, count);
  queue().mem_advise(host, count, 0);
  queue().copy(host, third.data(), count);
  EXPECT_TRUE(third.read() == values);
  EXPECT_TRUE(std::equal(values.begin(), values.end(), host));
  sycl::free(host, queue());
}

template <std::size_t Bytes>
void check_fill() {
  std::array<unsigned char, Bytes> pattern{};
  std::iota(pattern.begin(), pattern.end(), 1);
  for (const std::size_t count : {std::size_t{0}, std::size_t{1}, std::size_t{37}, 2500000 / Bytes}) {
    for (const std::size_t start : {0, 1}) {
      std::vector<unsigned char> expected(count * Bytes + 9, 0xee);
      const test::device_array<unsigned char> memory(expected);
      queue().fill(memory.data() + start, pattern, count);
      for (std::size_t i = 0; i < count * Bytes; ++i) expected[start + i] = pattern[i % Bytes];
      EXPECT_TRUE(memory.read() == expected) << count << " patterns of " << Bytes << " at " << start;
    }
  }
}

TEST(Usm, FillsPatternsOfAnySizeAndNothingBeyond) {
  check_fill<1>();
  check_fill<2>();
  check_fill<3>();
  check_fill<4>();
  check_fill<8>();
  check_fill<13>();
  check_fill<16>();
  check_fill<200>();
  check_fill<255>();
  check_fill<257>();
}

TEST(Usm, MemsetTakesTheLowByte) {
  const test::device_array<unsigned char> memory(4);
  queue().memset(memory.data() + 1, 0x1234, 2);
  EXPECT_EQ(memory.read(), (std::vector<unsigned char>{0, 0x34, 0x34, 0}));
}

TEST(Usm, SharedMemoryIsSeenByBothSides) {
  int* const shared = sycl::malloc_shared<int>(1, queue());
  ASSERT_NE(shared, nullptr);
  EXPECT_EQ(sycl::get_pointer_type(shared, queue().get_context()), alloc::shared);
  *shared = 20;
  queue().prefetch(shared, sizeof(int));
  queue().single_task([=] { *shared += 1; }).wait_and_throw();
  EXPECT_EQ(*shared, 21);
  sycl::free(shared, queue());
}

TEST(Usm, FailedAllocationsGiveNull) {
  const std::size_t too_much = sycl::device().get_info<sycl::info::device::global_mem_size>() + 1;
  EXPECT_EQ(sycl::malloc_device(too_much, queue()), nullptr);
  EXPECT_EQ(sycl::malloc_shared(too_much, queue()), nullptr);
  for (const alloc kind : {alloc::device, alloc::host}) {
    EXPECT_EQ(sycl::malloc(0, queue(), kind), nullptr);
    EXPECT_EQ(sycl::malloc(SIZE_MAX, queue(), kind), nullptr);
    EXPECT_EQ(sycl::malloc<double>(SIZE_MAX / 8 + 2, queue(), kind), nullptr);
    EXPECT_EQ(sycl::aligned_alloc(4096, SIZE_MAX - 100, queue(), kind), nullptr);
    EXPECT_EQ(sycl::aligned_alloc(48, 48, queue(), kind), nullptr);
  }
  EXPECT_EQ(sycl::malloc(8, queue(), alloc::unknown), nullptr);
  EXPECT_EQ(test::device_array<int>(1, 7).read().front(), 7);
}

TEST(Usm, AlignsAndKnowsItsPointers) {
  const sycl::context context = queue().get_context();
  for (const alloc kind : {alloc::device, alloc::host}) {
    for (const std::size_t alignment : {1, 64, 256, 512, 1 << 16}) {
      char* const memory = sycl::aligned_alloc<char>(alignment, 100, queue(), kind);
      ASSERT_NE(memory, nullptr);
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % alignment, 0U);
      EXPECT_EQ(sycl::get_pointer_type(memory + 99, context), kind);
      EXPECT_EQ(sycl::get_pointer_type(memory + 100, context), alloc::unknown);
      EXPECT_EQ(sycl::get_pointer_type(memory, sycl::context()), alloc::unknown);
      EXPECT_TRUE(sycl::get_pointer_device(memory, context) == queue().get_device());
      sycl::free(memory, context);
      EXPECT_EQ(sycl::get_pointer_type(memory, context), alloc::unknown);
    }
  }
}

TEST(Usm, RefusesPointersThatAreNotItsOwn) {
  int local = 0;
  const test::device_array<int> memory(2);
  sycl::free(nullptr, queue());
  expect_error(errc::invalid, {"sycl::free", "once"}, [&] { sycl::free(&local, queue()); });
  expect_error(errc::invalid, {"not the start"}, [&] { sycl::free(memory.data() + 1, queue()); });
  expect_error(errc::invalid, {"get_pointer_type"},
               [&] { sycl::get_pointer_device(&local, queue().get_context()); });
}

TEST(Usm, RefusesNullPointersAndNegativeCounts) {
  const test::device_array<int> memory(2);
  int* const data = memory.data();
  queue().memcpy(nullptr, nullptr, 0).wait_and_throw();
  expect_error(errc::invalid, {"destination", "8 bytes", "null"}, [&] { queue().memcpy(nullptr, data, 8); });
  expect_error(errc::invalid, {"source", "allocation fail"}, [&] { queue().memcpy(data, nullptr, 8); });
  expect_error(errc::invalid, {"fill", "null"}, [&] { queue().memset(nullptr, 0, 8); });
  expect_error(errc::invalid, {"negative"}, [&] { queue().fill(data, 1, SIZE_MAX); });
  expect_error(errc::invalid, {"negative"}, [&] { queue().memset(data, 1, SIZE_MAX); });
  expect_error(errc::invalid, {"negative"}, [&] { queue().copy(data, data + 1, SIZE_MAX); });
}

/// So large that the C library unmaps it when it is freed.
constexpr std::size_t large = std::size_t{40} << 20;

/// Sends `value` through the end of new memory to `result`, after `start`, and frees nothing.
char* pass_through(sycl::queue& q, alloc kind, char value, char* result, const sycl::event& start,
                   std::size_t bytes = large) {
  char* const memory = sycl::malloc<char>(bytes, q, kind);
  if (memory == nullptr) throw std::bad_alloc();
  char* const last = memory + bytes - 1;
  q.copy(last, result, 1, q.single_task(start, [=] { *last = value; }));
  return memory;
}

TEST(UsmFree, LeavesMemoryToTheWorkOfAnyQueue) {
  for (const auto kind : {alloc::device, alloc::shared, alloc::host}) {
    sycl::queue q(test::rethrow_first);
    char results[3] = {};
    sycl::free(pass_through(q, kind, 1, results, {}), test::queue());
    test::gate closed(test::queue());
    char* const memory = pass_through(q, kind, 2, results + 1, closed.event());
    sycl::free(memory, test::queue());
    EXPECT_EQ(sycl::get_pointer_type(memory, q.get_context()), alloc::unknown);
    char* const for_task = pass_through(q, kind, 3, results + 2, closed.event());
    q.submit([&](sycl::handler& h) { h.host_task([&] { sycl::free(for_task, q); }); }).wait();
    closed.open();
    q.wait_and_throw();
    EXPECT_EQ(std::vector(results, results + 3), (std::vector<char>{1, 2, 3}));
  }
}

TEST(UsmFree, DoesNotWaitBehindTheCallersHostAccessor) {
  sycl::buffer<char> held(1);
  std::vector<char> results(6);
  {
    const sycl::host_accessor holder(held);
    const sycl::event later = test::queue().fill(sycl::accessor(held), char{0});
    for (char& each : results)
      sycl::free(pass_through(test::queue(), alloc::device, 1, &each, later), test::queue());
  }
  test::queue().wait_and_throw();
  EXPECT_EQ(results, std::vector<char>(6, 1));
}

sycl::event pause(sycl::queue& q, int milliseconds) {
  return q.submit([=](sycl::handler& h) {
    h.host_task([=] { std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds)); });
  });
}

TEST(UsmFree, ALoopKeepsLittleMemoryEvenBesideATaskThatNeverEnds) {
  sycl::queue other;
  test::gate closed(other);
  const std::size_t before = mallinfo2().hblkhd;
  std::vector<char> results(100);
  for (char& each : results) {
    sycl::queue& q = test::queue();
    sycl::free(pass_through(q, alloc::device, 1, &each, pause(q, 1)), q);
    sycl::buffer<char> temporary(large);
    q.fill(sycl::accessor(temporary, 1), char{0});
    EXPECT_LT(mallinfo2().hblkhd, before + 25 * large);
  }
  closed.open();
  test::queue().wait_and_throw();
  EXPECT_EQ(results, std::vector<char>(100, 1));
}

TEST(UsmFreeDeathTest, AnAllocationWaitsForMemoryThatIsAboutToComeFree) {
  if (test::on_cuda()) GTEST_SKIP() << "it limits the host's memory";
  const auto exit_with_sum = [] {
    sycl::queue& q = test::queue();
    char results[2] = {};
    char* const first = pass_through(q, alloc::device, 1, results, {}, 30 * large);
    pause(q, 0).wait();
    pause(q, 300);
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlimit limit{pages * static_cast<rlim_t>(getpagesize()) + 20 * large, RLIM_INFINITY};
    setrlimit(RLIMIT_AS, &limit);
    sycl::free(first, q);
    pass_through(q, alloc::device, 2, results + 1, {}, 30 * large);
    q.wait();
    _exit(results[0] + results[1]);
  };
  EXPECT_EXIT(exit_with_sum(), testing::ExitedWithCode(3), "");
}

}  // namespace
