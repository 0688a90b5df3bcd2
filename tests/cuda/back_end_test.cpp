// What the CUDA back end asks of the driver, seen by a stand-in for it.
#include <cuda.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "cuda/fresh_process.hpp"
#include "cuda/stand_in/machine.hpp"
#include "cuda/virtual_clock.hpp"
#include "support/device.hpp"

void launch_recursive(sycl::queue q);

namespace {

using cohort::target::launch_info;
using sycl::errc;
using test::expect_error;

stand_in::machine& machine = stand_in::the_machine();
constexpr std::size_t gib = std::size_t{1} << 30;

struct idle_kernel {
  void operator()(auto&&...) const {}
};

sycl::event launch_on(sycl::queue& q) { return q.single_task(idle_kernel{}); }

TEST(Memory, OfTheHostOpensNoOtherGpu) {
  machine.gpus.resize(4);
  const sycl::queue q(sycl::device::get_devices().at(3));
  void* const memory = sycl::malloc_host(64, q);
  EXPECT_EQ(sycl::get_pointer_type(memory, q.get_context()), sycl::usm::alloc::host);
  sycl::free(memory, q);
  for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(machine.gpus[i].is_open, i == 3);
}

TEST(Memory, ThatIsSharedFollowsWhatIsFree) {
  const auto fits = [](std::size_t bytes) {
    void* const memory = sycl::malloc_shared(bytes, test::queue());
    sycl::free(memory, test::queue());
    return memory != nullptr;
  };
  std::size_t& of_others = machine.gpus[0].bytes_of_other_processes;
  of_others = 78 * gib;
  ASSERT_NE(sycl::malloc_shared(gib, test::queue()), nullptr);
  EXPECT_TRUE(fits(gib));
  EXPECT_FALSE(fits(gib + 1));
  of_others = 75 * gib;
  EXPECT_TRUE(fits(4 * gib));
  EXPECT_FALSE(fits(4 * gib + 1));
  of_others = 79 * gib;
  EXPECT_FALSE(fits(2 * gib));
}

TEST(Memory, OfABufferIsCopiedUnlessAnIntegratedGpuCanReadIt) {
  machine.gpus.resize(2);
  machine.gpus[0].is_integrated = machine.gpus[1].is_integrated = machine.gpus[1].reads_pageable_memory =
      true;
  for (std::size_t i = 0; i < 2; ++i) {
    sycl::queue q(sycl::device::get_devices().at(i), test::rethrow_first);
    std::vector<int> values(100, 1);
    {
      sycl::buffer all(values);
      q.submit([&](sycl::handler& h) { h.fill(sycl::accessor(all, h, sycl::range{50}), 7); });
      q.wait_and_throw();
      EXPECT_EQ(machine.gpus[i].device_bytes, i == 0 ? 100 * sizeof(int) : 0);
    }
    EXPECT_EQ(std::accumulate(values.begin(), values.end(), 0), 50 * 7 + 50);
  }
}

TEST(Memory, OfASmallBufferComesBackBehindItsKernel) {
  sycl::queue q(test::rethrow_first);
  for (const std::size_t size : {1, 16384, 16385}) {
    sycl::buffer<int> values{sycl::range{size}};
    for (int round = 1; round <= 3; ++round) {
      q.submit([&](sycl::handler& h) { h.fill(sycl::accessor(values, h), round); });
      // A later command of the stream, which the copy must not have to wait for.
      if (round == 3) q.ext_oneapi_submit_barrier();
      const sycl::host_accessor seen(values, sycl::read_only);
      EXPECT_EQ(std::ranges::count(seen, round), size);
    }
  }
}

TEST(Memory, OfASharedResultStaysOnTheHostUntilAKernelHasAnotherUseForIt) {
  const auto reduce_into = [](int* sum) {
    test::queue().parallel_for(8, sycl::reduction(sum, sycl::plus<>()), idle_kernel{}).wait();
  };
  int* const large = sycl::malloc_shared<int>(1 << 20, test::queue());
  reduce_into(large + 4096);
  EXPECT_EQ(machine.pages_kept_on_host, 0);

  int* sum = sycl::malloc_shared<int>(1, test::queue());
  reduce_into(sum);
  reduce_into(sum);
  EXPECT_EQ(machine.pages_kept_on_host, 1);
  sycl::free(sum, test::queue());
  EXPECT_EQ(machine.pages_kept_on_host, 0);

  sum = sycl::malloc_shared<int>(1, test::queue());
  reduce_into(sum);
  test::queue().single_task([=] { ++*sum; }).wait();
  EXPECT_EQ(machine.pages_kept_on_host, 0);
  reduce_into(sum);
  EXPECT_EQ(machine.pages_kept_on_host, 0);
}

TEST(Streams, ThatWereSeenIdleAreNotAskedAgain) {
  sycl::queue q(test::rethrow_first);
  sycl::buffer<int> values{sycl::range{4}};
  machine.calls.clear();
  for (int round = 0; round < 10; ++round) {
    q.submit([&](sycl::handler& h) { h.fill(sycl::accessor(values, h), round); });
    q.wait();
    q.wait();
  }
  EXPECT_EQ(machine.calls["cuStreamSynchronize"], 10);
  EXPECT_EQ(machine.calls["cuEventRecord"] + machine.calls["cuStreamWaitEvent"], 0);

  // The program may have given a stream that it shares work of its own.
  sycl::get_native<sycl::backend::ext_oneapi_cuda>(q);
  q.wait();
  q.wait();
  EXPECT_EQ(machine.calls["cuStreamSynchronize"], 12);
}

template <std::size_t Size>
void check_fill(unsigned char* memory, std::array<unsigned char, Size> pattern) {
  for (std::size_t shift = 0; shift < 4; ++shift) {
    std::vector<unsigned char> expected(256, 0xee);
    std::ranges::copy(expected, memory);
    for (std::size_t i = 0; i < 13 * Size; ++i) expected[shift + i] = pattern[i % Size];
    test::queue().fill(memory + shift, pattern, 13);
    test::queue().prefetch(memory + shift, 100);
    test::queue().wait_and_throw();
    EXPECT_EQ(std::vector(memory, memory + 256), expected);
  }
}

TEST(Memory, OfEveryKindCanBeFilledAndPrefetched) {
  machine.gpus[0].reads_pageable_memory = true;
  machine.gpus[0].pages_on_demand = false;
  alignas(4) unsigned char pageable[256];
  std::vector<unsigned char*> places{pageable};
  for (const auto kind : {sycl::usm::alloc::host, sycl::usm::alloc::shared, sycl::usm::alloc::device})
    places.push_back(sycl::malloc<unsigned char>(256, test::queue(), kind));
  for (unsigned char* const memory : places) {
    check_fill<1>(memory, {1});
    check_fill<2>(memory, {1, 2});
    check_fill<3>(memory, {5, 5, 5});
    check_fill<4>(memory, {1, 2, 3, 4});
    check_fill<6>(memory, {1, 2, 1, 2, 1, 2});
    check_fill<8>(memory, {1, 2, 3, 4, 1, 2, 3, 4});
    check_fill<8>(memory, {0, 0, 0, 0, 0, 0, 0, 1});
  }
}

TEST(Queues, TakeStreamsOnlyAsTheyUseThem) {
  const sycl::queue first;
  const std::size_t stocked_events = machine.live_events;
  {
    std::vector<sycl::queue> queues(1000);
    EXPECT_LE(machine.live_streams, 8U);
    for (sycl::queue& q : queues) launch_on(q);
    EXPECT_LE(machine.live_streams, 1008U);
    EXPECT_LE(machine.calls["cuMemHostAlloc"], 20U);
  }
  EXPECT_LE(machine.live_streams, 16U);
  const std::size_t made = machine.calls["cuStreamCreate"];
  for (int i = 0; i < 100; ++i) sycl::queue().single_task(idle_kernel{}).wait();
  EXPECT_EQ(machine.calls["cuStreamCreate"], made);
  EXPECT_EQ(machine.live_events, stocked_events);
}

TEST(Fork, LeavesTheGpuToTheParent) {
  std::optional<sycl::queue> q(std::in_place, test::rethrow_first);
  int* const memory = sycl::malloc_device<int>(1, *q);
  sycl::event last = launch_on(*q);
  EXPECT_EQ(test::status_of_child([] { return 0; }), 0);
  EXPECT_EQ(test::status_of_child([&] {
              const auto expect_refusal = [](const auto& use) {
                expect_error(errc::runtime, {"forked", "cpu_selector_v"}, use);
              };
              expect_refusal([&] { launch_on(*q); });
              expect_refusal([&] { q->memset(memory, 0, 4).wait_and_throw(); });
              expect_refusal([&] { sycl::malloc_host(4, *q); });
              expect_refusal([] { return sycl::queue(); });
              sycl::free(memory, *q);
              last = {};
              q.reset();
              return HasFailure() ? 1 : 0;
            }),
            0);
  launch_on(*q).wait_and_throw();
  EXPECT_EQ(machine.launches.size(), 2U);
}

/// The grids so far must tile a launch of `groups`, fastest axis first.
void expect_tiling(std::array<std::size_t, 3> groups) {
  test::queue().wait_and_throw();
  std::array<std::size_t, 3> next{};
  for (const stand_in::launch& each : std::exchange(machine.launches, {})) {
    launch_info info{};
    std::memcpy(&info, each.first_parameter.data(), sizeof info);
    EXPECT_EQ(info.part.first_linear_group, (next[2] * groups[1] + next[1]) * groups[0] + next[0]);
    EXPECT_EQ(info.part.first_id, next[0] * each.block[0]);
    EXPECT_EQ(info.part.all_groups, groups[0] * groups[1] * groups[2]);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      ASSERT_EQ(info.part.first_index[axis], next[axis] * each.block[axis]);
      if (info.extent[0] == 0) EXPECT_EQ(info.part.first_group[axis], next[axis]);
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      next[axis] += each.grid[axis];
      if (axis == 2 || next[axis] != groups[axis]) break;
      next[axis] = 0;
    }
  }
  EXPECT_EQ(next, (std::array<std::size_t, 3>{0, 0, groups[2]}));
}

