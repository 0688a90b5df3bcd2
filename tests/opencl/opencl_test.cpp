// What is particular to OpenCL: refusals, faults, native objects, the cache, and its place among the devices.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "support/device.hpp"

#ifdef __SPIRV__
int of_driver() COHORT_SPIRV("function_that_no_driver_has");
#else
static int of_driver() { return 0; }
#endif

namespace test {
namespace {

using sycl::errc;
namespace fs = std::filesystem;

int doubled_on(sycl::queue& q, int value) {
  sycl::buffer<int> cell(&value, 1);
  q.submit([&](sycl::handler& h) {
    h.parallel_for(sycl::nd_range<1>{2, 2}, [own = sycl::accessor(cell, h)](sycl::nd_item<1> item) {
      const int sum = sycl::reduce_over_group(item.get_sub_group(), own[0], sycl::plus<>{});
      if (item.get_group().leader()) own[0] = sum;
    });
  });
  return sycl::host_accessor(cell)[0];
}

int halve_until_odd(int value) {
  return value % 2 != 0 ? value : 1 + halve_until_odd(value / 2) * halve_until_odd(value / 2);
}

class recursive;
class too_wide;

TEST(Refusal, NamesTheKernelAndSparesItsFile) {
  const device_array<int> cell(1, 12);
  expect_error(errc::kernel_not_supported,
               {"recursive cannot run", "halve_until_odd", "opencl_test.cpp:", "Use a loop"},
               [&] { queue().single_task<recursive>([at = cell.data()] { *at = halve_until_odd(*at); }); });
  expect_error(errc::kernel_not_supported, {"too_wide", "sub-groups of 64"}, [&] {
    queue().parallel_for<too_wide>(sycl::nd_range<1>{64, 64}, exp::properties{exp::sub_group_size<64>},
                                   [](sycl::nd_item<1>) {});
  });
  EXPECT_EQ(doubled_on(queue(), 21), 42);
}

class unbuildable;

TEST(Refusal, ByTheDriverShowsItsLog) {
  const device_array<int> cell(1);
  expect_error(errc::build, {"unbuildable", "Its log:", "function_that_no_driver_has"},
               [&] { queue().single_task<unbuildable>([at = cell.data()] { *at = of_driver(); }); });
  EXPECT_EQ(doubled_on(queue(), 21), 42);
}

class asserting;

TEST(Fault, IsReportedOnceAndLeavesNobodyAtABarrier) {
  const device_array<int> passed(64);
  queue().parallel_for<asserting>(sycl::nd_range<1>{64, 64}, [out = passed.data()](sycl::nd_item<1> item) {
    if (item.get_local_id(0) == 5) std::abort();
    sycl::group_barrier(item.get_group());
    out[item.get_local_id(0)] = 1;
  });
  expect_error(errc::kernel, {"asserting", "opencl_test.cpp:", "abort"}, [] { queue().wait_and_throw(); });
  EXPECT_EQ(std::ranges::count(passed.read(), 1), 63);
}

#define LOADER(name) reinterpret_cast<decltype(&::name)>(dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

TEST(Native, ObjectsAreTheQueuesOwnAndTheCallersToRelease) {
  constexpr auto opencl = sycl::backend::opencl;
  sycl::queue q;
  cl_command_queue native = sycl::get_native<opencl>(q);
  const auto handle_in = [&](cl_command_queue_info which) {
    void* found = nullptr;
    EXPECT_EQ(LOADER(clGetCommandQueueInfo)(native, which, sizeof found, static_cast<void*>(&found), nullptr),
              CL_SUCCESS);
    return found;
  };
  EXPECT_EQ(handle_in(CL_QUEUE_DEVICE), sycl::get_native<opencl>(q.get_device()));
  cl_context context = sycl::get_native<opencl>(q.get_context());
  EXPECT_EQ(handle_in(CL_QUEUE_CONTEXT), context);
  cl_command_queue in_task = nullptr;
  q.submit([&](sycl::handler& h) {
     h.host_task([&](sycl::interop_handle own) { in_task = own.get_native_queue<opencl>(); });
   }).wait();
  EXPECT_EQ(in_task, native);
  LOADER(clReleaseCommandQueue)(native);
  LOADER(clReleaseContext)(context);
  EXPECT_EQ(doubled_on(q, 4), 8);
  expect_error(errc::backend_mismatch, {"no CUDA objects"},
               [&] { sycl::get_native<sycl::backend::ext_oneapi_cuda>(q); });
}

/// The test below runs this in processes of its own.
TEST(Cache, GivesARightKernel) { EXPECT_EQ(doubled_on(queue(), 3), 6); }

TEST(Cache, IsUsedByALaterRunUnlessItIsDamaged) {
  const fs::path root = fs::path(testing::TempDir()) / ("cohort-cache-" + std::to_string(getpid()));
  const std::string command = "COHORT_CACHE=" + root.string() + " /proc/" + std::to_string(getpid()) +
                              "/exe --gtest_filter=Cache.GivesARightKernel >/dev/null";
  const auto run = [&] { return std::system(command.c_str()); };  // NOLINT(bugprone-command-processor)
  ASSERT_EQ(run(), 0);
  const fs::path file = *fs::directory_iterator(*fs::directory_iterator(root));
  const fs::file_time_type long_ago = fs::last_write_time(file) - std::chrono::hours(1);
  for (const bool is_damaged : {false, true}) {
    if (is_damaged) std::fstream(file).seekp(200) << "damage";
    fs::last_write_time(file, long_ago);
    EXPECT_EQ(run(), 0);
    EXPECT_EQ(fs::last_write_time(file) != long_ago, is_damaged);
  }
  fs::remove_all(root);
}

TEST(EveryDevice, RunsTheSameKernelAndPassesABufferOn) {
  int value = 1;
  int expected = 1;
  {
    sycl::buffer<int> cell(&value, 1);
    for (const sycl::device& each : sycl::device::get_devices()) {
      std::printf("On %s\n", each.get_info<sycl::info::device::name>().c_str());
      sycl::queue q(each);
      EXPECT_EQ(doubled_on(q, 50), 100);
      q.submit([&](sycl::handler& h) {
        h.single_task([own = sycl::accessor(cell, h)] { own[0] = own[0] * 3 + 1; });
      });
      expected = expected * 3 + 1;
    }
  }
  EXPECT_EQ(value, expected);
}

TEST(EveryDevice, ButAGpuComesAfterCohortsOwn) {
  if (const char* const chosen = std::getenv("COHORT_DEVICE"); chosen != nullptr && *chosen != 0)
    GTEST_SKIP() << "COHORT_DEVICE hides the others";
  EXPECT_EQ(sycl::device(sycl::cpu_selector_v).get_backend(), sycl::backend::ext_cohort_cpu);
  const bool has_gpu = !sycl::device::get_devices(sycl::info::device_type::gpu).empty();
  EXPECT_EQ(sycl::device().is_gpu(), has_gpu);
  EXPECT_EQ(sycl::device().get_backend() == sycl::backend::ext_cohort_cpu, !has_gpu);
}

}  // namespace
}  // namespace test
