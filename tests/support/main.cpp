// Runs the tests on the device that COHORT_DEVICE names.
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <sycl/device.hpp>
#include <sycl/exception.hpp>

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  testing::InitGoogleTest(&argc, argv);
  // A forked child would have none of the runtime's threads.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const char* const chosen = std::getenv("COHORT_DEVICE");
  const std::string_view name = chosen != nullptr ? chosen : "";
  if (name.starts_with("cuda") || name.starts_with("opencl")) {
    try {
      std::printf("On %s\n", sycl::device().get_info<sycl::info::device::name>().c_str());
    } catch (const sycl::exception& missing) {
      std::printf("Skipped: %s\n", missing.what());
      return skipped;
    }
  }
  return RUN_ALL_TESTS();
}
