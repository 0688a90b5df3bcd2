// The launches whose timeline check_recording.py expects.
#include <sys/wait.h>
#include <unistd.h>

#include <cohort/timeline.hpp>
#include <csignal>

#include "kernels/per_item.hpp"

namespace test {
namespace {

void pass_time(std::uint64_t nanoseconds) {
  const std::uint64_t start = exp::clock<exp::clock_scope::device>();
  while (exp::clock<exp::clock_scope::device>() - start < nanoseconds) {
  }
}

TEST(RecordedProgram, StillGivesItsResults) {
  const device_array<int> counts(12);
  queue().parallel_for<class late_finisher>(sycl::nd_range<2>{{2, 64 * 6}, {1, 64}},
                                            [out = counts.data()](sycl::nd_item<2> item) {
                                              if (item.get_local_linear_id() == 63) {
                                                pass_time(200'000);
                                                out[item.get_group_linear_id()] = 1;
                                              }
                                            });
  const bool some_leave = !is_checked();  // The checker rightly reports those that do.
  queue().parallel_for<class with_spans>(
      sycl::nd_range<1>{64 * 12, 64}, [some_leave, out = counts.data()](sycl::nd_item<1> item) {
        if (some_leave && item.get_local_id(0) % 4 == 3) return;
        const cohort::timeline::span marked(item.get_group(), "</script><b>\"quoted\"\\");
        const int left = sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>{});
        if (!item.get_group().leader()) return;
        pass_time(50'000);
        out[item.get_group(0)] += left;
      });
  EXPECT_EQ(counts.read(), std::vector<int>(12, some_leave ? 49 : 65));
}

TEST(RecordedProgram, RunsAGraph) {
  if (std::getenv("GRAPH") == nullptr) GTEST_SKIP();
  exp::command_graph graph(queue());
  graph.begin_recording(queue());
  queue().parallel_for<class in_graph>(sycl::nd_range<1>{64 * 5, 64},
                                       [](sycl::nd_item<1>) { pass_time(1000); });
  graph.end_recording();
  const auto ready = graph.finalize();
  for (int run = 0; run < 3; ++run) queue().ext_oneapi_graph(ready);
  EXPECT_NO_THROW(queue().wait_and_throw());
}

/// Ends the process in the way that ENDING names, after the launches above.
TEST(RecordedProgram, Ends) {
  const char* const named = std::getenv("ENDING");
  const std::string ending = named != nullptr ? named : "";
  if (ending.empty()) GTEST_SKIP();
  int* volatile nowhere = nullptr;
  if (ending == "abort") std::abort();
  if (ending == "exception") [&]() noexcept { ending.substr(99).clear(); }();
  if (ending == "host_fault") *nowhere = 1;
  if (ending == "quick_exit") std::quick_exit(3);
  if (ending.starts_with("signal ")) kill(getpid(), std::stoi(ending.substr(7)));
  if (ending == "kernel_fault") {
    queue().single_task<class faulty>([out = nowhere] { *out = 1; }).wait();
    std::exit(0);
  }
  ASSERT_EQ(ending, "fork");
  for (const bool launches : {false, !on_cuda()}) {
    if (fork() == 0) {
      if (launches) queue().single_task<class in_child>([] {});
      std::exit(0);
    }
    int status = -1;
    wait(&status);
    EXPECT_EQ(status, 0);
  }
  std::fflush(nullptr);
  _exit(HasFailure() ? 1 : 0);
}

}  // namespace
}  // namespace test
