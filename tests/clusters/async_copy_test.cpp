// Asynchronous copies, and wide loads and stores, at every alignment.
#include <random>

#include "clusters/cluster.hpp"

namespace test {
namespace {

template <class T>
auto global_pointer(T* address) {
  return sycl::address_space_cast<sycl::access::address_space::global_space, sycl::access::decorated::yes>(
      address);
}
template <class T>
auto local_pointer(T* address) {
  return sycl::address_space_cast<sycl::access::address_space::local_space, sycl::access::decorated::yes>(
      address);
}

/// Element `first + i * stride` goes through place `shift + i` of local memory, and back to its place.
template <class T>
void expect_round_trip(std::size_t first, std::size_t stride, std::size_t shift, std::size_t count) {
  std::vector<T> values(first + count * stride + 1);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<T>(i % 251 + 1);
  const device_array<T> from(values), to(values.size());
  queue().submit([&](sycl::handler& h) {
    const sycl::local_accessor<T> tile(shift + count + 1, h);
    h.parallel_for(one_group(40), [=, in = from.data(), out = to.data()](sycl::nd_item<1> item) {
      item.async_work_group_copy(local_pointer(&tile[shift]), global_pointer(in + first), count, stride)
          .wait();
      item.async_work_group_copy(global_pointer(out + first), local_pointer(&tile[shift]), count, stride)
          .wait();
    });
  });
  std::vector<T> expected(values.size());
  for (std::size_t i = 0; i < count; ++i) expected[first + i * stride] = values[first + i * stride];
  EXPECT_EQ(to.read(), expected) << sizeof(T) << " bytes: " << first << ' ' << stride << ' ' << shift << ' '
                                 << count;
}

TEST(AsyncCopy, TakesAnyAlignmentStrideAndCount) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 24; ++trial) {
    const std::size_t unit = std::size_t{1} << trial % 3 * 2;
    const std::size_t stride = trial % 4 == 3 ? 3 : 1;
    const std::size_t first = random() % 5 * unit, shift = random() % 5 * unit, count = random() % 90 * unit;
    expect_round_trip<std::uint8_t>(first, stride, shift, count);
    expect_round_trip<std::uint32_t>(first, stride, shift, count);
    expect_round_trip<std::uint64_t>(first, stride, shift, count);
  }
}

TEST(AsyncCopy, OneIsAwaitedWhileTheNextIsInFlight) {
  constexpr std::uint32_t size = 128;
  const std::uint32_t tiles = on_cuda() ? 3000 : 7;
  const device_array<std::uint32_t> values(table_of(size * tiles, [](std::uint32_t i) { return i; }));
  const auto found = with_tile({2 * size, size}, exp::properties{}, 2 * size,
                               [=, in = values.data()](auto item, std::uint32_t* tile, std::uint32_t& own) {
                                 const auto fetch = [&](std::uint32_t turn) {
                                   return item.async_work_group_copy(local_pointer(tile + turn % 2 * size),
                                                                     global_pointer(in + turn * size), size);
                                 };
                                 std::uint32_t sum = 0;
                                 sycl::device_event coming = fetch(0);
                                 for (std::uint32_t turn = 0; turn < tiles; ++turn) {
                                   const sycl::device_event current = coming;
                                   if (turn + 1 < tiles) coming = fetch(turn + 1);
                                   current.wait();
                                   sum += tile[turn % 2 * size + size - 1 - item.get_local_id(0)];
                                   sycl::group_barrier(item.get_group());
                                 }
                                 own = sum;
                               });
  EXPECT_EQ(found, table_of(2 * size, [&](std::uint32_t i) {
              return tiles * (size - 1 - i % size) + tiles * (tiles - 1) / 2 * size;
            }));
}

TEST(AsyncCopy, SeveralAreAwaitedAtOnce) {
  const device_array<std::uint32_t> values(table_of(128, [](std::uint32_t i) { return i; }));
  const auto found = with_tile(
      {64, 64}, exp::properties{}, 128,
      [in = values.data()](auto item, std::uint32_t* tile, std::uint32_t& own) {
        const auto first = item.async_work_group_copy(local_pointer(tile), global_pointer(in), 64);
        const auto second = item.async_work_group_copy(local_pointer(tile + 64), global_pointer(in + 64), 64);
        item.wait_for(first, second);
        own = tile[63 - global_id(item)] + tile[127 - global_id(item)];
      });
  EXPECT_EQ(found, table_of(64, [](std::uint32_t i) { return 190 - 2 * i; }));
}

template <class T, int Count>
void expect_runs_to_move(std::size_t shift) {
  std::vector<T> values(shift + 64 * Count);
  for (std::size_t i = shift; i < values.size(); ++i) values[i] = static_cast<T>(i % 100);
  const device_array<T> from(values), to(values.size());
  queue().parallel_for(one_group(64),
                       [in = from.data() + shift, out = to.data() + shift](sycl::nd_item<1> item) {
                         sycl::vec<T, Count> own;
                         exp::group_load(item.get_group(), static_cast<const T*>(in), own);
                         own[Count - 1] = static_cast<T>(own[Count - 1] + 1);
                         exp::group_store(item.get_group(), own, out);
                       });
  for (std::size_t i = shift + Count - 1; i < values.size(); i += Count) ++values[i];
  EXPECT_EQ(to.read(), values) << Count << " of " << sizeof(T) << " bytes, from " << shift;
}

TEST(GroupLoadAndStore, TakeAnyAlignment) {
  for (const std::size_t shift : {0U, 1U, 2U, 4U}) {
    expect_runs_to_move<std::uint8_t, 4>(shift);
    expect_runs_to_move<std::uint16_t, 4>(shift);
    expect_runs_to_move<float, 8>(shift);
  }
}

}  // namespace
}  // namespace test
