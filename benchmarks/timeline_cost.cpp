// What recording costs: one kernel with work-groups of about 20 us, with and without the timeline's code, in
// one program. Run it with COHORT_TIMELINE set.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <sycl/sycl.hpp>
#include <vector>

constexpr std::size_t group_size = 256;

/// `steps` links of a chain that no compiler can shorten.
inline std::uint32_t chain(std::uint32_t value, int steps) {
  for (int step = 0; step < steps; ++step) value = (value ^ value >> 15) * 0x2C1B3C6D + 1;
  return value;
}

void launch_recorded(sycl::queue& q, std::uint32_t* out, std::size_t items, int steps);
void launch_plain(sycl::queue& q, std::uint32_t* out, std::size_t items, int steps);

// The file is compiled twice: with --timeline for the first of these, and without for the second and for
// main.
#ifdef COHORT_WITH_TIMELINE
#define LAUNCH launch_recorded
#else
#define LAUNCH launch_plain
#endif

void LAUNCH(sycl::queue& q, std::uint32_t* out, std::size_t items, int steps) {
  q.parallel_for(sycl::nd_range<1>{items, group_size}, [=](sycl::nd_item<1> item) {
    out[item.get_global_id(0)] = chain(static_cast<std::uint32_t>(item.get_global_id(0)), steps);
  });
  q.wait_and_throw();
}

#ifndef COHORT_WITH_TIMELINE
int main() {
  if (std::getenv("COHORT_TIMELINE") == nullptr) {
    std::fputs("Set COHORT_TIMELINE to a file, or there is nothing to measure.\n", stderr);
    return 2;
  }
  sycl::queue q(sycl::property::queue::in_order{});
  const bool is_gpu = !q.get_device().has(sycl::aspect::host_debuggable);
  constexpr std::size_t waves = 100;
  const std::size_t resident =
      q.get_device().get_info<sycl::info::device::max_compute_units>() * (is_gpu ? 8 : 1);
  const std::size_t items = waves * resident * group_size;
  auto* const out = sycl::malloc_device<std::uint32_t>(items, q);
  const auto microseconds_a_group = [&](auto launch, int steps) {
    const auto start = std::chrono::steady_clock::now();
    launch(q, out, items, steps);
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() /
           waves;
  };

  int steps = 100;
  for (int round = 0; round < 6; ++round)
    steps = std::max(1, static_cast<int>(steps * 20 / microseconds_a_group(launch_plain, steps)));
  std::vector<double> plain;
  std::vector<double> recorded;
  bool is_right = true;
  for (int round = 0; round < (is_gpu ? 15 : 201); ++round) {
    plain.push_back(microseconds_a_group(launch_plain, steps));
    q.memset(out + items - 1, 0, sizeof *out).wait();
    recorded.push_back(microseconds_a_group(launch_recorded, steps));
    std::uint32_t last = 0;
    q.copy(out + items - 1, &last, 1).wait();
    is_right = is_right && last == chain(static_cast<std::uint32_t>(items - 1), steps);
  }
  sycl::free(out, q);
  std::sort(plain.begin(), plain.end());
  std::sort(recorded.begin(), recorded.end());
  const std::size_t median = plain.size() / 2;
  std::printf("On %s a work-group takes %.2f us, and %.2f us when recorded: ratio %.3f  %s\n",
              q.get_device().get_info<sycl::info::device::name>().c_str(), plain[median], recorded[median],
              recorded[median] / plain[median], is_right ? "ok" : "WRONG");
  return is_right ? 0 : 1;
}
#endif
