// Atomics, and the progress of work-items that spin on them.
#include <array>

#include "kernels/per_item.hpp"

namespace test {
namespace {

using item1 = sycl::nd_item<1>;
using sycl::memory_order;
using sycl::memory_scope;

template <class T, memory_order Order = memory_order::relaxed, memory_scope Scope = memory_scope::device>
using atomic = sycl::atomic_ref<T, Order, Scope>;

template <class T, memory_order Order, memory_scope Scope>
void check_updates() {
  constexpr int items = 512;
  constexpr int least = std::is_signed_v<T> ? -7 : 0;
  const device_array<T> cells({0, 3 * items, 100, 0, 0, 0, 0, 0});
  queue().parallel_for(sycl::nd_range<1>{items, 128}, [cell = cells.data()](item1 item) {
    const auto own = static_cast<T>(item.get_global_id(0)) + T{least};
    const auto at = [&](int i) { return atomic<T, Order, Scope>(cell[i]); };
    at(0) += 2;
    at(1).fetch_sub(1);
    at(2).fetch_min(own);
    at(3).fetch_max(own);
    for (T seen = at(4).load(); !at(4).compare_exchange_weak(seen, seen + 1);) {
    }
    at(6).fetch_add(at(5).exchange(1));
    if constexpr (std::is_integral_v<T>) {
      at(7).fetch_or(T{1} << item.get_global_id(0) % 8);
      at(7).fetch_and(static_cast<T>(~T{0x200}));
      at(7).fetch_xor(item.get_global_id(0) < 3 ? 0x100 : 0);
    } else {
      at(7).store(0x1FF);
    }
  });
  EXPECT_EQ(cells.read(),
            (std::vector<T>{2 * items, 2 * items, least, items - 1 + least, items, 1, items - 1, 0x1FF}));
}

TEST(Atomics, LoseNoUpdate) {
  check_updates<int, memory_order::relaxed, memory_scope::device>();
  check_updates<unsigned, memory_order::acq_rel, memory_scope::system>();
  check_updates<long long, memory_order::seq_cst, memory_scope::device>();
  check_updates<unsigned long, memory_order::relaxed, memory_scope::device>();
  check_updates<float, memory_order::relaxed, memory_scope::device>();
  check_updates<double, memory_order::acq_rel, memory_scope::device>();
}

template <class T>
T use_every_atomic(T& cell) {
  const atomic<T, memory_order::acq_rel> at(cell);
  at.store(9);
  T sum = at.exchange(20);
  sum += at.fetch_add(3);
  sum += at.fetch_min(12);
  sum += at.fetch_max(14);
  T expected = 1;
  if (!at.compare_exchange_strong(expected, 2)) at.compare_exchange_strong(expected, 6);
  if constexpr (std::is_integral_v<T>) {
    at |= 9;
    at &= 14;
    at ^= 8;
  }
  return 10 * sum + at.load();
}

template <class T>
void check_private_addresses() {
  const device_array<T> shared(40);
  const auto seen = per_item<T>(one_group(40), [cells = shared.data()](item1 item, T& own) {
    const std::size_t i = item.get_global_id(0);
    T known = 0;
    T array[3] = {};
    own = use_every_atomic(known) + use_every_atomic(i % 2 == 0 ? array[i % 3] : cells[i]);
    own += known + array[0] + array[1] + array[2];
  });
  for (std::size_t i = 0; i < 40; ++i)
    EXPECT_EQ(seen[i], 2 * (10 * (9 + 20 + 23 + 12) + 6) + (i % 2 == 0 ? 12 : 6)) << i;
}

TEST(Atomics, WorkInPrivateMemory) {
  check_private_addresses<int>();
  check_private_addresses<float>();
}

TEST(Atomics, AddSubnormalsAndZeros) {
  constexpr float least = std::numeric_limits<float>::denorm_min();
  constexpr float normal = std::numeric_limits<float>::min();
  const device_array<float> cells({0, 7 * least, -0.F, 64 * normal + 128 * least, NAN});
  const device_array<float> operands({least, 0, 0, -normal, least});
  queue().parallel_for(64, [cell = cells.data(), operand = operands.data()](sycl::id<1>) {
    for (int i = 0; i < 5; ++i) atomic<float>(cell[i]) += operand[i];
  });
  const std::vector<float> sums = cells.read();
  EXPECT_EQ(std::vector(sums.begin(), sums.end() - 1),
            (std::vector<float>{64 * least, 7 * least, 0, 128 * least}));
  EXPECT_FALSE(std::signbit(sums[2]));
  EXPECT_TRUE(std::isnan(sums[4]));
}

TEST(Atomics, StepPointersByElements) {
  const device_array<double> elements(100);
  const device_array<double*> cursor(1, elements.data());
  queue().parallel_for(100, [at = cursor.data()](sycl::id<1>) { *atomic<double*>(*at)++ += 1; });
  EXPECT_EQ(elements.read(), std::vector<double>(100, 1));
}

TEST(Atomics, WorkInLocalMemory) {
  const device_array<int> totals(5);
  queue().submit([&](sycl::handler& h) {
    const sycl::local_accessor<int, 0> count(h);
    h.parallel_for(sycl::nd_range<1>{500, 100}, [count, out = totals.data()](item1 item) {
      if (item.get_group().leader()) count = 0;
      item.barrier();
      ++sycl::atomic_ref<int, memory_order::relaxed, memory_scope::work_group,
                         sycl::access::address_space::local_space>(count);
      sycl::atomic_fence(memory_order::acq_rel, memory_scope::work_group);
      item.barrier();
      if (item.get_group().leader()) out[item.get_group(0)] = count;
    });
  });
  EXPECT_EQ(totals.read(), std::vector<int>(5, 100));
}

/// Each work-item waits for all those after it, which is the opposite of the order in which they start.
template <class Properties>
void check_relay(sycl::nd_range<1> shape, Properties properties) {
  const auto items = static_cast<int>(shape.get_global_range().size());
  const device_array<int> shared(std::vector{items - 1, 0});
  const auto body = [at = shared.data()](item1 item, int& own) {
    const atomic<int, memory_order::acq_rel> turn(at[0]);
    while (turn.load() != static_cast<int>(item.get_global_id(0))) {
    }
    own = at[1]++;
    turn -= 1;
  };
  const std::vector<int> order = per_item<int>(shape, body, properties);
  for (int i = 0; i < items; ++i) ASSERT_EQ(order[static_cast<std::size_t>(i)], items - 1 - i);
}

TEST(Progress, ASpinLetsItsWorkGroupRun) { check_relay(one_group(70), exp::empty_properties_t{}); }

TEST(Progress, ASpinLetsARootSynchronisedLaunchRun) {
  check_relay(sycl::nd_range<1>{5 * resident_groups(12), 5}, exp::properties{exp::use_root_sync});
}

TEST(Progress, ASpinLetsAConvergingLaneGoOn) {
  const device_array<int> flag(1);
  const auto seen = per_item<std::uint64_t>(one_group(2), [at = flag.data()](item1 item, std::uint64_t& own) {
    if (item.get_local_id(0) == 1) {
      own = cohort::warp::activemask();
      atomic<int>(*at).store(1);
    }
    while (atomic<int>(*at).load() == 0) {
    }
  });
  EXPECT_EQ(seen[1], sub_group_size() == 1 ? 1U : 2U);
}

}  // namespace
}  // namespace test
