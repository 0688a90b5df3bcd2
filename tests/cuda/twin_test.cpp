// Which launches take a kernel's disjoint twin. Only an optimised kernel has one.
#include "cuda/stand_in/machine.hpp"
#include "support/device.hpp"

namespace {

bool takes_twin(const int* from, int* to) {
  test::queue().single_task([=, count = 0] {
    for (int i = 0; i < count; ++i) to[i] = from[i] + 1;
  });
  return stand_in::the_machine().launches.back().symbol.ends_with(cohort::target::disjoint_suffix);
}

TEST(Twin, RunsOnlyIfNoPointerCouldLeadToTheOthersAllocation) {
  constexpr std::size_t size = 1024;
  alignas(4096) static int memory[4 * size];
  sycl::queue& q = test::queue();
  stand_in::the_machine().next_allocation = reinterpret_cast<std::byte*>(memory);
  int* const first = sycl::malloc_device<int>(size, q);
  int* const second = sycl::malloc_device<int>(size, q);
  int* const third = sycl::malloc_shared<int>(size, q);
  stand_in::the_machine().next_allocation = nullptr;
  ASSERT_EQ(third, first + 2 * size);
  EXPECT_TRUE(takes_twin(first, third));
  EXPECT_TRUE(takes_twin(second + 1, first));
  EXPECT_FALSE(takes_twin(first, first + size - 1));
  // The start of the second is the end of the first.
  EXPECT_FALSE(takes_twin(second, first));
  EXPECT_FALSE(takes_twin(first + 1, second));
  EXPECT_FALSE(takes_twin(third + size, first));
  EXPECT_FALSE(takes_twin(nullptr, first));
}

TEST(Twin, ForgetsWhatIsFreed) {
  int* const from = sycl::malloc_device<int>(100, test::queue());
  int* const to = sycl::malloc_device<int>(100, test::queue());
  EXPECT_TRUE(takes_twin(from, to));
  test::queue().wait();
  sycl::free(from, test::queue());
  EXPECT_FALSE(takes_twin(from, to));
}

TEST(Twin, LeavesAHugeLaunchToTheCopyWithFewerRegisters) {
  stand_in::the_machine().twin_registers = 40;
  const int* const from = sycl::malloc_device<int>(100, test::queue());
  int* const to = sycl::malloc_device<int>(100, test::queue());
  for (const std::size_t items : {1U << 12, 1U << 30}) {
    test::queue().parallel_for(sycl::nd_range<1>{items, 256}, [=, count = 0](sycl::nd_item<1>) {
      for (int i = 0; i < count; ++i) to[i] = from[i] + 1;
    });
    EXPECT_EQ(stand_in::the_machine().launches.back().symbol.ends_with(cohort::target::disjoint_suffix),
              items == 1U << 12);
  }
}

TEST(Twin, IsLeftUnusedOnRequest) {
  setenv("COHORT_SPECIALISE", "0", 1);
  EXPECT_FALSE(
      takes_twin(sycl::malloc_device<int>(100, test::queue()), sycl::malloc_device<int>(100, test::queue())));
}

}  // namespace
