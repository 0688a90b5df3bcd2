// Kernels call SYCL_EXTERNAL functions of a static library.
#include "library.hpp"
#include "support/device.hpp"

constexpr sycl::specialization_id<int> private_constant{3};

namespace {

using test::queue;

TEST(External, SpecializationConstantsKeepTheirLinkage) {
  const test::device_array<int> results(2);
  queue().submit([&](sycl::handler& h) {
    h.set_specialization_constant<library::shared_constant>(5);
    h.set_specialization_constant<private_constant>(6);
    h.single_task([out = results.data()](sycl::kernel_handler from) {
      out[0] = library::read_constants(from);
#ifdef __SYCL_DEVICE_ONLY__
      out[1] = from.get_specialization_constant<private_constant>();
#else
      out[1] = -1;
#endif
    });
  });
#ifdef COHORT_WITH_PLUGIN
  EXPECT_EQ(results.read(), (std::vector{2005, 6}));
#else
  EXPECT_EQ(results.read(), (std::vector{2005, -1}));
#endif
}

TEST(External, FunctionsMembersAndTemplates) {
  const test::device_array<int> results(6);
  queue().single_task([out = results.data()] {
    const library::interval wide = library::interval(10, 2).widened();
    out[0] = library::triple_plus_one(4);
    out[1] = static_cast<int>(library::root_of(49.0F));
    out[2] = wide.low;
    out[3] = wide.high;
    out[4] = library::private_of_leaves();
    out[5] = library::private_of_branches();
  });
  EXPECT_EQ(results.read(), (std::vector{13, 7, 6, 14, 11, 22}));
}

TEST(External, CollectivesAndTheLaunch) {
  constexpr int group = 96;
  const int size = group * static_cast<int>(test::resident_groups(4));
  const test::device_array<int> results(3 * size);
  const test::exp::properties root_sync{test::exp::use_root_sync};
  queue().parallel_for(
      sycl::nd_range<1>(size, group), root_sync, [out = results.data()](sycl::nd_item<1> item) {
        const auto id = static_cast<int>(library::own_global_id());
        // The kernel and the library take turns at each group's collectives.
        const int own = sycl::reduce_over_group(item.ext_oneapi_get_root_group(), 1, sycl::plus<>{});
        out[3 * id] = library::sum_over_launch(item, id) + own;
        out[3 * id + 1] = library::sum_over_work_group(item, id);
        out[3 * id + 2] = sycl::reduce_over_group(item.get_group(), 2, sycl::plus<>{});
      });
  std::vector<int> expected;
  for (int id = 0; id < size; ++id) {
    const int first = id / group * group;
    expected.insert(expected.end(), {size * (size + 1) / 2, group * (2 * first + group - 1) / 2, 2 * group});
  }
  EXPECT_EQ(results.read(), expected);
}

#ifdef SYCL_EXT_ONEAPI_WORK_GROUP_STATIC
TEST(External, FilesShareOneWorkGroupStatic) {
  const test::device_array<int> results(4);
  queue().parallel_for(sycl::nd_range<1>{4, 2}, [out = results.data()](sycl::nd_item<1> item) {
    if (item.get_group().leader()) library::of_work_group = 5 + static_cast<int>(item.get_group(0));
    sycl::group_barrier(item.get_group());
    out[item.get_global_id(0)] = library::read_of_work_group();
  });
  EXPECT_EQ(results.read(), (std::vector{5, 5, 6, 6}));
}
#endif

TEST(External, FilesShareOneDeviceGlobal) {
  const test::device_array<int> result(1);
  queue().single_task([] {
    library::shared_count += 1;
    library::add_to_shared_count(10);
  });
  library::launch_in_library(queue(), result.data());
  EXPECT_EQ(result.read().front(), 9 * 111 + 1);
}

}  // namespace
