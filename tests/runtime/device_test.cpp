// Platforms, devices, selectors, contexts, and how queues are made from them.
#include "support/device.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <unordered_set>

namespace {

namespace info = sycl::info::device;
using sycl::errc;
using test::expect_error;

TEST(Platform, EveryDeviceIsInExactlyOne) {
  std::vector<sycl::device> listed;
  for (const sycl::platform& platform : sycl::platform::get_platforms()) {
    EXPECT_EQ(platform.get_info<sycl::info::platform::vendor>(), "Cohort");
    EXPECT_EQ(platform.get_devices(sycl::info::device_type::automatic).size(), 1U);
    EXPECT_TRUE(platform.get_devices(sycl::info::device_type::accelerator).empty());
    for (const sycl::device& device : platform.get_devices()) {
      EXPECT_TRUE(device.get_platform() == platform);
      EXPECT_EQ(device.get_backend(), platform.get_backend());
      listed.push_back(device);
    }
  }
  EXPECT_TRUE(listed == sycl::device::get_devices());
  EXPECT_EQ(std::unordered_set(listed.begin(), listed.end()).size(), listed.size());
}

TEST(Device, MeetsTheSpecificationsMinimums) {
  const sycl::device device;
  EXPECT_NE(device.is_cpu(), device.is_gpu());
  EXPECT_NE(device.get_info<info::name>(), "");
  EXPECT_GE(device.get_info<info::max_compute_units>(), 1U);
  EXPECT_GE(device.get_info<info::local_mem_size>(), 32U * 1024);
  EXPECT_LE(device.get_info<info::max_mem_alloc_size>(), device.get_info<info::global_mem_size>());
  EXPECT_EQ(device.get_info<info::max_work_item_sizes<3>>()[2], device.get_info<info::max_work_group_size>());
  EXPECT_EQ(std::ranges::count(device.get_info<info::sub_group_sizes>(), test::sub_group_size()), 1);
}

TEST(Device, IsTheOneThatTheEnvironmentNames) {
  const std::map<std::string, std::uint32_t> lanes{
      {"cpu", 32}, {"cuda", 32}, {"sim:nvidia", 32}, {"sim:amd", 64}, {"sim:intel", 16}};
  const char* const variable = std::getenv("COHORT_DEVICE");
  const std::string chosen = variable == nullptr ? "" : variable;
  if (!lanes.contains(chosen)) GTEST_SKIP() << "COHORT_DEVICE names no kind of device";
  EXPECT_EQ(sycl::platform::get_platforms().size(), 1U);
  EXPECT_EQ(sycl::device().is_cpu(), chosen == "cpu");
  EXPECT_EQ(sycl::device().has(sycl::aspect::emulated), chosen.starts_with("sim:"));
  EXPECT_EQ(test::on_cuda(), chosen == "cuda");
  const char* const size = std::getenv("COHORT_SUB_GROUP_SIZE");
  const bool is_resized = chosen == "cpu" && size != nullptr && *size != '\0';
  EXPECT_EQ(test::sub_group_size(), is_resized ? std::stoul(size) : lanes.at(chosen));
}

TEST(Selector, TakesTheHighestScore) {
  const sycl::device last = sycl::device::get_devices().back();
  EXPECT_TRUE(sycl::device([&](const sycl::device& each) { return each == last ? 1 : 0; }) == last);
  const sycl::device usual;
  EXPECT_TRUE(sycl::device(usual.is_gpu() ? sycl::gpu_selector_v : sycl::cpu_selector_v) == usual);
  EXPECT_TRUE(sycl::device(sycl::aspect_selector(sycl::aspect::fp64)) == usual);
}

TEST(Selector, ThatAcceptsNothingListsTheCandidates) {
  const std::string name = sycl::device().get_info<info::name>();
  expect_error(errc::runtime, {name}, [] { return sycl::device(sycl::accelerator_selector_v); });
  expect_error(errc::runtime, {name},
               [] { return sycl::queue(sycl::aspect_selector({}, {sycl::aspect::fp64})); });
}

TEST(Context, QueuesShareTheDefaultOneUnlessGivenAnother) {
  const sycl::device device;
  EXPECT_TRUE(sycl::queue().get_context() == device.get_platform().khr_get_default_context());
  const sycl::context own(device);
  EXPECT_TRUE(own != sycl::queue().get_context());
  EXPECT_TRUE(own.get_devices() == std::vector{device});
  EXPECT_TRUE(sycl::queue(own, device).get_context() == own);
}

TEST(Context, NeedsADevice) {
  expect_error(errc::invalid, {"at least one"}, [] { return sycl::context(std::vector<sycl::device>{}); });
}

TEST(Queue, KeepsItsPropertiesAndItsIdentity) {
  using sycl::property::queue::in_order;
  const sycl::queue plain;
  EXPECT_FALSE(plain.is_in_order());
  expect_error(errc::invalid, {"property"}, [&] { plain.get_property<in_order>(); });
  EXPECT_TRUE(test::queue().has_property<in_order>());
  EXPECT_TRUE(sycl::queue(plain) == plain);
  EXPECT_TRUE(sycl::queue() != plain);
}

TEST(CpuAndGpu, DoNotShareAContext) {
  if (sycl::platform::get_platforms().size() < 2) GTEST_SKIP() << "needs the CPU and a GPU";
  const sycl::device cpu(sycl::cpu_selector_v);
  const sycl::device gpu;
  EXPECT_TRUE(gpu.is_gpu());
  expect_error(errc::invalid, {"one platform"}, [&] { return sycl::context(std::vector{cpu, gpu}); });
  expect_error(errc::invalid, {"in its context"}, [&] { return sycl::queue(sycl::context(cpu), gpu); });
  expect_error(errc::invalid, {"in its context"}, [&] { sycl::malloc_device(4, gpu, sycl::context(cpu)); });
}

}  // namespace
