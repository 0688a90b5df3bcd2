// What can be asked about a kernel before its first launch.
#include "support/device.hpp"

namespace {

namespace exp = test::exp;
namespace query = exp::info::kernel_queue_specific;
using test::queue;
using test::oneapi::get_kernel_info;

class sized_by_query;
class resident;
class never_defined;

TEST(KernelQuery, LimitsHoldForTheLaunch) {
  const sycl::device device = queue().get_device();
  const sycl::kernel_id name = sycl::get_kernel_id<sized_by_query>();
  EXPECT_NE(std::string(name.get_name()).find("sized_by_query"), std::string::npos);
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue().get_context()).get_kernel(name);
  const std::size_t most = kernel.get_info<sycl::info::kernel_device_specific::work_group_size>(device);
  EXPECT_EQ(most, (get_kernel_info<sized_by_query, query::max_work_group_size>(queue())));
  const std::vector<std::size_t> expected{
      kernel.ext_oneapi_get_info<query::max_sub_group_size>(queue(), sycl::range{most}),
      kernel.ext_oneapi_get_info<query::num_sub_groups>(queue(), sycl::range{most})};

  const test::device_array<std::size_t> seen(2);
  queue().parallel_for<sized_by_query>(sycl::nd_range<1>{most, most},
                                       [out = seen.data()](sycl::nd_item<1> item) {
                                         if (item.get_local_id(0) != 0) return;
                                         out[0] = item.get_sub_group().get_max_local_range()[0];
                                         out[1] = item.get_sub_group().get_group_linear_range();
                                       });
  EXPECT_EQ(seen.read(), expected);
}

TEST(KernelQuery, ResidentLimitIsExact) {
  const auto limit_at = [](std::size_t items, std::size_t local_bytes) {
    return get_kernel_info<resident, query::max_num_work_groups>(queue(), sycl::range{items}, local_bytes);
  };
  const std::size_t local_bytes = sycl::device().get_info<sycl::info::device::local_mem_size>();
  const std::size_t limit = limit_at(128, 0);
  ASSERT_GT(limit, 0U);
  EXPECT_TRUE(test::on_opencl() ? limit == 1 : limit_at(128, local_bytes / 2) < limit) << limit;
  EXPECT_EQ(limit_at(128, local_bytes + 1), 0U);
  EXPECT_EQ(limit_at(1 << 20, 0), 0U);
  test::expect_error(sycl::errc::invalid, {"at least 1"}, [&] { limit_at(0, 0); });

  const auto launch = [](std::size_t groups) {
    queue().parallel_for<resident>(sycl::nd_range<1>{groups * 128, 128}, exp::properties{exp::use_root_sync},
                                   [](sycl::nd_item<1>) {});
    queue().wait_and_throw();
  };
  EXPECT_NO_THROW(launch(limit));
  test::expect_error(sycl::errc::nd_range,
                     {std::to_string(limit + 1), "at most " + std::to_string(limit), "max_num_work_groups"},
                     [&] { launch(limit + 1); });
}

TEST(KernelQuery, UnknownNameIsRefused) {
  test::expect_error(sycl::errc::invalid, {"never_defined", "parallel_for"},
                     [] { sycl::get_kernel_id<never_defined>(); });
}

}  // namespace
