// Kernels that are launched again and again, which a GPU compiles anew and starts early.
#include <atomic>
#include <chrono>
#include <numeric>
#include <random>
#include <thread>

#include "support/device.hpp"

namespace {

namespace repeated {

struct view {
  std::uint32_t* start;
  std::int16_t step;
};

/// Its values are of every width, and its neighbouring loads and stores can be widened.
struct mixer {
  view from;
  std::uint32_t* to;
  std::int8_t small;
  bool is_reversed;
  std::uint32_t turns;
  std::int64_t divisor;

  void operator()(std::size_t index) const {
    std::uint32_t four[4];
    for (std::size_t i = 0; i < 4; ++i) four[i] = from.start[4 * index + i];
    for (std::uint32_t turn = 0; turn < turns; ++turn) {
      for (std::uint32_t& each : four)
        each = static_cast<std::uint32_t>((each + std::int64_t{small} * from.step) / divisor) * 2654435761U +
               turn;
    }
    for (std::size_t i = 0; i < 4; ++i) to[4 * index + i] = four[is_reversed ? 3 - i : i];
  }
};

TEST(RepeatedLaunch, FollowsEveryChangeOfItsArguments) {
  constexpr std::size_t most_items = 512;
  constexpr std::size_t size = 4 * most_items + 4;
  std::mt19937 random(15);
  std::vector<std::uint32_t> expected[2] = {std::vector<std::uint32_t>(size),
                                            std::vector<std::uint32_t>(size)};
  std::ranges::generate(expected[0], std::ref(random));
  const test::device_array first(expected[0]), second(expected[1]);
  std::uint32_t* const arrays[] = {first.data(), second.data()};

  std::size_t choice[10] = {};
  for (int launch = 0; launch < 400; ++launch) {
    if (launch % 8 == 0) choice[random() % std::size(choice)] = random();
    const std::size_t from = choice[0] % 2;
    const std::size_t to = choice[1] % 3 == 0 ? from : 1 - from;
    const std::size_t from_skip = choice[2] % 4;
    const std::size_t to_skip = to == from ? from_skip : choice[3] % 4;
    mixer kernel{{arrays[from] + from_skip, static_cast<std::int16_t>(choice[4])},
                 arrays[to] + to_skip,
                 static_cast<std::int8_t>(choice[5]),
                 choice[6] % 2 == 0,
                 static_cast<std::uint32_t>(1 + choice[7] % 9),
                 static_cast<std::int64_t>(choice[7] % 7) * 2 - 5};
    const std::size_t group_size = std::size_t{32} << choice[8] % 3;
    const std::size_t count = most_items >> choice[9] % 3;
    test::queue().parallel_for(sycl::nd_range<1>(count, group_size),
                               [=](sycl::nd_item<1> at) { kernel(at.get_global_id(0)); });
    kernel.from.start = expected[from].data() + from_skip;
    kernel.to = expected[to].data() + to_skip;
    for (std::size_t i = 0; i < count; ++i) kernel(i);
    if (launch % 4 != 3) continue;
    ASSERT_EQ(first.read(), expected[0]) << "launch " << launch;
    ASSERT_EQ(second.read(), expected[1]) << "launch " << launch;
  }
}

TEST(RepeatedLaunch, ApproximatesAConstantAsItDoesAnyValue) {
  constexpr std::size_t functions = 8;
  for (int whole = 3; whole < 60; whole += 2) {
    const test::device_array<int> in_memory(1, whole);
    const test::device_array<float> results(2 * functions);
    test::queue().single_task([whole, loaded = in_memory.data(), out = results.data()] {
      const auto approximate = [](float x, float* to) {
        namespace native = sycl::native;
        const float all[functions] = {native::exp2(x / 8), native::log2(x), native::sin(x),
                                      native::rsqrt(x),    native::sqrt(x), native::divide(5.F, x),
                                      sycl::exp(x / 8),    sycl::rsqrt(x)};
        std::copy_n(all, functions, to);
      };
      approximate(static_cast<float>(whole), out);
      approximate(static_cast<float>(*loaded), out + functions);
    });
    const std::vector<float> seen = results.read();
    for (std::size_t i = 0; i < functions; ++i) EXPECT_EQ(seen[i], seen[functions + i]) << whole << ", " << i;
  }
}

TEST(RepeatedLaunch, SeesAllThatTheLastOneWrote) {
  const std::size_t size = test::on_cpu() ? 1 << 10 : 1 << 18;
  const int rounds = test::on_cpu() ? 40 : 4000;
  const test::device_array<int> first(size), second(size), wrong(1);
  sycl::queue other(test::queue().get_context(), test::queue().get_device(),
                    sycl::property::queue::in_order{});
  int* from = first.data();
  int* to = second.data();
  std::vector<sycl::event> after;
  for (int round = 0; round < rounds; ++round) {
    sycl::queue& q = round / 5 % 2 == 0 ? test::queue() : other;
    const sycl::event done =
        q.parallel_for(sycl::range(size), after, [=, wrong = wrong.data()](std::size_t i) {
          to[i] = round + 1;
          if (from[i] != round || from[size - 1 - i] != round) *wrong = round + 1;
        });
    after.assign(round % 5 == 4 ? 1 : 0, done);
    std::swap(from, to);
  }
  other.wait();
  EXPECT_EQ(wrong.read().front(), 0);
}

TEST(CopyToPageableMemory, DoesNotHoldUpSubmit) {
  sycl::queue& q = test::queue();
  if (!q.get_device().has(sycl::aspect::usm_host_allocations)) GTEST_SKIP();
  using flag = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>;
  int* const may_end = sycl::malloc_host<int>(1, q);
  for (const std::size_t size : {std::size_t{1}, std::size_t{1} << 20}) {
    for (const bool is_polled : {false, true}) {
      *may_end = 0;
      const test::device_array<int> values(size, 1), returned(size);
      std::vector<int> on_host(size);
      const sycl::event kernel = q.single_task([may_end, out = values.data()] {
        while (flag(*may_end).load() == 0) {
        }
        *out = 2;
      });
      q.copy(values.data(), on_host.data(), size);
      const sycl::event last = q.copy(on_host.data(), returned.data(), size);
      const auto has_ended = [](const sycl::event& each) {
        return each.get_info<sycl::info::event::command_execution_status>() ==
               sycl::info::event_command_status::complete;
      };
      if (is_polled) std::this_thread::sleep_for(std::chrono::milliseconds(2));
      EXPECT_FALSE(has_ended(kernel));
      std::atomic_ref<int>(*may_end).store(1);
      while (is_polled && !has_ended(last)) std::this_thread::yield();
      EXPECT_EQ(returned.read(), on_host);
      EXPECT_EQ(std::accumulate(on_host.begin(), on_host.end(), std::size_t{0}), size + 1);
    }
  }
  sycl::free(may_end, q);
}

}  // namespace repeated
}  // namespace