TEST(Launch, ThatNoGridHoldsRunsInParts) {
  machine.first_parameter_bytes = sizeof(launch_info);
  for (const sycl::range<3> groups :
       {sycl::range{65535, 65535, 9}, {70000, 1, 1}, {140000, 65536, 1 << 24}}) {
    test::queue().parallel_for(sycl::nd_range{groups * 2, sycl::range{2, 2, 2}}, idle_kernel{});
    expect_tiling({groups[2], groups[1], groups[0]});
  }
  test::queue().parallel_for(sycl::range<2>{70000, (std::size_t{1} << 42) + 1}, idle_kernel{});
  expect_tiling({(std::size_t{1} << 34) + 1, 70000, 1});
}

TEST(Launch, WithMoreCapturesThanTheDriverTakesIsRefused) {
  const std::size_t most = test::queue().get_device().get_info<sycl::info::device::max_parameter_size>();
  struct large_kernel : idle_kernel {
    char bytes[4096 - sizeof(launch_info)];
  };
  EXPECT_EQ(most, sizeof(large_kernel));
  test::queue().single_task(large_kernel{});
#if CUDA_VERSION >= 12010
  struct larger_kernel : large_kernel {
    char more;
  };
  expect_error(errc::kernel_argument, {std::to_string(most + 1), "CUDA 12.0", "USM"},
               [] { test::queue().single_task(larger_kernel{}); });
#endif
}

