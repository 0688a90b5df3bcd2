// Buffers: where their contents go, when commands wait, and what is written back.
#include <algorithm>
#include <atomic>
#include <future>
#include <list>
#include <numeric>
#include <random>
#include <thread>

#include "support/device.hpp"

namespace {

using sycl::errc;
using test::expect_error;

std::vector<int> ascending(std::size_t count, int first = 0) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

template <class Buffer>
std::vector<int> contents(Buffer& memory) {
  const sycl::host_accessor values(memory, sycl::read_only);
  return {values.begin(), values.end()};
}

sycl::event add_to_each(sycl::queue& q, sycl::buffer<int>& memory, int amount) {
  return q.submit([&](sycl::handler& h) {
    const sycl::accessor values(memory, h);
    h.parallel_for(memory.get_range(), [=](sycl::id<1> i) { values[i] += amount; });
  });
}

sycl::queue out_of_order() { return sycl::queue(test::rethrow_first); }

TEST(Buffer, WritesBackToItsHostMemory) {
  std::vector<int> host = ascending(1000);
  {
    sycl::buffer memory(host);
    add_to_each(test::queue(), memory, 5);
  }
  EXPECT_EQ(host, ascending(1000, 5));
}

TEST(Buffer, LeavesHostMemoryThatGetsNoResults) {
  std::vector<int> host = ascending(100);
  const auto change = [](sycl::buffer<int> memory) {
    add_to_each(test::queue(), memory, 1);
    EXPECT_EQ(contents(memory), ascending(100, 1));
  };
  change({std::as_const(host).data(), 100});
  change({host.begin(), host.end()});
  const std::list<int> linked(host.begin(), host.end());
  change({linked.begin(), linked.end()});
  for (const bool by_final_data : {false, true}) {
    sycl::buffer memory(host);
    by_final_data ? memory.set_final_data(nullptr) : memory.set_write_back(false);
    change(std::move(memory));
  }
  EXPECT_EQ(host, ascending(100));
}

TEST(Buffer, SendsItsLastContentsWhereItIsTold) {
  const auto finish_into = [](const auto& destination) {
    const std::vector<int> start = ascending(50);
    sycl::buffer memory(start.begin(), start.end());
    memory.set_final_data(destination);
    add_to_each(test::queue(), memory, 7);
  };
  std::vector<int> plain(50);
  finish_into(plain.data());
  EXPECT_EQ(plain, ascending(50, 7));
  std::vector<int> appended;
  finish_into(std::back_inserter(appended));
  EXPECT_EQ(appended, ascending(50, 7));
  const std::shared_ptr<int[]> shared(new int[50]{});
  finish_into(std::weak_ptr(shared));
  EXPECT_EQ(shared[49], 56);
  finish_into(std::weak_ptr<int[]>{});
}

TEST(Buffer, KeepsSharedMemoryAlive) {
  std::shared_ptr<int[]> kept(new int[4]{1, 2, 3, 4});
  std::weak_ptr<int[]> watcher;
  {
    sycl::buffer<int> first(kept, 4);
    std::shared_ptr<int[]> dropped(new int[4]{5, 6, 7, 8});
    sycl::buffer<int> second(dropped, 4);
    watcher = std::exchange(dropped, nullptr);
    add_to_each(test::queue(), first, 1);
    add_to_each(test::queue(), second, 1);
    EXPECT_EQ(contents(second), ascending(4, 6));
  }
  EXPECT_EQ(kept[3], 5);
  EXPECT_TRUE(watcher.expired());
}

TEST(Buffer, IsWrittenBackAfterItsLastHostAccessor) {
  const std::vector<int> start = ascending(8);
  std::vector<int> result(8);
  {
    sycl::host_accessor<int> values;
    {
      sycl::buffer memory(start.begin(), start.end());
      memory.set_final_data(result.data());
      values = memory.get_host_access();
    }
    values[7] = 70;
  }
  EXPECT_EQ(result, (std::vector{0, 1, 2, 3, 4, 5, 6, 70}));
}

TEST(Buffer, MayHaveItsLastHandleInAHostTask) {
  std::promise<void> go;
  std::promise<int> written;
  struct notifier {
    std::promise<int>* to;
    const notifier& operator*() const { return *this; }
    void operator=(int value) const { to->set_value(value); }
    void operator++() {}
  };
  {
    sycl::buffer<int> memory(1);
    memory.set_final_data(notifier{&written});
    test::queue().submit([&](sycl::handler& h) {
      h.host_task([memory, &go, value = sycl::accessor(memory, h, sycl::write_only_host_task)] {
        go.get_future().wait();
        value[0] = 9;
      });
    });
  }
  go.set_value();
  EXPECT_EQ(written.get_future().get(), 9);
}

TEST(Buffer, CanBeSeenAsAnotherType) {
  std::vector<int> host(6);
  {
    auto bytes = sycl::buffer(host).reinterpret<unsigned char, 2>({6, 4});
    test::queue().fill(sycl::accessor(bytes, sycl::range(6, 1), sycl::write_only), 3);
  }
  EXPECT_EQ(host, std::vector(6, 3));
}

TEST(Buffer, OfNoElementsCanBeUsed) {
  sycl::buffer<int> nothing(0);
  add_to_each(test::queue(), nothing, 1).wait_and_throw();
  EXPECT_TRUE(sycl::host_accessor(nothing).empty());
  EXPECT_TRUE((sycl::host_accessor<int, 0>(nothing).empty()));
}

TEST(BufferOrder, AHostAccessorHoldsCommandsBack) {
  sycl::queue q = out_of_order();
  sycl::buffer<int> memory(4);
  {
    const sycl::host_accessor first(memory);
    const sycl::host_accessor second(memory);
    const sycl::event later = add_to_each(q, memory, 10);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    EXPECT_EQ(later.get_info<sycl::info::event::command_execution_status>(),
              sycl::info::event_command_status::submitted);
    std::iota(first.begin(), first.end(), 0);
    EXPECT_EQ(second[3], 3);
  }
  EXPECT_EQ(contents(memory), ascending(4, 10));
}

TEST(BufferOrder, SubBuffersThatDoNotOverlapDoNotWait) {
  sycl::queue q = out_of_order();
  std::vector<int> host = ascending(128);
  {
    sycl::buffer whole(host);
    sycl::buffer<int> low(whole, 0, 64);
    sycl::buffer<int> high(whole, 64, 64);
    {
      const sycl::host_accessor held(low);
      add_to_each(q, high, 100).wait_and_throw();
      for (int& value : held) value += 100;
    }
    add_to_each(q, whole, 1);
  }
  EXPECT_EQ(host, ascending(128, 101));
}

TEST(BufferOrder, ABufferWithNoHostMemoryDoesNotBlockItsDestructor) {
  sycl::queue q = out_of_order();
  sycl::buffer<int> input(1);
  sycl::buffer<int> output(1);
  {
    const sycl::host_accessor held(input);
    sycl::buffer<int> temporary(1);
    q.copy(sycl::accessor(input, sycl::read_only), sycl::accessor(temporary));
    q.copy(sycl::accessor(temporary), sycl::accessor(output));
    held[0] = 4;
  }
  EXPECT_EQ(contents(output), std::vector{4});
}

TEST(BufferOrder, WaitingBehindOnesOwnHostAccessorIsAnError) {
  sycl::queue q = out_of_order();
  sycl::buffer<int> memory(1);
  {
    const sycl::host_accessor held(memory);
    held[0] = 1;
    add_to_each(q, memory, 1);
    expect_error(errc::accessor, {"Destroy the host_accessor first"}, [&] { q.wait(); });
  }
  EXPECT_EQ(contents(memory), std::vector{2});
}

TEST(BufferOrder, ACommandMayWriteAPartOfManyAndReadTheWhole) {
  constexpr std::size_t part = 32;
  constexpr std::size_t parts = 100;
  sycl::queue q = out_of_order();
  std::vector<int> values(parts * part);
  {
    sycl::buffer whole(values);
    for (std::size_t i = 0; i < parts; ++i) {
      sycl::buffer<int> piece(whole, i * 37 % parts * part, part);
      add_to_each(q, piece, 1);
    }
    sycl::buffer<int> middle(whole, parts / 2 * part, part);
    q.submit([&](sycl::handler& h) {
      const sycl::accessor sum(middle, h, sycl::write_only);
      const sycl::accessor all(whole, h, sycl::read_only);
      h.single_task([=] {
        int total = 0;
        for (const int each : all) total += each;
        sum[0] = total;
      });
    });
    add_to_each(q, whole, 1);
  }
  EXPECT_EQ(values[parts / 2 * part], parts * part + 1);
  EXPECT_EQ(std::ranges::count(values, 2), parts * part - 1);
}

/// Random commands on random parts of three buffers, through every device and the host, against vectors.
void run_random_program(unsigned seed) {
  constexpr std::size_t block = 32;
  constexpr std::size_t blocks = 6;
  std::mt19937 random(seed);
  std::vector<sycl::queue> queues{out_of_order(), test::queue()};
  for (const sycl::device& each : sycl::device::get_devices()) queues.emplace_back(each, test::rethrow_first);
  std::vector<std::vector<unsigned>> expected(3, std::vector<unsigned>(block * blocks, seed));
  std::vector<std::vector<unsigned>> actual = expected;
  {
    sycl::buffer<unsigned> buffers[] = {actual[0], actual[1], actual[2]};
    for (unsigned step = 0; step < 60; ++step) {
      const std::size_t to = random() % 3;
      const std::size_t from = (to + 1 + random() % 2) % 3;
      const std::size_t count = block * (1 + random() % blocks);
      const auto start = [&] { return block * (random() % (blocks - count / block + 1)); };
      const std::size_t to_start = start();
      const std::size_t from_start = start();
      sycl::buffer<unsigned> target(buffers[to], to_start, count);
      sycl::buffer<unsigned> source(buffers[from], from_start, count);
      sycl::queue& q = queues[random() % queues.size()];
      const auto mix = [=](const auto& out, const auto& in, std::size_t i) {
        out[i] = 3 * out[i] + in[i] + step;
      };
      const auto mix_all = [=](const auto& out, const auto& in) {
        for (std::size_t i = 0; i < count; ++i) mix(out, in, i);
      };
      const unsigned how = random() % 4;
      if (how == 0) {
        q.copy(sycl::accessor(source, sycl::read_only),
               sycl::accessor(target, sycl::write_only, sycl::no_init));
        std::copy_n(&expected[from][from_start], count, &expected[to][to_start]);
        continue;
      }
      mix_all(&expected[to][to_start], &expected[from][from_start]);
      if (how == 1) {
        mix_all(sycl::host_accessor(target), sycl::host_accessor(source, sycl::read_only));
        continue;
      }
      q.submit([&](sycl::handler& h) {
        if (how == 2) {
          h.host_task([=, out = sycl::accessor(target, h, sycl::read_write_host_task),
                       in = sycl::accessor(source, h, sycl::read_only_host_task)] { mix_all(out, in); });
        } else {
          const sycl::accessor out(target, h);
          const sycl::accessor in(source, h, sycl::read_only);
          h.parallel_for(count, [=](std::size_t i) { mix(out, in, i); });
        }
      });
    }
  }
  EXPECT_EQ(actual, expected) << "seed " << seed;
}

TEST(BufferOrder, RandomProgramsGiveTheSerialResult) {
  for (unsigned seed = 1; seed <= 20; ++seed) run_random_program(seed);
}

TEST(CpuAndGpu, BuffersMoveBetweenDevices) {
  if (sycl::device::get_devices().size() < 2) GTEST_SKIP() << "needs a GPU";
  for (unsigned seed = 21; seed <= 40; ++seed) run_random_program(seed);
}

TEST(BufferOrder, SeveralThreadsShareABuffer) {
  std::vector<int> host(256);
  {
    sycl::buffer memory(host);
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int t = 0; t < 4; ++t) {
      threads.emplace_back([&] {
        sycl::queue q = out_of_order();
        for (int round = 0; round < 100; ++round) {
          add_to_each(q, memory, 1);
          if (round % 10 != 0) continue;
          for (int& value : sycl::host_accessor(memory)) ++value;
        }
      });
    }
  }
  EXPECT_EQ(host, std::vector(256, 440));
}

