// Allocation in the order of a queue, and its pools.
#include <future>
#include <random>

#include "graphs/graph.hpp"

namespace test {
namespace {

namespace pool_property = exp::property::memory_pool;
using sycl::usm::alloc;

/// Each block is filled with its own number, and must still have that at both ends when it is freed.
void expect_blocks_to_stay_apart(unsigned seed, alloc kind, std::vector<sycl::queue> queues) {
  struct block {
    std::uint32_t* start;
    std::uint32_t count;
    std::uint32_t number;
    sycl::event filled;
  };
  constexpr std::uint32_t blocks = 60;
  std::mt19937 random(seed);
  const device_array<std::uint32_t> is_whole(blocks);
  std::vector<block> live;
  for (std::uint32_t made = 0; made < blocks || !live.empty();) {
    sycl::queue& q = queues[random() % queues.size()];
    if (made < blocks && (live.empty() || random() % 2 == 0)) {
      block next{nullptr, 1U << random() % 4 * 4, made++, {}};
      const sycl::event ready = q.submit([&](sycl::handler& h) {
        next.start = static_cast<std::uint32_t*>(exp::async_malloc(h, kind, next.count * sizeof *next.start));
      });
      EXPECT_EQ(sycl::get_pointer_type(next.start + next.count - 1, q.get_context()), kind);
      next.filled = q.fill(next.start, next.number, next.count, ready);
      live.push_back(next);
      continue;
    }
    std::swap(live[random() % live.size()], live.back());
    const block& last = live.back();
    const sycl::event read = q.single_task(
        last.filled, [out = is_whole.data(), start = last.start, count = last.count, number = last.number] {
          out[number] = start[0] == number && start[count - 1] == number ? 1 : 0;
        });
    q.submit([&](sycl::handler& h) {
      h.depends_on(read);
      exp::async_free(h, last.start);
    });
    live.pop_back();
  }
  for (sycl::queue& each : queues) each.wait_and_throw();
  EXPECT_EQ(is_whole.read(), numbers(blocks, 1)) << "seed " << seed;
}

TEST(AsyncAlloc, SeededBlocksStayApart) {
  for (unsigned seed = 0; const alloc kind : {alloc::device, alloc::host, alloc::shared}) {
    expect_blocks_to_stay_apart(seed++, kind, {queue()});
    expect_blocks_to_stay_apart(seed++, kind, {queue(), unordered_queue()});
  }
}

TEST(AsyncAlloc, MemoryIsReusedOnlyBehindItsFree) {
  if (is_checked()) GTEST_SKIP() << "--check reuses nothing";
  const exp::memory_pool pool(queue(), alloc::device);
  sycl::queue other = unordered_queue();
  std::promise<void> go;
  queue().submit([&](sycl::handler& h) { h.host_task([&] { go.get_future().wait(); }); });
  void* const first = exp::async_malloc_from_pool(queue(), 4096, pool);
  exp::async_free(queue(), first);
  void* const elsewhere = exp::async_malloc_from_pool(other, 4096, pool);
  EXPECT_NE(elsewhere, first);
  EXPECT_EQ(exp::async_malloc_from_pool(queue(), 4000, pool), first);
  EXPECT_EQ(pool.get_used_size_current(), 8096U);
  exp::async_free(queue(), first);
  exp::async_free(other, elsewhere);
  go.set_value();
  queue().wait_and_throw();
  other.wait_and_throw();
}

TEST(AsyncAlloc, AWaitLeavesAPoolItsThreshold) {
  if (is_checked()) GTEST_SKIP() << "--check keeps nothing";
  for (const std::size_t threshold : {std::size_t{0}, std::size_t{64} << 20}) {
    const exp::memory_pool pool(queue(), alloc::device,
                                exp::properties{pool_property::initial_threshold{threshold}});
    exp::async_free(queue(), exp::async_malloc_from_pool(queue(), 1 << 20, pool));
    queue().wait_and_throw();
    EXPECT_EQ(pool.get_used_size_current(), 0U);
    EXPECT_EQ(pool.get_reserved_size_current() >= 1 << 20, threshold != 0);
  }
}

TEST(AsyncAlloc, AHostFarAheadDoesNotRunOut) {
  if (!on_cuda()) GTEST_SKIP() << "it asks for more than the machine has, in turn";
  const std::size_t total = queue().get_device().get_info<sycl::info::device::global_mem_size>();
  for (sycl::queue q : {queue(), unordered_queue()}) {
    for (std::size_t step = 0; step < 12; ++step) {
      void* const block = exp::async_malloc(q, alloc::device, total / 5 + (step << 26));
      q.memset(block, 0, total / 5);
      q.ext_oneapi_submit_barrier();
      exp::async_free(q, block);
    }
    void* const plain = sycl::malloc_device(total / 5 * 4, q);
    EXPECT_NE(plain, nullptr);
    sycl::free(plain, q);
    q.wait_and_throw();
  }
}

TEST(AsyncAlloc, MemoryOutlivesItsPoolAndMayStartAsZeros) {
  auto* const block = static_cast<std::uint32_t*>(exp::async_malloc_from_pool(
      queue(), 400, exp::memory_pool(queue(), alloc::device, pool_property::zero_init{})));
  numbers seen(100, 1);
  queue().copy(block, seen.data(), 100);
  exp::async_free(queue(), block);
  queue().wait_and_throw();
  EXPECT_EQ(seen, numbers(100, 0));
}

TEST(AsyncAlloc, DefaultPoolsAreShared) {
  const sycl::context scope = queue().get_context();
  exp::memory_pool pool = scope.ext_oneapi_get_default_memory_pool(queue().get_device(), alloc::shared);
  pool.increase_threshold_to(4096);
  pool.increase_threshold_to(10);
  EXPECT_EQ(scope.ext_oneapi_get_default_memory_pool(queue().get_device(), alloc::shared).get_threshold(),
            4096U);
  EXPECT_EQ(scope.ext_oneapi_get_default_memory_pool(alloc::host).get_alloc_kind(), alloc::host);
  expect_error(sycl::errc::invalid, {"takes a device"},
               [&] { scope.ext_oneapi_get_default_memory_pool(alloc::device); });
}

TEST(AsyncAlloc, BadInputLosesNothing) {
  const exp::memory_pool small(queue(), alloc::device, pool_property::maximum_size{1000});
  void* const block = exp::async_malloc_from_pool(queue(), 1000, small);
  expect_error(sycl::errc::memory_allocation, {"maximum_size"},
               [&] { exp::async_malloc_from_pool(queue(), 1, small); });
  for (const std::size_t bytes : {SIZE_MAX, std::size_t{1} << 60})
    expect_error(sycl::errc::memory_allocation, {"no room"},
                 [&] { exp::async_malloc(queue(), alloc::device, bytes); });
  expect_error(sycl::errc::invalid, {"async_free"}, [&] { sycl::free(block, queue()); });
  exp::async_free(queue(), block);
  expect_error(sycl::errc::invalid, {"once"}, [&] { exp::async_free(queue(), block); });
  const device_array<int> plain(1);
  expect_error(sycl::errc::invalid, {"sycl::free"}, [&] { exp::async_free(queue(), plain.data()); });
  const sycl::queue stranger(sycl::context(queue().get_device()), queue().get_device());
  expect_error(sycl::errc::invalid, {"another device or context"},
               [&] { exp::async_malloc_from_pool(stranger, 1, small); });
  exp::async_free(queue(), exp::async_malloc(queue(), alloc::device, 0));
  EXPECT_EQ(small.get_used_size_current(), 0U);
}

}  // namespace
}  // namespace test
