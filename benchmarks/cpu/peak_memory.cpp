// Memory should follow the resident work-groups, not the size of a launch or the number of submissions.
//
// Each case runs in a process of its own, and is charged with all its resident memory but the user's data.
#include <sycl/sycl.hpp>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace {

using std::size_t;
using std::uint32_t;

constexpr double limit_mib = 256;
constexpr size_t items = size_t{1} << 30;
constexpr size_t group_size = 1024;
constexpr size_t groups = items / group_size;
constexpr uint32_t submissions = 1'000'000;

/// Has `submit(queue, out)` write each work-group's id to its place in `out`.
template <class Submit>
bool numbers_every_group(Submit submit) {
  sycl::queue queue{sycl::cpu_selector_v};
  auto* const out = sycl::malloc_shared<uint32_t>(groups, queue);
  if (out == nullptr) return false;
  std::fill_n(out, groups, UINT32_MAX);
  submit(queue, out).wait();
  bool is_right = true;
  for (size_t group = 0; group < groups; ++group) is_right = is_right && out[group] == group;
  sycl::free(out, queue);
  return is_right;
}

bool plain_launch() {
  return numbers_every_group([](sycl::queue& queue, uint32_t* out) {
    return queue.parallel_for(sycl::nd_range<1>{items, group_size}, [=](sycl::nd_item<1> it) {
      const size_t group = it.get_group(0);
      if (it.get_local_id(0) == group % group_size) out[group] = static_cast<uint32_t>(group);
    });
  });
}

bool launch_with_barrier() {
  return numbers_every_group([](sycl::queue& queue, uint32_t* out) {
    return queue.submit([&](sycl::handler& handler) {
      const sycl::local_accessor<uint32_t, 1> passed{sycl::range<1>{1}, handler};
      handler.parallel_for(sycl::nd_range<1>{items, group_size}, [=](sycl::nd_item<1> it) {
        if (it.get_local_id(0) == group_size - 1) passed[0] = static_cast<uint32_t>(it.get_group(0));
        sycl::group_barrier(it.get_group());
        if (it.get_local_id(0) == 0) out[it.get_group(0)] = passed[0];
      });
    });
  });
}

bool many_submissions(const sycl::property_list& properties) {
  sycl::queue queue{sycl::cpu_selector_v, properties};
  auto* const count = sycl::malloc_shared<uint32_t>(1, queue);
  if (count == nullptr) return false;
  *count = 0;
  for (uint32_t i = 0; i < submissions; ++i) {
    queue.single_task([=] {
      ++sycl::atomic_ref<uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::device>(*count);
    });
  }
  queue.wait();
  const bool is_right = *count == submissions;
  sycl::free(count, queue);
  return is_right;
}

/// Returns whether `run` gave the right result.
bool measure(const char* name, size_t user_bytes, bool (*run)()) {
  std::fflush(stdout);
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = fork();
  if (child == 0) std::exit(run() ? 0 : 1);
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) != child) {
    std::perror(name);
    return false;
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  const double mib = (static_cast<double>(usage.ru_maxrss) - static_cast<double>(user_bytes) / 1024) / 1024;
  std::printf("%-36s %9.1f %9.3f %8.1f  %s\n", name, mib, mib / limit_mib, taken.count(),
              status == 0 ? "ok" : "WRONG");
  return status == 0;
}

}  // namespace

int main() {
  std::printf("%-36s %9s %9s %8s\n", "", "peak, MiB", "/ 256 MiB", "time, s");
  const bool results[] = {
      measure("2^30 work-items", groups * sizeof(uint32_t), plain_launch),
      measure("2^30 work-items with a barrier", groups * sizeof(uint32_t), launch_with_barrier),
      measure("a million submissions, in order", 0,
              [] { return many_submissions({sycl::property::queue::in_order{}}); }),
      measure("a million submissions, out of order", 0, [] { return many_submissions({}); })};
  return std::ranges::count(results, false) == 0 ? 0 : 1;
}
