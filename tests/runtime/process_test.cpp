// The runtime in a process that forks, exits, binds its threads or blocks signals.
#include <dlfcn.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <cohort/root.hpp>
#include <csignal>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <thread>

#include "runtime/gate.hpp"

// What the parent's other threads owned is beyond a forked child's reach, so only the parent can be checked
// for leaks.
static const pid_t first_process = getpid();
extern "C" int __lsan_is_turned_off() { return getpid() != first_process ? 1 : 0; }

namespace {

using namespace std::chrono_literals;
using testing::ExitedWithCode;

template <class Task>
sycl::event host_task(sycl::queue& q, Task task) {
  return q.submit([&](sycl::handler& h) { h.host_task(task); });
}

sycl::event add(sycl::queue& q, int* value, int amount) {
  return q.single_task([=] { *value += amount; });
}

void add(sycl::queue& q, sycl::buffer<int>& values, int amount) {
  q.submit([&](sycl::handler& h) {
    const sycl::accessor value(values, h);
    h.single_task([=] { value[0] += amount; });
  });
}

/// Unlike test::on_cuda, it makes no queue.
bool has_main_opened_gpu() {
  const char* const chosen = std::getenv("COHORT_DEVICE");
  return chosen != nullptr &&
         (std::string_view(chosen).starts_with("cuda") || std::string_view(chosen).starts_with("opencl"));
}

/// Whether `body` passes in a forked child, which then exits as a program does.
template <class Body>
bool passes_in_child(const Body& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    body();
    std::exit(testing::Test::HasFailure() ? 1 : 0);
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

TEST(Fork, AChildThatOnlyExitsLeavesPendingWorkAndErrorsToItsParent) {
  sycl::queue q(test::rethrow_first, sycl::property::queue::in_order{});
  host_task(q, [] { throw std::runtime_error("the parent's"); }).wait();
  int result = 1;
  std::optional<sycl::buffer<int>> value(std::in_place, &result, 1);
  test::gate closed(q);
  add(q, *value, 1);
  EXPECT_TRUE(passes_in_child([] {}));
  EXPECT_TRUE(passes_in_child([&] { value.reset(); }));
  closed.open();
  value.reset();
  EXPECT_EQ(result, 2);
  EXPECT_THROW(q.wait_and_throw(), std::runtime_error);
}

class ForkOnCpu : public testing::Test {
 protected:
  void SetUp() override {
    if (!test::on_cpu()) GTEST_SKIP() << "a forked child cannot use its parent's driver";
  }
  sycl::queue q{test::rethrow_first, sycl::property::queue::in_order{}};
  const test::device_array<int> value{1};
};

TEST_F(ForkOnCpu, AChildUsesWhatItInheritsAndSoDoesItsChild) {
  sycl::buffer<int> total(1);
  sycl::host_accessor{total}[0] = 0;
  const auto add_one = [&](int expected) {
    add(q, value.data(), 1);
    add(q, total, 1);
    host_task(q, [&] { EXPECT_EQ(*value.data(), expected); }).wait();
    EXPECT_EQ(sycl::host_accessor{total}[0], expected);
  };
  add_one(1);
  EXPECT_TRUE(passes_in_child([&] {
    add_one(2);
    EXPECT_TRUE(passes_in_child([&] { add_one(3); }));
  }));
  add_one(2);
}

TEST_F(ForkOnCpu, AChildHasTheResultsOfKernelsThatWereUnderWay) {
  for (int i = 0; i < 200; ++i) add(q, value.data(), 1);
  EXPECT_TRUE(passes_in_child([&] { EXPECT_EQ(*value.data(), 200); }));
  q.wait();
}

TEST_F(ForkOnCpu, AChildIsRefusedResultsThatOnlyItsParentWillHave) {
  sycl::buffer<int> written(1);
  sycl::host_accessor{written}[0] = 0;
  sycl::buffer<int> held(1);
  std::optional<sycl::host_accessor<int>> holder(held);
  (*holder)[0] = 1;
  test::gate closed(q);
  sycl::event pending = add(q, value.data(), 100);
  add(q, written, 1);
  EXPECT_TRUE(passes_in_child([&] {
    const std::vector<std::string> why{"forked", "Wait for the queue"};
    test::expect_error(sycl::errc::runtime, why, [&] { pending.wait(); });
    test::expect_error(sycl::errc::runtime, why, [&] { q.ext_oneapi_submit_barrier({pending}); });
    test::expect_error(sycl::errc::runtime, why, [&] { sycl::host_accessor{written}; });
    add(q, value.data(), 1).wait();
    EXPECT_EQ(*value.data(), 1);
    add(q, held, 1);
    (*holder)[0] = 10;
    holder.reset();
    EXPECT_EQ(sycl::host_accessor{held}[0], 11);
  }));
  closed.open();
  q.wait();
  EXPECT_EQ(*value.data(), 100);
}

TEST_F(ForkOnCpu, WhileOtherThreadsSubmit) {
#if defined(__SANITIZE_ADDRESS__) && !defined(__clang__)
  GTEST_SKIP() << "g++'s AddressSanitizer leaves its allocator locked in the child";
#endif
  const auto use_everything = [&] {
    int* const own = sycl::malloc_shared<int>(1, q);
    *own = 0;
    sycl::buffer<int> temporary(own, 1);
    add(q, temporary, 1);
    host_task(q, [] {}).wait();
    EXPECT_EQ(sycl::host_accessor{temporary}[0], 1);
    temporary = sycl::buffer<int>(1);
    add(q, own, 1);
    sycl::free(own, q);
  };
  std::vector<std::jthread> others;
  others.reserve(3);
  for (int i = 0; i < 3; ++i) {
    others.emplace_back([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) use_everything();
    });
  }
  for (int i = 0; i < 20; ++i) EXPECT_TRUE(passes_in_child(use_everything));
}

void submit_late(const char* name) {
  sycl::queue q([](const sycl::exception_list&) {});
  host_task(q, [name] {
    std::this_thread::sleep_for(20ms);
    throw std::runtime_error(name);
  });
}

struct submits_when_destroyed {
  const char* name;
  ~submits_when_destroyed() { submit_late(name); }
};

TEST(ExitDeathTest, WorkFromDestructorsAndHandlersEndsAndItsErrorsAreReported) {
  const auto exit_with_late_work = [] {
    // Both come before the first queue, and so run after the runtime's own handler.
    static const submits_when_destroyed global{"static"};
    std::atexit([] { submit_late("atexit"); });
    static thread_local const submits_when_destroyed own{"thread_local"};
    sycl::queue q;
    host_task(q, [] {
      std::this_thread::sleep_for(100ms);
      submit_late("nested");
    });
    std::exit(0);
  };
  EXPECT_EXIT(exit_with_late_work(), ExitedWithCode(1), "thread_local.*nested.*atexit.*static");
}

TEST(AddressSpaceDeathTest, TheLargestRootLaunchOnFibersFitsUnderALimit) {
  if (has_main_opened_gpu()) GTEST_SKIP() << "a GPU has no fibers";
  const auto exit_with_failures = [] {
    setenv("COHORT_FIBERS", "1", 1);
    const test::device_array<std::size_t> counts(2);
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlimit limit{pages * static_cast<rlim_t>(getpagesize()) + (rlim_t{4} << 30), RLIM_INFINITY};
    setrlimit(RLIMIT_AS, &limit);
    for (const std::size_t group_size : {256U, 100U}) {
      cohort::launch_resident(test::queue(), {group_size}, [out = counts.data()](sycl::nd_item<1> item) {
        const auto root = item.ext_oneapi_get_root_group();
        const std::size_t present = sycl::reduce_over_group(root, std::size_t{1}, sycl::plus<>{});
        if (item.get_global_id(0) != 0) return;
        out[0] = present;
        out[1] = item.get_global_range(0);
      });
      const std::vector<std::size_t> found = counts.read();
      if (found[0] != found[1] || found[0] < 1000) _exit(1);
    }
    _exit(0);
  };
  EXPECT_EXIT(exit_with_failures(), ExitedWithCode(0), "");
}

int processors_of_this_thread() {
  cpu_set_t mask;
  return sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : 0;
}

void bind_to_current_processor() {
  cpu_set_t mask{};
  CPU_SET(static_cast<std::size_t>(sched_getcpu()), &mask);
  sched_setaffinity(0, sizeof mask, &mask);
}

/// As a host task after a kernel finds it.
int processors_of_host_task(sycl::queue& q) {
  int processors = 0;
  test::gate closed(q);
  q.single_task([] {});
  sycl::event counted = host_task(q, [&] { processors = processors_of_this_thread(); });
  closed.open();
  counted.wait();
  return processors;
}

enum class first_queue { before_region, in_region, after_region };

/// Exits with 0 if the runtime has the processors that the process had before OpenMP bound its threads.
[[noreturn]] void exit_after_openmp(const char* library, first_queue made) {
  static const int given = processors_of_this_thread();
  // Both runtimes have GCC's entry point.
  const auto run_region = reinterpret_cast<void (*)(void (*)(void*), void*, unsigned, unsigned)>(
      dlsym(dlopen(library, RTLD_NOW), "GOMP_parallel"));
  const auto check = [](void*) {
    sycl::queue q(sycl::property::queue::in_order{});
    const int threads = static_cast<int>(q.get_device().get_info<sycl::info::device::max_compute_units>());
    std::fprintf(stderr, "threads: %d.", threads);
    _exit(processors_of_host_task(q) == given ? 0 : 1);
  };
  if (made == first_queue::in_region) run_region(check, nullptr, 1, 0);
  if (made == first_queue::after_region) run_region([](void*) {}, nullptr, 1, 0);
  check(nullptr);
  std::abort();
}

/// A death test's child runs the test up to its own statement, and here must make no queue on the way.
std::string expected_threads() {
  if (std::getenv("OMP_PROC_BIND") != nullptr) return "";
  return "threads: " + std::to_string(sycl::device().get_info<sycl::info::device::max_compute_units>()) +
         "\\.";
}

void expect_all_processors_beside(const char* library) {
  const std::string threads = expected_threads();
  setenv("OMP_PROC_BIND", "true", 1);
  for (const auto made : {first_queue::before_region, first_queue::in_region, first_queue::after_region})
    EXPECT_EXIT(exit_after_openmp(library, made), ExitedWithCode(0), threads);
  unsetenv("OMP_PROC_BIND");
}

TEST(AffinityDeathTest, GccsOpenMpBindsOnlyItsOwnThreads) { expect_all_processors_beside("libgomp.so.1"); }

TEST(AffinityDeathTest, LlvmsOpenMpBindsOnlyItsOwnThreads) {
  if (dlopen("libomp.so.5", RTLD_NOW) == nullptr) GTEST_SKIP() << "libomp is not installed";
  expect_all_processors_beside("libomp.so.5");
}

TEST(AffinityDeathTest, AMaskThatTheProcessWasGivenStands) {
  if (has_main_opened_gpu()) GTEST_SKIP() << "the driver has started threads already";
  const auto exit_with_processors = [] {
    bind_to_current_processor();
    std::exit(processors_of_host_task(test::queue()));
  };
  EXPECT_EXIT(exit_with_processors(), ExitedWithCode(1), "");
}

TEST(Affinity, AHostTaskAfterAKernelHasEveryProcessor) {
  EXPECT_EQ(processors_of_host_task(test::queue()), processors_of_this_thread());
}

TEST(ThreadStateDeathTest, TheRoundingOfTheFirstQueuesMakerIsNotInherited) {
  const auto exit_with_failures = [] {
    std::fesetround(FE_UPWARD);
    const test::device_array<float> sum(1, 1.0F);
    test::queue().single_task([out = sum.data()] { *out += 1e-10F; });
    host_task(test::queue(), [] { std::fesetround(FE_DOWNWARD); });
    int rounding = 0;
    host_task(test::queue(), [&] { rounding = std::fegetround(); });
    _exit(sum.read().front() == 1.0F && rounding == FE_TONEAREST ? 0 : 1);
  };
  EXPECT_EXIT(exit_with_failures(), ExitedWithCode(0), "");
}

TEST(ThreadState, ASignalThatTheProgramBlocksLaterWaitsForIt) {
  if (!test::on_cpu()) GTEST_SKIP() << "the driver has threads of its own";
  const auto is_blocked_in_task = [] {
    sigset_t blocked;
    host_task(test::queue(), [&] { pthread_sigmask(SIG_SETMASK, nullptr, &blocked); }).wait();
    return sigismember(&blocked, SIGUSR1) == 1;
  };
  EXPECT_FALSE(is_blocked_in_task());
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
  kill(getpid(), SIGUSR1);
  EXPECT_TRUE(is_blocked_in_task());
  int received = 0;
  sigwait(&awaited, &received);
  EXPECT_EQ(received, SIGUSR1);
  pthread_sigmask(SIG_UNBLOCK, &awaited, nullptr);
}

}  // namespace
