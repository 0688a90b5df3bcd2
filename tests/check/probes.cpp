// Programs that print what the checker and the seeded schedule did, for test_behaviour.py.
#include <chrono>
#include <cohort/location.hpp>
#include <cstdio>
#include <thread>

#include "check/corpus.hpp"

namespace corpus {
namespace {

void print(sycl::queue& q, const int* data, int count) {
  q.wait();
  std::printf("values:");
  for (int i = 0; i < count; ++i) std::printf(" %d", data[i]);
  std::puts("");
}

CASE(unspecified_values) {
  with_tile(q, groups(2, 32), [=](item it, auto tile) {
    const sycl::sub_group lanes = it.get_sub_group();
    const auto half = exp::binary_partition(lanes, local(it) < 16);
    const int seen[] = {tile[local(it)],
                        sycl::shift_group_right(lanes, 5),
                        sycl::select_from_group(half, 5, 16),
                        sycl::shift_group_left(it.get_group(), 5, 32),
                        sycl::shift_group_left(lanes, 5),
                        warp::shfl_up(5, 1)};
    tile[local(it)] = 5;
    if (local(it) != 0) return;
    std::copy_n(seen, 6, data + 7 * group(it));
    data[7 * group(it) + 6] = warp::shfl_sync(warp::full_mask, 5, 1);
  });
  print(q, data, 14);
}

/// Each work-item's place in the order of arrival, before a barrier and after it.
CASE(order) {
  q.parallel_for(groups(16, 64), [=](item it) {
    data[1 + global(it)] = atomic<>(*data)++;
    sycl::group_barrier(it.get_group());
    data[1025 + global(it)] = atomic<>(*data)++;
  });
  print(q, data + 1, 2048);
}

/// The range of core ids, and then each work-item's core before a barrier and after it.
CASE(cores) {
  constexpr auto core = sycl::khr::execution_locations::device_core;
  *data =
      static_cast<int>(q.get_device().get_info<sycl::khr::info::device::execution_location_range<core>>());
  q.parallel_for(groups(512, 8), [=](item it) {
    data[1 + 2 * global(it)] = static_cast<int>(sycl::khr::execution_location_id<core>());
    sycl::group_barrier(it.get_group());
    data[2 + 2 * global(it)] = static_cast<int>(sycl::khr::execution_location_id<core>());
  });
  print(q, data, 1 + 2 * 4096);
}

CASE(same_fault_in_many_launches) {
  for (int launch = 0; launch < 50; ++launch) {
    q.parallel_for(groups(1, 2), [](item it) {
      if (local(it) == 0) it.barrier();
    });
  }
}

/// One work-group spins while another works for a second without any atomic.
CASE(long_wait_for_work) {
  q.parallel_for(groups(2, 4), root_sync, [=](item it) {
    if (global(it) == 7) {
      std::this_thread::sleep_for(std::chrono::seconds(1));
      atomic<>(*data).store(1);
    }
    while (atomic<>(*data).load() == 0) {
    }
  });
}

/// It polls a flag that never changes, but gets on with its work.
CASE(long_work_that_polls) {
  q.single_task([=] {
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(600);
    for (unsigned turns = 0; atomic<>(*data).load() == 0; ++turns) {
      if (turns % (1 << 20) == 0 && std::chrono::steady_clock::now() > end) break;
    }
  });
}

CASE(null_pointer) {
  q.single_task([=] { *data = *reinterpret_cast<volatile int*>(static_cast<std::uintptr_t>(data[1])); });
}

}  // namespace
}  // namespace corpus