TEST(Stack, StaysSmallForKernelsThatDoNotRecurse) {
  launch_on(test::queue());
  EXPECT_EQ(machine.gpus[0].stack_bytes, 1024U);
}

TEST(Stack, GrowsWithinAShareOfMemory) {
  machine.gpus.resize(3);
  machine.gpus[1].total_bytes = 16 * gib;
  machine.gpus[2].stack_bytes = 100 << 10;  // The program's own choice.
  for (const sycl::device& each : sycl::device::get_devices(sycl::info::device_type::gpu))
    launch_recursive(sycl::queue(each));
  EXPECT_EQ(machine.gpus[0].stack_bytes, 16U << 10);
  EXPECT_EQ(machine.gpus[1].stack_bytes, 3840U);
  EXPECT_EQ(machine.gpus[2].stack_bytes, 100U << 10);

  EXPECT_EQ(sycl::malloc_device(81 * gib, test::queue()), nullptr);
  EXPECT_EQ(machine.gpus[0].stack_bytes, 16U << 10);
  EXPECT_NE(sycl::malloc_device(78 * gib, test::queue()), nullptr);
  EXPECT_GT(machine.gpus[0].stack_bytes, 7U << 10);
}

TEST(Stack, IsAsAskedAndIsNamedInAFault) {
  setenv("COHORT_GPU_STACK", "65536", 1);
  machine.gpus.resize(2);
  machine.gpus[1].total_bytes = 8 * gib;
  expect_error(errc::memory_allocation, {"COHORT_GPU_STACK=65536", "less"},
               [] { launch_recursive(sycl::queue(sycl::device::get_devices().at(1))); });
  launch_recursive(test::queue());
  EXPECT_EQ(machine.gpus[0].stack_bytes, 65536U);
  machine.failures["cuStreamSynchronize"] = CUDA_ERROR_ILLEGAL_ADDRESS;
  expect_error(errc::kernel, {"stack of 65536 bytes", "COHORT_GPU_STACK"},
               [] { test::queue().wait_and_throw(); });
}

