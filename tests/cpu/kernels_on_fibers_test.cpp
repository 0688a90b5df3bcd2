// One kernel for each way in which a work-item's fiber is left.
#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <sycl/sycl.hpp>
#include <vector>

static_assert(!COHORT_INLINE_SWITCH, "the other tests run these ways with the inline switch");

namespace {

namespace experimental = sycl::ext::oneapi::experimental;
using item = sycl::nd_item<1>;

constexpr std::size_t group_size = 70;
constexpr std::size_t work_items = 6 * group_size;

class KernelsOnFibers : public testing::Test {
 protected:
  /// Runs `kernel(item, values)`, and returns what it throws.
  template <class Kernel>
  std::string launch(Kernel kernel) {
    queue.parallel_for(sycl::nd_range<1>{work_items, group_size},
                       experimental::properties{experimental::use_root_sync},
                       [kernel, data = values.data()](item it) { kernel(it, data); });
    try {
      queue.wait_and_throw();
    } catch (const std::exception& error) {
      return error.what();
    }
    return {};
  }

  /// Also shows that a launch which failed has left the workers fit for the next.
  void TearDown() override {
    EXPECT_EQ(launch([](item it, std::size_t* data) {
                data[it.get_global_id(0)] =
                    sycl::reduce_over_group(it.get_group(), it.get_local_id(0), sycl::plus<>());
              }),
              "");
    EXPECT_EQ(values, std::vector(work_items, group_size * (group_size - 1) / 2));
  }

  sycl::queue queue{[](const sycl::exception_list& errors) {
    for (const std::exception_ptr& each : errors) std::rethrow_exception(each);
  }};
  std::vector<std::size_t> values = std::vector<std::size_t>(work_items);
};

TEST_F(KernelsOnFibers, WaitAtRootBarriers) {
  const auto rotate_five_times = [](item it, std::size_t* data) {
    const std::size_t own = it.get_global_id(0);
    std::size_t held = own;
    for (int round = 0; round < 5; ++round) {
      data[own] = held;
      sycl::group_barrier(it.ext_oneapi_get_root_group());
      held = data[(own + group_size + 1) % work_items];
      sycl::group_barrier(it.ext_oneapi_get_root_group());
    }
    data[own] = held;
  };
  EXPECT_EQ(launch(rotate_five_times), "");
  for (std::size_t i = 0; i < work_items; ++i) ASSERT_EQ(values[i], (i + 5 * (group_size + 1)) % work_items);
}

TEST_F(KernelsOnFibers, YieldInASpin) {
  const auto go_last_first = [](item it, std::size_t* data) {
    const sycl::atomic_ref<std::size_t, sycl::memory_order::acq_rel, sycl::memory_scope::device> turn(
        data[0]);
    if (it.get_global_id(0) % 10 != 0) return;
    while (turn.load() != (work_items - 1 - it.get_global_id(0)) / 10) {
    }
    ++turn;
  };
  EXPECT_EQ(launch(go_last_first), "");
  EXPECT_EQ(values[0], work_items / 10);
}

TEST_F(KernelsOnFibers, AreDroppedAtADeadlock) {
  const std::string error = launch([](item it, std::size_t*) {
    it.get_local_id(0) == 3 ? sycl::group_barrier(it.get_sub_group()) : sycl::group_barrier(it.get_group());
  });
  EXPECT_NE(error.find("[deadlock]"), std::string::npos) << error;
}

TEST_F(KernelsOnFibers, AreDroppedWhenOneThrows) {
  const std::string error = launch([](item it, std::size_t*) {
    sycl::group_barrier(it.get_group());
    if (it.get_global_id(0) == 40) throw std::runtime_error("from a fiber");
    sycl::group_barrier(it.get_group());
  });
  EXPECT_NE(error.find("from a fiber"), std::string::npos) << error;
}

TEST_F(KernelsOnFibers, AreDroppedFromASignalHandler) {
  const std::string error = launch([](item it, std::size_t*) {
    sycl::group_barrier(it.get_group());
    if (it.get_global_id(0) != 40) return;
    for (volatile bool forever = true; forever;) *static_cast<volatile char*>(__builtin_alloca(1024)) = 0;
  });
  EXPECT_NE(error.find("[stack-overflow]"), std::string::npos) << error;
}

}  // namespace