TEST(BufferOrder, AWriterWaitsForEveryOneOfManyReaders) {
  sycl::queue q = out_of_order();
  const test::device_array<int> seen(500);
  int value = 1;
  {
    sycl::buffer memory(&value, sycl::range(1));
    for (int i = 0; i < 500; ++i) q.copy(sycl::accessor(memory, sycl::read_only), seen.data() + i);
    add_to_each(q, memory, 1);
  }
  EXPECT_EQ(seen.read(), std::vector(500, 1));
}

TEST(BufferAtExit, AStaticBufferIsWrittenBack) {
  const auto program = [] {
    static struct reporter {
      int value = 1;
      ~reporter() { std::fprintf(stderr, "value %d\n", value); }
    } result;
    static std::optional<sycl::buffer<int>> memory;
    sycl::queue q;
    const sycl::host_accessor never_destroyed(memory.emplace(&result.value, 1));
    add_to_each(q, *memory, 41);
    std::exit(0);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), "value 42");
}

TEST(BufferBadInput, IsLargerThanMemory) {
  expect_error(errc::memory_allocation, {"no room"}, [&] {
    sycl::buffer<int> huge(std::size_t{1} << 55);
    test::queue().fill(sycl::accessor(huge), 0);
  });
}

TEST(BufferBadInput, IsRefusedWithTheCause) {
  sycl::buffer<int, 2> square({8, 8});
  const auto on_device = [](auto& memory) { test::queue().fill(sycl::accessor(memory), 0); };
  expect_error(errc::invalid, {"5 elements from 4", "has 8"},
               [&] { sycl::host_accessor(square, sycl::range(5, 1), sycl::id(4, 0)); });
  expect_error(errc::invalid, {"leaves its buffer"},
               [&] { sycl::accessor(square, sycl::range(2, 1), sycl::id(SIZE_MAX, 0)); });
  expect_error(errc::invalid, {"no_init"}, [&] { sycl::accessor(square, sycl::read_only, sycl::no_init); });
  expect_error(errc::invalid, {"contiguous"}, [&] { sycl::buffer<int, 2>(square, {0, 0}, {2, 4}); });
  expect_error(errc::invalid, {"256 bytes", "Make the sizes agree"},
               [&] { square.reinterpret<int>(sycl::range(63)); });
  sycl::buffer<int, 2> row(square, {1, 0}, {1, 8});
  expect_error(errc::invalid, {"no sub-buffers"}, [&] { sycl::buffer<int, 2>(row, {0, 0}, {1, 8}); });
  expect_error(errc::invalid, {"byte 32", "mem_base_addr_align"}, [&] { on_device(row); });
  expect_error(errc::invalid, {"256 bytes", "only 32"}, [&] {
    sycl::buffer<int> small(8);
    test::queue().copy(sycl::accessor(square), sycl::accessor(small));
  });
  expect_error(errc::memory_allocation, {"negative size"}, [] { sycl::buffer<int>(SIZE_MAX); });
  expect_error(errc::invalid, {"another context"}, [&] {
    sycl::buffer<int> bound(1, sycl::property::buffer::context_bound(sycl::context()));
    on_device(bound);
  });
}

