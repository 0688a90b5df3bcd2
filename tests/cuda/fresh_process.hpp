// The driver starts once in a process and the environment is read once, so each test has a process of its
// own.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

namespace test {

/// The status with which a child that calls `body` exits, or -1 if a signal ends it.
template <class Body>
int status_of_child(const Body& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) std::exit(body());
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/// Runs expectations in a process of their own.
template <class Body>
void apart(const Body& body) {
  EXPECT_EQ(status_of_child([&] { return body(), testing::Test::HasFailure() ? 1 : 0; }), 0);
}

inline int run_each_in_fresh_process(int argc, char** argv) {
  for (const char* const name : {"COHORT_DEVICE", "COHORT_CHECK", "COHORT_SEED", "COHORT_GPU_STACK",
                                 "COHORT_SPECIALISE", "CUDA_VISIBLE_DEVICES", "ONEAPI_DEVICE_SELECTOR"})
    unsetenv(name);
  setenv("COHORT_CACHE", "/dev/null", 1);
  testing::InitGoogleTest(&argc, argv);
  if (GTEST_FLAG_GET(filter) != "*") return RUN_ALL_TESTS();
  int failures = 0;
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  for (int i = 0; i < all.total_test_suite_count(); ++i) {
    const testing::TestSuite& suite = *all.GetTestSuite(i);
    for (int j = 0; j < suite.total_test_count(); ++j) {
      const std::string name = std::string(suite.name()) + '.' + suite.GetTestInfo(j)->name();
      GTEST_FLAG_SET(filter, name);
      if (status_of_child(RUN_ALL_TESTS) == 0) continue;
      std::printf("FAILED: %s\n", name.c_str());
      ++failures;
    }
  }
  return failures == 0 ? 0 : 1;
}

}  // namespace test
