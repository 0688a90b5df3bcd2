// Several host threads use the runtime at once. scripts/sanitize runs these under ThreadSanitizer.
#include <atomic>
#include <barrier>
#include <stdexcept>
#include <thread>

#include "support/device.hpp"

namespace {

constexpr int threads = 4;
constexpr int rounds = 20;

/// Calls `work(thread, round)`. The threads start each round together.
template <class Work>
void in_every_thread(Work work) {
  std::barrier start(threads);
  std::vector<std::jthread> all;
  all.reserve(threads);
  for (int thread = 0; thread < threads; ++thread) {
    all.emplace_back([&, thread] {
      for (int round = 0; round < rounds; ++round) {
        start.arrive_and_wait();
        work(thread, round);
      }
    });
  }
}

TEST(HostThreads, MakeQueuesAllocateAndReduce) {
  in_every_thread([](int thread, int round) {
    sycl::queue q(test::rethrow_first);
    int* const sum = sycl::malloc_host<int>(1, q);
    int* const scratch = sycl::malloc_device<int>(1, q);
    EXPECT_EQ(sycl::get_pointer_type(scratch, q.get_context()), sycl::usm::alloc::device);
    const sycl::event reduced = q.parallel_for(
        sycl::nd_range<1>{128, 64},
        sycl::reduction(scratch, sycl::plus<>{}, sycl::property::reduction::initialize_to_identity{}),
        [=](sycl::nd_item<1> item, auto& total) {
          total += sycl::reduce_over_group(item.get_group(), thread + round, sycl::plus<>{});
        });
    q.copy(scratch, sum, 1, reduced).wait_and_throw();
    EXPECT_EQ(*sum, 128 * 64 * (thread + round));
    sycl::free(scratch, q);
    sycl::free(sum, q);
  });
}

TEST(HostThreads, WaitForAndTimeTheSameEvents) {
  sycl::queue q(sycl::property::queue::enable_profiling{});
  int* const values = sycl::malloc_host<int>(rounds, q);
  std::vector<sycl::event> events(rounds);
  in_every_thread([&](int thread, int round) {
    const auto own = static_cast<std::size_t>(round);
    if (thread == round % threads) events[own] = q.single_task([=] { values[round] = round; });
    if (round == 0) return;
    sycl::event earlier = events[own - 1];
    EXPECT_LE(earlier.get_profiling_info<sycl::info::event_profiling::command_start>(),
              earlier.get_profiling_info<sycl::info::event_profiling::command_end>());
    earlier.wait();
    EXPECT_EQ(values[round - 1], round - 1);
    q.ext_oneapi_submit_barrier();
  });
  q.wait();
  sycl::free(values, q);
}

TEST(HostThreads, EachErrorReachesTheHandlerOnce) {
  std::atomic<std::size_t> handled = 0;
  sycl::queue q([&](const sycl::exception_list& errors) { handled += errors.size(); });
  in_every_thread([&](int thread, int) {
    q.submit([](sycl::handler& h) { h.host_task([] { throw std::runtime_error("planted"); }); });
    thread % 2 == 0 ? q.wait_and_throw() : q.throw_asynchronous();
  });
  q.wait_and_throw();
  EXPECT_EQ(handled, std::size_t{threads} * rounds);
}

}  // namespace