TEST(BufferWithMutex, SharesItsHostMemoryBetweenCommands) {
  std::mutex guard;
  const sycl::property_list shared{sycl::property::buffer::use_mutex(guard)};
  int first = 1;
  int second = 10;
  int last = 0;
  {
    sycl::buffer<int> one(&first, 1, shared);
    sycl::buffer<int> other(&second, 1, shared);
    const auto add = [&] {
      return test::queue().submit([&](sycl::handler& h) {
        h.single_task([to = sycl::accessor(one, h), from = sycl::accessor(other, h, sycl::read_only)] {
          to[0] += from[0];
        });
      });
    };
    std::unique_lock lock(guard);
    sycl::event added = add();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    EXPECT_NE(added.get_info<sycl::info::event::command_execution_status>(),
              sycl::info::event_command_status::complete);
    second = 20;
    lock.unlock();
    added.wait();

    lock.lock();
    EXPECT_EQ(first, 21);
    first = 100;
    second = 3;
    lock.unlock();
    add().wait();

    lock.lock();
    ++first;
    lock.unlock();
    one.set_final_data(&last);
  }
  EXPECT_EQ(last, 104);
}

/// So many parts and readers that the runtime merges runs and joins commands, all pending at once.
TEST(BufferOrder, ManySubBuffersAndTheWholeKeepTheirOrder) {
  constexpr std::size_t part = 32;
  constexpr std::size_t parts = 100;
  for (unsigned seed = 0; seed < 4; ++seed) {
    std::mt19937 random(seed);
    sycl::queue q = out_of_order();
    std::vector<int> expected(parts * part);
    std::vector<int> actual = expected;
    std::vector<std::vector<int>> wanted;
    std::vector<std::vector<int>> seen(600, expected);
    {
      sycl::buffer whole(actual);
      sycl::buffer<int> start(1);
      const sycl::host_accessor holder(start);
      q.submit([&](sycl::handler& h) {
        const sycl::accessor first(start, h);
        const sycl::accessor second(whole, h);
      });
      for (std::size_t step = 0; step < seen.size(); ++step) {
        if (step % 150 >= 110 || random() % 50 == 0) {
          q.copy(sycl::accessor(whole, sycl::read_only), seen[wanted.size()].data());
          wanted.push_back(expected);
          continue;
        }
        const std::size_t first = random() % parts * part;
        const std::size_t count = std::min(part * (1 + random() % 2), expected.size() - first);
        sycl::buffer<int> piece(whole, first, count);
        add_to_each(q, piece, static_cast<int>(step));
        for (std::size_t i = first; i < first + count; ++i) expected[i] += static_cast<int>(step);
      }
    }
    seen.resize(wanted.size());
    EXPECT_TRUE(actual == expected && seen == wanted) << "seed " << seed;
  }
}