constexpr std::uint64_t hour = 3'600'000'000'000;
constexpr std::uint64_t microsecond = 1000;

struct times {
  std::uint64_t submit, start, end;
};

times times_of(const sycl::event& command) {
  namespace profiling = sycl::info::event_profiling;
  return {command.get_profiling_info<profiling::command_submit>(),
          command.get_profiling_info<profiling::command_start>(),
          command.get_profiling_info<profiling::command_end>()};
}

sycl::queue profiling_queue() {
  if (machine.virtual_time == 0) machine.virtual_time = hour;
  return sycl::queue({sycl::property::queue::in_order{}, sycl::property::queue::enable_profiling{}});
}

std::int64_t distance(std::uint64_t a, std::uint64_t b) { return std::abs(static_cast<std::int64_t>(a - b)); }

/// Six kernels in a chain over two queues, asked about in any order.
void expect_true_chain(sycl::queue& first, sycl::queue& second, std::uint64_t delay, unsigned seed) {
  machine.kernel_nanoseconds = 17 * microsecond;
  machine.launches.clear();
  std::vector<sycl::event> events(1);
  for (int i = 0; i < 6; ++i)
    events.push_back((i % 2 == 0 ? first : second).single_task(events.back(), idle_kernel{}));
  machine.virtual_time += delay;
  std::array<std::size_t, 6> order{0, 1, 2, 3, 4, 5};
  std::ranges::shuffle(order, std::mt19937(seed));
  std::array<times, 6> seen{};
  for (const std::size_t i : order) seen[i] = times_of(events[i + 1]);
  for (std::size_t i = 0; i < 6; ++i) {
    EXPECT_LE(seen[i].submit, seen[i].start);
    EXPECT_LT(distance(seen[i].end - seen[i].start, machine.kernel_nanoseconds), microsecond);
    EXPECT_LT(distance(seen[i].start - seen[0].start, machine.launches[i].start - machine.launches[0].start),
              microsecond);
    if (i != 0) EXPECT_LE(seen[i - 1].end, seen[i].start);
  }
}

TEST(Profiling, IsTrueOnOldQueues) {
  sycl::queue first = profiling_queue();
  machine.virtual_time += hour;
  sycl::queue second = profiling_queue();
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    if (seed < 8) machine.virtual_time += hour;
    if (seed >= 4 && seed < 8) {
      machine.kernel_nanoseconds = hour;  // The chain starts long after its submission.
      launch_on(first);
    }
    if (seed >= 8) machine.clock_lead += hour;  // The host has been suspended.
    expect_true_chain(first, second, seed % 2 * 2 * hour, seed);
  }
}

