// Shuffles of a sub-group that only some of its lanes reach. SYCL leaves them undefined, and libraries that
// cut a sub-group into rows, with a loop over the rows, depend on them.
#include <array>

#include "kernels/per_item.hpp"

namespace test {
namespace {

class DivergentShuffle : public testing::Test {
 protected:
  void SetUp() override {
    if (sub_group_size() < 4) GTEST_SKIP() << "a sub-group must have two rows";
  }
};

constexpr const char* hangs_on_nvidia =
    "on NVIDIA's GPUs it hangs: the shuffle waits for every lane that has not returned";
constexpr const char* joins_on_nvidia =
    "on NVIDIA's GPUs it is wrong: the shuffle takes in lanes that are at a later one";

/// A row is two neighbouring lanes. Each row takes its own number of turns, and some take none.
std::uint32_t turns_of(std::size_t item) { return static_cast<std::uint32_t>(item / 2 * 5 + 3) % 4; }
std::uint32_t offered(std::size_t item, std::uint32_t turn) {
  return static_cast<std::uint32_t>(item * 31 + std::size_t{turn} * 1009 + 7);
}

/// What a work-item has after it has read its neighbour's value in each turn.
std::uint32_t after_row_loop(std::size_t item) {
  std::uint32_t sum = 1;
  for (std::uint32_t turn = 0; turn < turns_of(item); ++turn) sum = sum * 3 + offered(item ^ 1, turn);
  return sum;
}

/// Runs two work-groups, each with a short last sub-group. The checker reports them, and lets them run on.
template <class Body, class Expected>
void expect_in_rows(Body body, Expected expected) {
  const std::size_t size = 2 * std::size_t{sub_group_size()} + 4;
  const device_array<std::uint32_t> results(2 * size);
  const auto run = [&] {
    queue().parallel_for(
        sycl::nd_range<1>{2 * size, size}, [body, out = results.data()](sycl::nd_item<1> item) {
          out[item.get_global_id(0)] = body(item, item.get_sub_group(), item.get_local_id(0));
        });
    queue().wait_and_throw();
  };
  is_checked() ? expect_error(sycl::errc::kernel, {"divergent_shuffle_test.cpp:"}, run) : run();
  const std::vector<std::uint32_t> seen = results.read();
  for (std::size_t i = 0; i < seen.size(); ++i) ASSERT_EQ(seen[i], expected(i % size)) << "work-item " << i;
}

TEST_F(DivergentShuffle, GoesOnWhileOthersWaitForTheWorkGroup) {
  if (on_cuda()) GTEST_SKIP() << hangs_on_nvidia;
  const auto body = [](sycl::nd_item<1> item, sycl::sub_group lanes, std::size_t id) {
    std::uint32_t sum = 1;
    for (std::uint32_t turn = 0; turn < turns_of(id); ++turn) {
      const std::uint32_t from_right = sycl::shift_group_left(lanes, offered(id, turn));
      const std::uint32_t from_left = sycl::shift_group_right(lanes, offered(id, turn));
      sum = sum * 3 + (id % 2 == 0 ? from_right : from_left);
    }
    sycl::group_barrier(item.get_group());
    return sum;
  };
  expect_in_rows(body, after_row_loop);
}

TEST_F(DivergentShuffle, GoesOnWhileOthersWaitInAReduction) {
  if (on_cuda()) GTEST_SKIP() << hangs_on_nvidia;
  const auto body = [](auto, sycl::sub_group lanes, std::size_t id) {
    std::uint32_t sum = 1;
    for (std::uint32_t turn = 0; turn < turns_of(id); ++turn) {
      std::array<std::uint32_t, 9> large{};
      large.back() = offered(id, turn);
      sum = sum * 3 + sycl::select_from_group(lanes, large, lanes.get_local_linear_id() ^ 1).back();
    }
    return sycl::reduce_over_group(lanes, sum, sycl::plus<>());
  };
  expect_in_rows(body, [width = std::size_t{sub_group_size()}](std::size_t id) {
    const std::size_t first = id / width * width;
    std::uint32_t total = 0;
    for (std::size_t i = first; i < std::min(first + width, 2 * width + 4); ++i) total += after_row_loop(i);
    return total;
  });
}

TEST_F(DivergentShuffle, IsNotJoinedByLanesAtALaterOne) {
  if (on_cuda()) GTEST_SKIP() << joins_on_nvidia;
  const auto body = [](auto, sycl::sub_group lanes, std::size_t id) {
    std::uint32_t sum = 1;
    for (std::uint32_t turn = 0; turn < turns_of(id); ++turn)
      sum = sum * 3 + sycl::permute_group_by_xor(lanes, offered(id, turn), 1);
    return sycl::permute_group_by_xor(lanes, sum, 2);
  };
  expect_in_rows(body, [](std::size_t id) { return after_row_loop(id ^ 2); });
}

TEST_F(DivergentShuffle, MeetsOneInTheOtherArm) {
  if (on_opencl()) GTEST_SKIP() << "SYCL leaves it undefined, and lanes that run in step cannot do it";
#ifndef COHORT_WITH_PLUGIN
  if (is_checked()) GTEST_SKIP() << "the second arm gets the conspicuous value";
#endif
  const auto body = [](auto, sycl::sub_group lanes, std::size_t id) {
    if (id % 2 == 0) return sycl::permute_group_by_xor(lanes, offered(id, 0), 1) + 1;
    return sycl::permute_group_by_xor(lanes, offered(id, 1), 1) * 2;
  };
  expect_in_rows(
      body, [](std::size_t id) { return id % 2 == 0 ? offered(id ^ 1, 1) + 1 : offered(id ^ 1, 0) * 2; });
}

// Without the plugin, all calls of a helper are one place, and so are all turns of a loop.
#ifdef COHORT_WITH_PLUGIN

[[gnu::noinline]] std::uint32_t across(sycl::sub_group lanes, std::uint32_t value, std::uint32_t mask) {
  return sycl::permute_group_by_xor(lanes, value, mask);
}

std::uint32_t run_row_loop(sycl::sub_group lanes, std::size_t id) {
  std::uint32_t sum = 1;
  for (std::uint32_t turn = 0; turn < turns_of(id); ++turn)
    sum = sum * 3 + across(lanes, offered(id, turn), 1);
  return sum;
}

TEST_F(DivergentShuffle, IsToldFromALaterCallOfItsHelper) {
  if (on_cuda()) GTEST_SKIP() << joins_on_nvidia;
  const auto body = [](auto, sycl::sub_group lanes, std::size_t id) {
    return across(lanes, run_row_loop(lanes, id), 2);
  };
  expect_in_rows(body, [](std::size_t id) { return after_row_loop(id ^ 2); });
}

TEST_F(DivergentShuffle, GoesBeforeTheNextTurnOfAnOuterLoop) {
  if (on_cuda()) GTEST_SKIP() << joins_on_nvidia;
  const auto body = [](auto, sycl::sub_group lanes, std::size_t id) {
    std::uint32_t sum = 0;
    for (int round = 0; round < 2; ++round) {
      for (const std::uint32_t mask : {1U, 2U}) sum += across(lanes, sum, mask);
      sum += run_row_loop(lanes, id);
    }
    return sum;
  };
  expect_in_rows(body, [](std::size_t id) {
    return 2 * after_row_loop(id) + after_row_loop(id ^ 1) + after_row_loop(id ^ 2) + after_row_loop(id ^ 3);
  });
}

TEST_F(DivergentShuffle, DoesNotLeaveBehindLanesThatAreStuckOnTheirWay) {
  if (!on_cpu()) GTEST_SKIP() << "only the CPU reports a deadlock";
  expect_error(sycl::errc::kernel, {"deadlock: ", "lanes 0-1 of sub-group 0 wait"}, [] {
    per_item<std::uint32_t>(one_group(4), [](sycl::nd_item<1> item, std::uint32_t& own) {
      if (item.get_local_id(0) < 2) sycl::group_barrier(item.get_sub_group());
      own = across(item.get_sub_group(), 1, 2);
    });
  });
}

#endif

}  // namespace
}  // namespace test
