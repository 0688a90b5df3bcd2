// The order of commands: queues, events, barriers, host tasks and host threads.
#include <algorithm>
#include <barrier>
#include <numeric>
#include <random>
#include <thread>

#include "runtime/gate.hpp"

namespace {

using cell = std::uint32_t;
using sycl::info::event_command_status;
using test::status_of;

/// Sensitive to order, and slow enough that a command that starts early overtakes another.
cell mix(cell value, cell other) {
  for (int round = 0; round < 500; ++round) value = (value ^ (value >> 15)) * 2654435761U + other;
  return value;
}

sycl::event mix_on_device(sycl::queue& q, cell* to, const cell* from, const std::vector<sycl::event>& after) {
  return q.single_task(after, [=] { *to = mix(*to, *from); });
}

sycl::event mix_on_host(sycl::queue& q, cell* to, const cell* from, const std::vector<sycl::event>& after) {
  return q.submit([&](sycl::handler& h) {
    h.depends_on(after);
    h.host_task([=] { *to = mix(*to, *from); });
  });
}

/// Numbers that kernels and host tasks can both touch.
std::vector<cell, sycl::usm_allocator<cell, sycl::usm::alloc::host>> host_cells(std::size_t count) {
  std::vector<cell, sycl::usm_allocator<cell, sycl::usm::alloc::host>> cells(count, test::queue());
  std::iota(cells.begin(), cells.end(), 1);
  return cells;
}

sycl::queue in_order_on(const sycl::device& device) {
  return sycl::queue(device, sycl::property::queue::in_order{});
}

/// Each command depends only on those that it conflicts with, and the result must be the serial one.
void check_random_graph(std::vector<sycl::queue> queues, unsigned seed) {
  constexpr std::size_t count = 12;
  auto cells = host_cells(count);
  std::vector<cell> expected(cells.begin(), cells.end());
  std::vector<sycl::event> writer(count);
  std::vector<std::vector<sycl::event>> readers(count);
  std::mt19937 random(seed);
  for (int step = 0; step < 600; ++step) {
    const std::size_t to = random() % count;
    const std::size_t from = (to + 1 + random() % (count - 1)) % count;
    std::vector<sycl::event> after = std::exchange(readers[to], {});
    after.insert(after.end(), {writer[to], writer[from]});
    sycl::queue& q = queues[random() % queues.size()];
    const auto kind = random() % 16;
    if (kind == 0) {
      writer[to] = q.copy(&cells[from], &cells[to], 1, after);
    } else if (kind == 1) {
      q.ext_oneapi_submit_barrier(after);
      writer[to] = mix_on_device(q, &cells[to], &cells[from], {});
    } else if (kind == 2) {
      const sycl::event empty = q.submit([&](sycl::handler& h) { h.depends_on(after); });
      writer[to] = mix_on_device(q, &cells[to], &cells[from], {empty});
    } else {
      writer[to] = (kind < 6 ? mix_on_host : mix_on_device)(q, &cells[to], &cells[from], after);
    }
    expected[to] = kind == 0 ? expected[from] : mix(expected[to], expected[from]);
    readers[from].push_back(writer[to]);
  }
  sycl::event::wait_and_throw(writer);
  EXPECT_EQ(std::vector(cells.begin(), cells.end()), expected) << "seed " << seed;
}

TEST(Dependencies, RandomGraphOnOneQueue) {
  for (unsigned seed = 0; seed < 4; ++seed) check_random_graph({sycl::queue()}, seed);
}

TEST(Dependencies, RandomGraphAcrossQueues) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    check_random_graph({sycl::queue(), sycl::queue(), in_order_on({}), in_order_on({})}, seed);
  }
}

TEST(CpuAndGpu, RandomGraphAcrossBoth) {
  if (sycl::platform::get_platforms().size() < 2) GTEST_SKIP() << "needs the CPU and a GPU";
  const sycl::device cpu(sycl::cpu_selector_v);
  for (unsigned seed = 0; seed < 4; ++seed) {
    check_random_graph({sycl::queue(), sycl::queue(cpu), in_order_on({}), in_order_on(cpu)}, seed);
  }
}

TEST(Dependencies, InOrderQueueNeedsNoEvents) {
  auto cells = host_cells(2);
  cell expected[] = {1, 2};
  for (int step = 0; step < 300; ++step) {
    const int to = step % 2;
    (step % 7 < 2 ? mix_on_host : mix_on_device)(test::queue(), &cells[to], &cells[1 - to], {});
    expected[to] = mix(expected[to], expected[1 - to]);
  }
  test::queue().wait_and_throw();
  EXPECT_TRUE(std::ranges::equal(cells, expected));
}