TEST(Profiling, KeepsItsOrderWhereTheGpusClockHasFallenBehind) {
  machine.clock_rate = 1 - 1e-3;
  machine.kernel_nanoseconds = 17 * microsecond;
  sycl::queue q = profiling_queue();
  for (int round = 0; round < 20; ++round) {
    machine.virtual_time += 20'000 * microsecond;
    const std::array events{launch_on(q), launch_on(q)};
    const bool is_asked_backwards = round % 2 != 0;
    if (is_asked_backwards) times_of(events[1]);
    const times first = times_of(events[0]);
    const times second = times_of(events[1]);
    EXPECT_TRUE(std::ranges::is_sorted(std::array{first.submit, first.start, first.end, second.start}))
        << round;
    EXPECT_LT(distance(second.end - second.start, machine.kernel_nanoseconds), microsecond);
    if (!is_asked_backwards)
      EXPECT_LT(distance(first.end - first.start, machine.kernel_nanoseconds), microsecond);
  }
}

TEST(Profiling, FollowsTheHostsClockAndKeepsItsOrder) {
  for (const double rate : {1 + 3e-5, 1 - 3e-5}) {
    const auto run = [&] {
      machine.clock_rate = rate;
      sycl::queue q = profiling_queue();
      std::mt19937 random(1);
      std::uint64_t last_end = 0;
      for (int round = 0; round < 3000; ++round) {
        machine.virtual_time += round % 1000 == 999 ? hour : random() % 2 * 150'000 * microsecond;
        std::vector<sycl::event> events;
        for (int i = 0; i < 3; ++i) {
          machine.kernel_nanoseconds = random() % (20'000 * microsecond);
          events.push_back(launch_on(q));
          machine.virtual_time += machine.kernel_nanoseconds / 2;
        }
        const times first = times_of(events.front());
        EXPECT_LT(first.start - first.submit, 15 * microsecond);
        for (const sycl::event& each : events) {
          const times seen = times_of(each);
          EXPECT_LE(std::exchange(last_end, seen.end), seen.start) << round;
        }
        EXPECT_LT(distance(last_end, machine.virtual_time), 15 * microsecond);
        if (HasFailure()) break;
      }
      EXPECT_LT(machine.live_events, 1100U);
      return HasFailure() ? 1 : 0;
    };
    EXPECT_EQ(test::status_of_child(run), 0) << rate;
  }
}

TEST(Streams, AreEmptyOnlyOnceTheGpuHasFinished) {
  sycl::queue q = profiling_queue();
  machine.kernel_nanoseconds = hour;
  sycl::ext::oneapi::experimental::single_task(q, idle_kernel{});
  EXPECT_FALSE(q.khr_empty());
  machine.virtual_time += 2 * hour;
  EXPECT_TRUE(q.khr_empty());
  machine.calls.clear();
  q.wait();
  EXPECT_EQ(machine.calls["cuStreamSynchronize"], 0);
}

TEST(Streams, TakeANativeCommandWithNoWaitOnTheHost) {
  sycl::queue first = profiling_queue();
  sycl::queue second = profiling_queue();
  machine.kernel_nanoseconds = hour;
  const sycl::event earlier = launch_on(first);
  const std::uint64_t submitted = machine.virtual_time;
  std::uint64_t called = 0;
  const sycl::event native = second.submit([&](sycl::handler& h) {
    h.depends_on(earlier);
    h.ext_codeplay_enqueue_native_command([&](const sycl::interop_handle& handle) {
      called = machine.virtual_time;
      CUmodule module = nullptr;
      CUfunction function = nullptr;
      cuModuleLoadData(&module, "");
      cuModuleGetFunction(&function, module, "mine");
      void* arguments[] = {nullptr};
      EXPECT_EQ(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0,
                               handle.get_native_queue<sycl::backend::ext_oneapi_cuda>(), arguments, nullptr),
                CUDA_SUCCESS);
    });
  });
  EXPECT_LT(distance(called, submitted), 1000 * microsecond);
  const times seen = times_of(native);
  EXPECT_LE(times_of(earlier).end, seen.start);
  EXPECT_LT(distance(seen.end - seen.start, hour), 1000 * microsecond);
}