TEST(BufferOrder, AQueuesWaitIncludesTheWriteBackOfABufferThatAHostTaskKept) {
  sycl::queue q = out_of_order();
  for (int round = 0; round < 20; ++round) {
    std::vector<int> result(4);
    std::atomic<bool> is_last_handle = false;
    {
      const std::vector<int> start = ascending(4);
      sycl::buffer<int> memory(start.begin(), start.end());
      memory.set_final_data(result.data());
      const sycl::event added = add_to_each(q, memory, round);
      q.submit([&](sycl::handler& h) {
        h.depends_on(added);
        h.host_task([memory, &is_last_handle] {
          while (!is_last_handle) std::this_thread::yield();
        });
      });
    }
    is_last_handle = true;
    q.wait_and_throw();
    EXPECT_EQ(result, ascending(4, round));
  }
}

TEST(BufferOrder, AHostTaskReachesPlaceholdersThroughAPointer) {
  sycl::queue q = out_of_order();
  std::vector<int> host = ascending(4);
  {
    sycl::buffer memory(host);
    add_to_each(q, memory, 10);
    const std::vector halves{sycl::accessor(memory, 2, 0, sycl::read_write_host_task),
                             sycl::accessor(memory, 2, 2, sycl::read_write_host_task)};
    q.submit([&](sycl::handler& h) {
      for (const auto& half : halves) h.require(half);
      h.host_task([halves] { std::swap_ranges(halves[0].begin(), halves[0].end(), &halves[1][0]); });
    });
  }
  EXPECT_EQ(host, (std::vector{12, 13, 10, 11}));
}

}  // namespace
