// What is easy to get wrong when lanes run in step: each kernel against the same code on the host.
#include <sys/mman.h>

#include <bit>
#include <climits>
#include <random>

#include "kernels/per_item.hpp"

namespace test {
namespace {

using std::size_t;
using std::uint32_t;
using std::uint64_t;

bool is_vector_code() {
#ifdef COHORT_IF_VECTOR_CODE
  COHORT_IF_VECTOR_CODE return true;
#endif
  return false;
}

bool expects_vector_code() {
#if defined(__x86_64__) && defined(COHORT_IF_VECTOR_CODE)
  if (!__builtin_cpu_supports("x86-64-v3")) return false;
#endif
#ifdef __OPTIMIZE__
  return on_cpu() && !is_checked() && std::getenv("COHORT_SEED") == nullptr &&
         std::getenv("COHORT_FIBERS") == nullptr && sub_group_size() == 32;
#else
  return false;
#endif
}

struct outcome {
  uint64_t value;
  bool was_vector_code;
};

/// `body(id, wait)` may call `wait()`, which is a barrier in a kernel and nothing on the host.
template <class Body, class OnHost>
void expect_as_on_host(const Body& body, const OnHost& on_host) {
  for (const size_t size : {64U, 45U}) {
    const auto seen =
        per_item<outcome>(sycl::nd_range<1>{2 * size, size}, [=](sycl::nd_item<1> item, outcome& out) {
          sycl::group_barrier(item.get_group());
          out = {static_cast<uint64_t>(
                     body(item.get_global_id(0), [&] { sycl::group_barrier(item.get_group()); })),
                 is_vector_code()};
        });
    ASSERT_TRUE(seen[0].was_vector_code || !expects_vector_code());
    for (size_t id = 0; id < seen.size(); ++id)
      ASSERT_EQ(seen[id].value, static_cast<uint64_t>(on_host(id, [] {})))
          << "work-item " << id << ", groups of " << size;
  }
}

template <class Body>
void expect_as_on_host(const Body& body) {
  expect_as_on_host(body, body);
}

std::vector<uint32_t> random_words(size_t count, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<uint32_t> words(count);
  for (uint32_t& each : words) each = static_cast<uint32_t>(random());
  return words;
}

TEST(VectorCode, ComparesIdsThatWrapAmongTheLanes) {
  const uint32_t edges[] = {0,          1,          17,         32,         0x7FFFFFEC, 0x7FFFFFFF,
                            0x80000000, 0x80000009, 0xFFFFFFE0, 0xFFFFFFF1, 0xFFFFFFFF};
  for (const uint32_t start : edges) {
    for (const uint32_t bound : edges) {
      expect_as_on_host([=](size_t id, auto wait) {
        const uint32_t a = start + static_cast<uint32_t>(id);
        const auto s = static_cast<int>(a);
        const auto t = static_cast<int>(bound);
        const bool answers[] = {
            a<bound, a <= bound, a> bound,   a == bound, s<t, s> t, s >= t, id<bound, id> bound,
            (id & ~size_t{31}) + bound >= id};
        wait();  // Here each is saved as a mask.
        uint32_t bits = 0;
        for (const bool each : answers) bits = 2 * bits + each;
        return bits;
      });
    }
  }
}

TEST(VectorCode, ReadsThroughIndicesThatWrapAmongTheLanes) {
  const std::vector<uint32_t> words = random_words(512, 1);
  const device_array<uint32_t> on_device(words);
  for (const uint32_t start : {0U, 7U, 100U, 240U}) {
    const auto reader = [=](const uint32_t* table) {
      return [=](size_t id, auto) {
        const uint32_t i = start + static_cast<uint32_t>(id);
        uint32_t sum = table[static_cast<std::uint8_t>(i)] + 3 * (table + 128)[static_cast<std::int8_t>(i)];
        sum += 5 * table[i & 63] + 7 * table[i >> 5] + 11 * table[500 - i] + 13 * table[2 * i % 512];
        // Lane 0 stays out, and its index would have wrapped.
        if (static_cast<uint32_t>(id) >= start) sum += 17 * table[static_cast<uint32_t>(id) - start];
        return sum;
      };
    };
    expect_as_on_host(reader(on_device.data()), reader(words.data()));
  }
}

TEST(VectorCode, LanesThatStayOutDoNotDivide) {
  for (const int shift : {0, 5}) {
    expect_as_on_host([=](size_t id, auto) {
      const int divisor = static_cast<int>(id % 7) - 1 - shift;
      const int dividend = id % 2 == 0 ? INT_MIN : 1000;
      return divisor == 0 || (divisor == -1 && dividend == INT_MIN) ? 1
                                                                    : dividend / divisor + dividend % divisor;
    });
  }
}

TEST(VectorCode, LanesThatStayOutTouchNoMemory) {
  if (on_cuda()) GTEST_SKIP() << "it needs pages that the kernel may not touch";
  constexpr size_t page = 1 << 16;
  auto* const pages =
      static_cast<std::uint8_t*>(mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + page, page, PROT_READ | PROT_WRITE), 0);
  std::uint8_t* const first_bytes = pages + page;
  auto* const last_words = reinterpret_cast<uint32_t*>(pages + 2 * page) - 21;
  for (int launch = 0; launch < 2; ++launch) {
    per_item<int>(one_group(64), [=](sycl::nd_item<1> item, int&) {
      const size_t id = item.get_local_id(0);
      if (id >= 13) first_bytes[id - 13] += 1;
      sycl::group_barrier(item.get_group());
      if (id < 21) last_words[id] += first_bytes[id];
    });
  }
  EXPECT_EQ(std::count(first_bytes, first_bytes + 64, 2), 51);
  EXPECT_EQ(std::count(last_words - 11, last_words + 21, 3U), 21);
  munmap(pages, 3 * page);
}

TEST(VectorCode, ValuesOutliveBarriersInLoops) {
  for (const uint32_t turns : {0U, 1U, 5U}) {
    expect_as_on_host([=](size_t id, auto wait) {
      uint64_t a = id;
      uint64_t b = turns;
      size_t walker = id;
      for (uint32_t outer = 0; outer < turns; ++outer) {
        uint32_t steps = 0;
        while ((a + steps) % 5 != 0) ++steps;  // The same in every turn, but not for those who have left.
        for (uint32_t inner = 0; inner <= outer; ++inner, walker += 64) {
          if ((inner + turns) % 3 == 0) wait();
          std::swap(a, b);
          if ((id + inner) % 4 == 0) continue;
          a = a * 31 + steps + walker;
        }
        if (outer % 2 == 1) wait();
      }
      return a ^ (b << 7) ^ walker;
    });
  }
}

[[gnu::noinline]] void scramble(std::uint16_t* halves, uint32_t by) {
  halves[by % 5] ^= static_cast<std::uint16_t>(by);
}

TEST(VectorCode, EachWorkItemHasItsOwnArrays) {
  for (const uint32_t turns : {3U, 40U}) {
    expect_as_on_host([=](size_t id, auto wait) {
      uint32_t counts[12] = {};
      struct {
        std::uint8_t tag;
        std::uint16_t halves[5];
        double weight;
      } mixed[2] = {};
      for (uint32_t i = 0; i < turns; ++i) {
        counts[i % 12] += i;
        counts[(id + i) % 12] += 1000;
        scramble(mixed[id % 2].halves, static_cast<uint32_t>(id) * i);
        mixed[i % 2].weight += mixed[id % 2].tag++;
        wait();
      }
      uint64_t digest = 0;
      for (uint32_t i = 0; i < turns; ++i)
        digest = digest * 33 + counts[i % 12] + mixed[i % 2].halves[i % 5] +
                 static_cast<uint64_t>(mixed[i % 2].weight);
      return digest;
    });
  }
}

TEST(VectorCode, CarriesTypesThatFitNoLane) {
  for (const uint32_t turns : {1U, 6U}) {
    expect_as_on_host([=](size_t id, auto wait) {
      __extension__ unsigned __int128 wide = id;
      sycl::float4 four(static_cast<float>(id), 1, 2, 3);
      sycl::half half = static_cast<float>(id);
      int overflows = 0;
      for (uint32_t i = 0; i < turns; ++i) {
        if ((id + i) % 3 != 0) wide = wide * 0x9E3779B97F4A7C15 + i;
        four = four.swizzle<3, 2, 1, 0>() + four;
        half += 1;
        int product = 0;
        overflows += __builtin_mul_overflow(static_cast<int>(id << 20), static_cast<int>(i * 9), &product);
        wait();
      }
      return static_cast<uint64_t>(wide >> 64) + static_cast<uint64_t>(four.x() + 2 * four.y() + half) +
             static_cast<uint64_t>(overflows);
    });
  }
}

TEST(VectorCode, TilesOfAnyShapeKnowTheirIds) {
  struct place {
    size_t global[3];
    size_t opposite;
  };
  for (const sycl::range<3> tile : {sycl::range<3>{2, 3, 16}, {1, 8, 8}, {3, 2, 5}, {4, 9, 1}, {1, 1, 33}}) {
    for (const sycl::id<3> offset : {sycl::id<3>{0, 0, 0}, {1, 2, 3}}) {
      const sycl::range<3> all = tile * 2;
      const device_array<place> places(all.size());
      queue().submit([&](sycl::handler& h) {
        const sycl::local_accessor<size_t, 3> ranks(tile, h);
        h.parallel_for(sycl::nd_range<3>{all, tile, offset}, [=, out = places.data()](sycl::nd_item<3> item) {
          const sycl::id<3> own = item.get_local_id();
          ranks[own] = item.get_local_linear_id();
          sycl::group_barrier(item.get_group());
          out[item.get_global_linear_id()] = {
              {item.get_global_id(0), item.get_global_id(1), item.get_global_id(2)},
              ranks[sycl::id<3>(tile) - own - 1]};
        });
      });
      const std::vector<place> seen = places.read();
      for (size_t i = 0; i < seen.size(); ++i) {
        const sycl::id<3> at(i / all[2] / all[1], i / all[2] % all[1], i % all[2]);
        const size_t rank = (at[0] % tile[0] * tile[1] + at[1] % tile[1]) * tile[2] + at[2] % tile[2];
        ASSERT_EQ(sycl::id<3>(seen[i].global[0], seen[i].global[1], seen[i].global[2]), at + offset);
        ASSERT_EQ(seen[i].opposite, tile.size() - 1 - rank);
      }
    }
  }
}

TEST(VectorCode, LanesThatShareACounterGetTicketsOfTheirOwn) {
  const device_array<uint32_t> counter(1);
  const auto tickets = per_item<uint32_t>(
      sycl::nd_range<1>{200, 100}, [next = counter.data()](sycl::nd_item<1> item, uint32_t& out) {
        const auto wanted = static_cast<uint32_t>(item.get_global_id(0) % 3);
        sycl::group_barrier(item.get_group());
        if (wanted != 0)
          out = sycl::atomic_ref<uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::device>(*next)
                    .fetch_add(wanted);
      });
  std::vector<int> owners(counter.read().front());
  for (size_t id = 0; id < tickets.size(); ++id) {
    for (size_t i = 0; i < id % 3; ++i) ++owners.at(tickets[id] + i);
  }
  EXPECT_EQ(owners, std::vector<int>(199, 1));
}

TEST(VectorCode, AWorkGroupMayHoldALockAcrossBarriers) {
  constexpr size_t groups = 40;
  const device_array<int> lock(1);
  const device_array<uint32_t> sums(64);
  queue().parallel_for(
      sycl::nd_range<1>{groups * 64, 64}, [lock = lock.data(), sums = sums.data()](sycl::nd_item<1> item) {
        const sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device> held(*lock);
        if (item.get_group().leader()) {
          for (int found = 0; !held.compare_exchange_strong(found, 1);) found = 0;
        }
        sycl::group_barrier(item.get_group(), sycl::memory_scope::device);
        ++sums[item.get_local_id(0)];
        sycl::group_barrier(item.get_group(), sycl::memory_scope::device);
        if (item.get_group().leader()) held.store(0);
      });
  EXPECT_EQ(sums.read(), std::vector<uint32_t>(64, groups));
}

TEST(VectorCode, WhatReturnedWorkItemsWroteComesBeforeTheBarrier) {
  if (is_checked() || on_cuda())
    GTEST_SKIP() << "SYCL leaves it undefined, and only the unchecked CPU promises it";
  const device_array<uint32_t> notes(64);
  const auto seen = per_item<uint32_t>(
      one_group(64), [notes = notes.data(), turns = 4U](sycl::nd_item<1> item, uint32_t& out) {
        const auto id = static_cast<uint32_t>(item.get_local_id(0));
        for (uint32_t turn = 0; turn < turns; ++turn) {
          if (id % 8 == turn + 1) {
            notes[id] = 10 * turn + 1;
            return;
          }
          sycl::group_barrier(item.get_group());
          out += notes[id / 8 * 8 + turn + 1];
        }
      });
  for (size_t id = 0; id < 64; id += 8) EXPECT_EQ(seen[id], 1U + 11 + 21 + 31);
}

}  // namespace
}  // namespace test