TEST(Peers, AreEnabledOneWayAndOnce) {
  using sycl::ext::oneapi::peer_access;
  machine.gpus.resize(3);
  machine.gpus[2].has_peers = false;
  const std::vector gpus = sycl::device::get_devices();
  EXPECT_TRUE(gpus[0].ext_oneapi_can_access_peer(gpus[0], peer_access::atomics_supported));
  EXPECT_TRUE(gpus[0].ext_oneapi_can_access_peer(gpus[1]));
  EXPECT_FALSE(gpus[0].ext_oneapi_can_access_peer(gpus[1], peer_access::atomics_supported));
  for (const sycl::device& stranger : {gpus[2], gpus.back()}) {
    EXPECT_FALSE(gpus[0].ext_oneapi_can_access_peer(stranger) ||
                 stranger.ext_oneapi_can_access_peer(gpus[0]));
    expect_error(errc::feature_not_supported, {"cuda:0", "copy"},
                 [&] { gpus[0].ext_oneapi_enable_peer_access(stranger); });
  }
  gpus[0].ext_oneapi_enable_peer_access(gpus[1]);
  EXPECT_EQ(machine.gpus[0].enabled_peers, std::set{1});
  expect_error(errc::invalid, {"already"}, [&] { gpus[0].ext_oneapi_enable_peer_access(gpus[1]); });
  expect_error(errc::invalid, {"no access"}, [&] { gpus[1].ext_oneapi_disable_peer_access(gpus[0]); });
  gpus[0].ext_oneapi_disable_peer_access(gpus[1]);
  EXPECT_TRUE(machine.gpus[0].enabled_peers.empty());
}

TEST(Peers, KeepMemoryUntilTheirKernelsHaveEnded) {
  machine.gpus.resize(2);
  machine.virtual_time = hour;
  machine.kernel_nanoseconds = hour;
  const std::vector gpus = sycl::device::get_devices();
  sycl::queue user(gpus[0]);
  const sycl::queue owner(gpus[1]);
  void* const memory = sycl::malloc_device(64, owner);
  gpus[0].ext_oneapi_enable_peer_access(gpus[1]);
  launch_on(user);
  sycl::free(memory, owner);
  EXPECT_TRUE(machine.gpus[1].device_bytes != 0 || user.khr_empty());
}

TEST(Facts, OfTheHardwareComeFromTheDriver) {
  namespace intel = sycl::ext::intel::info::device;
  namespace syclex = sycl::ext::oneapi::experimental;
  machine.gpus.resize(2);
  machine.gpus[1].architecture = 130;
  machine.gpus[0].bytes_of_other_processes = 30 * gib;
  const std::vector gpus = sycl::device::get_devices();
  EXPECT_EQ(gpus[0].get_info<syclex::info::device::architecture>(), syclex::architecture::nvidia_gpu_sm_90);
  EXPECT_EQ(gpus[1].get_info<syclex::info::device::architecture>(), syclex::architecture::unknown);
  EXPECT_TRUE(gpus[1].ext_oneapi_architecture_is(syclex::arch_category::nvidia_gpu));
  EXPECT_EQ(gpus[1].get_info<intel::pci_address>(), "0000:a1:00.0");
  EXPECT_EQ(gpus[1].get_info<intel::uuid>().back(), 2);
  EXPECT_EQ(gpus[0].get_info<intel::free_memory>(), 50 * gib);
  EXPECT_EQ(gpus[0].get_info<intel::memory_clock_rate>(), 2619U);
  EXPECT_EQ(gpus[0].get_info<intel::max_mem_bandwidth>(), 3'352'320'000'000U);
}

}  // namespace

int main(int argc, char** argv) { return test::run_each_in_fresh_process(argc, argv); }
