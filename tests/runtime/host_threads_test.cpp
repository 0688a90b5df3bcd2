// Several host threads use the runtime at once. scripts/sanitize runs these under ThreadSanitizer.
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <barrier>
#include <csignal>
#include <filesystem>
#include <latch>
#include <stdexcept>
#include <thread>

#include "runtime/gate.hpp"

namespace {

using namespace std::chrono_literals;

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

std::ptrdiff_t threads_in_process() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

/// The threads that a pool starts with, and a few for a busy machine on which tasks seem to stand still.
std::ptrdiff_t few_threads() { return std::thread::hardware_concurrency() + 24; }

TEST(HostThreads, ManyHostTasksShareAFew) {
  sycl::queue q(test::rethrow_first);
  const std::ptrdiff_t before = threads_in_process();
  std::atomic<int> ended = 0;
  int* const amount = sycl::malloc_host<int>(1, q);
  const sycl::event slow = q.single_task([=] {
    const auto now = [] { return test::exp::clock<test::exp::clock_scope::device>(); };
    for (const auto start = now(); now() - start < 20'000'000;) {
    }
    *amount = 1;
  });
  for (int i = 0; i < 300; ++i) {
    q.submit([&](sycl::handler& h) {
      h.depends_on(slow);
      h.host_task([&] {
        ended += *amount;
        std::this_thread::sleep_for(1ms);
      });
    });
  }
  q.wait_and_throw();
  EXPECT_LT(threads_in_process() - before, few_threads());
  EXPECT_EQ(ended, 300);
  sycl::free(amount, q);
}

TEST(HostThreads, TemporaryBuffersNeedNone) {
  const test::device_array<int> sum(1);
  const std::ptrdiff_t before = threads_in_process();
  test::gate closed(test::queue());
  for (int i = 0; i < 300; ++i) {
    const std::vector values{i};
    sycl::buffer<int> temporary(values.begin(), values.end());
    test::queue().submit([&](sycl::handler& h) {
      const sycl::accessor value(temporary, h);
      h.single_task([=, out = sum.data()] { *out += value[0]; });
    });
  }
  EXPECT_LT(threads_in_process() - before, few_threads());
  closed.open();
  EXPECT_EQ(sum.read().front(), 299 * 300 / 2);
}

TEST(HostThreads, HostTasksMayWaitForEachOtherAndForATransfer) {
  sycl::queue q(test::rethrow_first);
  const std::ptrdiff_t tasks = std::thread::hardware_concurrency() + 8;
  std::latch all(tasks + 1);
  for (std::ptrdiff_t i = 0; i < tasks; ++i)
    q.submit([&](sycl::handler& h) { h.host_task([&] { all.arrive_and_wait(); }); });
  const int constant = 7;
  sycl::buffer<int> copied(&constant, 1);
  EXPECT_EQ(sycl::host_accessor{copied}[0], 7);
  all.arrive_and_wait();
  q.wait_and_throw();
}

TEST(HostThreads, AHostTaskThatWaitsForItsOwnQueueIsAnError) {
  sycl::queue q(test::rethrow_first);
  q.submit([&](sycl::handler& h) { h.host_task([&] { q.wait(); }); });
  test::expect_error(sycl::errc::invalid, {"its own queue"}, [&] { q.wait_and_throw(); });
}

TEST(HostThreads, AHostAccessorOutlivesItsMaker) {
  sycl::buffer<int> value(1);
  sycl::host_accessor<int> kept;
  std::thread([&] { (kept = sycl::host_accessor(value))[0] = 0; }).join();
  std::jthread with_same_id([&] { EXPECT_EQ(sycl::host_accessor{value}[0], 1); });
  std::this_thread::sleep_for(50ms);
  kept[0] = 1;
  kept = sycl::host_accessor<int>();
}

TEST(HostThreads, AHostAccessorMayBeHandedToAnotherForLong) {
  sycl::buffer<int> value(1);
  sycl::queue q(test::rethrow_first);
  // The runtime looks for a deadlock twice a second.
  std::jthread by_thread([held = sycl::host_accessor(value)] {
    std::this_thread::sleep_for(600ms);
    held[0] = 1;
  });
  q.submit([&](sycl::handler& h) {
    h.host_task([held = sycl::host_accessor(value)] { std::this_thread::sleep_for(1200ms); });
  });
  q.submit([&](sycl::handler& h) {
     const sycl::accessor added(value, h);
     h.single_task([=] { added[0] += 1; });
   }).wait_and_throw();
  EXPECT_EQ(sycl::host_accessor{value}[0], 2);
}

/// A command behind a host accessor of the test's thread, and a thread that destroys that when it is woken.
class ParkedThread : public testing::Test {
 protected:
  ParkedThread() {
    sem_init(&woken, 0, 0);
    held_[0] = 1;
    behind_accessor_ =
        test::queue().submit([this](sycl::handler& h) { h.fill(sycl::accessor(value_, h), 2); });
    parked_ = std::jthread([this] {
      while (sem_wait(&woken) != 0) {
      }
      held_ = sycl::host_accessor<int>();
    });
  }

  static void wake() { sem_post(&woken); }

  void expect_completion() {
    behind_accessor_.wait_and_throw();
    parked_.join();
    EXPECT_EQ(sycl::host_accessor{value_}[0], 2);
  }

  static inline sem_t woken;
  sycl::buffer<int> value_{1};
  sycl::host_accessor<int> held_{value_};
  sycl::event behind_accessor_;
  std::jthread parked_;
};

TEST_F(ParkedThread, ThatNobodyCanWakeHidesNoDeadlock) {
  // The driver's threads could wake it, and so could the checker's signal handler.
  const bool is_certain = !test::on_cuda() && !test::is_checked();
  if (is_certain)
    test::expect_error(sycl::errc::accessor, {"host_accessor"}, [&] { behind_accessor_.wait(); });
  wake();
  expect_completion();
  if (!is_certain) GTEST_SKIP() << "here the wait would go on";
}

// In these two, the runtime looks three times before the thread is woken.

TEST_F(ParkedThread, MayBeWokenByAThreadThatSleeps) {
  const std::jthread waker([] {
    std::this_thread::sleep_for(1700ms);
    wake();
  });
  expect_completion();
}

TEST_F(ParkedThread, MayBeWokenByASignalHandler) {
  const auto earlier = std::signal(SIGALRM, [](int) { wake(); });
  alarm(2);
  expect_completion();
  std::signal(SIGALRM, earlier);
}

}  // namespace