TEST(Dependencies, BarrierSeparatesAllEarlierCommandsFromAllLaterOnes) {
  constexpr std::size_t width = 8;
  sycl::queue q;
  auto cells = host_cells(2 * width);
  std::vector<cell> expected(cells.begin(), cells.end());
  for (std::size_t round = 0; round < 40; ++round) {
    for (std::size_t i = 0; i < width; ++i) {
      const std::size_t to = round % 2 * width + i;
      const std::size_t from = (round + 1) % 2 * width + (i + round) % width;
      (i == round % 16 ? mix_on_host : mix_on_device)(q, &cells[to], &cells[from], {});
      expected[to] = mix(expected[to], expected[from]);
    }
    q.ext_oneapi_submit_barrier();
  }
  q.wait_and_throw();
  EXPECT_EQ(std::vector(cells.begin(), cells.end()), expected);
}

TEST(Dependencies, OutOfOrderQueuePassesABlockedCommand) {
  sycl::queue q;
  auto cells = host_cells(3);
  test::gate gate(q);
  sycl::event held = mix_on_device(q, &cells[0], &cells[2], {gate.event()});
  mix_on_device(q, &cells[1], &cells[2], {}).wait();
  mix_on_host(q, &cells[1], &cells[2], {}).wait();
  EXPECT_EQ(cells[1], mix(mix(2, 3), 3));
  EXPECT_EQ(cells[0], 1U);
  gate.open();
  held.wait();
  EXPECT_EQ(cells[0], mix(1, 3));
}

TEST(Dependencies, LongChainBehindOneHostTask) {
  sycl::queue q = in_order_on({});
  test::gate gate(q);
  sycl::event last;
  for (int step = 0; step < 40000; ++step) last = q.submit([](sycl::handler&) {});
  EXPECT_EQ(status_of(last), event_command_status::submitted);
  gate.open();
  q.wait();
  EXPECT_EQ(status_of(last), event_command_status::complete);
}

TEST(Dependencies, WorkOutlivesItsQueue) {
  auto cells = host_cells(2);
  sycl::event last;
  {
    sycl::queue q;
    test::gate gate(q);
    last = mix_on_device(q, &cells[0], &cells[1], {gate.event()});
    gate.open();
  }
  last.wait();
  EXPECT_EQ(cells[0], mix(1, 2));
}

TEST(Dependencies, HostThreadsPutBarriersAndWaitsAmongEachOthersCommands) {
  constexpr std::size_t threads = 4;
  constexpr cell steps = 1500;
  sycl::queue q;
  auto cells = host_cells(threads);
  {
    std::vector<std::jthread> submitters;
    submitters.reserve(threads);
    for (cell& own : cells) {
      submitters.emplace_back([&q, count = &own] {
        *count = 0;
        for (cell step = 0; step < steps; ++step) {
          q.single_task([=] { ++*count; });
          step % 8 == 0 ? q.wait() : static_cast<void>(q.ext_oneapi_submit_barrier());
        }
      });
    }
  }
  q.wait_and_throw();
  EXPECT_EQ(std::vector(cells.begin(), cells.end()), std::vector(threads, steps));
}

// A kernel with nothing to wait for takes a shorter way to a GPU than a host task does.
TEST(Dependencies, AHostTaskOverlapsNoKernelOfAnotherThread) {
  constexpr int rounds = 1000;
  auto cells = host_cells(2);
  cell expected = cells[0];
  std::barrier turn(2);
  const auto submit_each_round = [&](auto submit) {
    for (int round = 0; round < rounds; ++round) {
      turn.arrive_and_wait();
      submit(test::queue(), cells.data(), &cells[1], {}).wait();
    }
  };
  {
    const std::jthread kernels(submit_each_round, mix_on_device);
    submit_each_round(mix_on_host);
  }
  for (int step = 0; step < 2 * rounds; ++step) expected = mix(expected, cells[1]);
  EXPECT_EQ(cells[0], expected);
}

TEST(Dependencies, HostThreadsShareQueues) {
  constexpr std::size_t threads = 4;
  constexpr int steps = 200;
  sycl::queue unordered;
  auto cells = host_cells(threads + 2);
  cell* const common = &cells[threads];
  const cell* const operand = &cells[threads + 1];
  std::vector<cell> expected(cells.begin(), cells.end());
  {
    std::vector<std::jthread> submitters;
    for (std::size_t own = 0; own < threads; ++own) {
      submitters.emplace_back([&, own] {
        sycl::event last;
        for (int step = 0; step < steps; ++step) {
          last = mix_on_device(unordered, &cells[own], operand, {last});
          (step % 16 == 0 ? mix_on_host : mix_on_device)(test::queue(), common, operand, {});
          if (step % 50 == 0) unordered.wait();
        }
      });
      for (int step = 0; step < steps; ++step) {
        for (const std::size_t to : {own, threads}) expected[to] = mix(expected[to], *operand);
      }
    }
  }
  unordered.wait_and_throw();
  test::queue().wait_and_throw();
  EXPECT_EQ(std::vector(cells.begin(), cells.end()), expected);
}

}  // namespace
