// Times SYCL kernels and checks their results, in plain SYCL 2020, so that any implementation can build it.
//
// A program takes [scale=1] [repeats=11], where scale 1 is 2^20 work-items. Each line has a name, the median,
// least and greatest ns per work-item from submission to the end of the wait, and the check.
#pragma once

#include <sycl/sycl.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <vector>

// Sub-group kernels ask for 32 lanes. With -DSG_ATTR= they take the implementation's default.
#ifndef SG_ATTR
#define SG_ATTR [[sycl::reqd_sub_group_size(32)]]
#endif

namespace bench {

using std::size_t;
using std::uint32_t;
using item = sycl::nd_item<1>;

inline constexpr size_t group_size = 256;

template <class T>
using shared_vector = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>>;

struct session {
  size_t items;
  size_t repeats;
  sycl::queue queue{sycl::property::queue::in_order{}};
  bool is_right = true;

  sycl::nd_range<1> shape() const { return {items, group_size}; }

  template <class T, class Generate>
  shared_vector<T> generate(size_t count, Generate value_at) {
    shared_vector<T> values(count, typename shared_vector<T>::allocator_type(queue));
    for (size_t i = 0; i < count; ++i) values[i] = static_cast<T>(value_at(i));
    return values;
  }

  template <class T>
  shared_vector<T> filled(size_t count, T value) {
    return generate<T>(count, [=](size_t) { return value; });
  }

  shared_vector<uint32_t> integers() {
    return generate<uint32_t>(items, [](size_t i) { return static_cast<uint32_t>(i * 2654435761U) >> 12; });
  }

  shared_vector<uint32_t> poisoned() { return filled<uint32_t>(items, 0xdeadbeef); }

  /// `submit` returns an event. `lanes`, if given, is where the kernel leaves its sub-group size.
  template <class Submit, class Check>
  void measure(const char* name, size_t work_items, Submit submit, Check check,
               const uint32_t* lanes = nullptr) {
    for (int warm_up = 0; warm_up < 2; ++warm_up) submit().wait();  // For a JIT compiler, and page faults.
    std::vector<double> times(repeats);
    for (double& time : times) {
      const auto start = std::chrono::steady_clock::now();
      submit().wait();
      const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
      time = taken.count() / static_cast<double>(work_items);
    }
    std::sort(times.begin(), times.end());
    const bool has_passed = (lanes == nullptr || *lanes != 0) && check();
    is_right = is_right && has_passed;
    std::printf("%-14s %12.3f  min=%.3f max=%.3f %s", name, times[times.size() / 2], times.front(),
                times.back(), has_passed ? "ok" : "WRONG");
    if (lanes != nullptr) std::printf(" sg=%u", *lanes);
    std::puts("");
    std::fflush(stdout);
  }
};

/// Returns the exit status.
inline int run_all(int argc, char** argv, std::initializer_list<void (*)(session&)> benchmarks) {
  const double scale = argc > 1 ? std::strtod(argv[1], nullptr) : 1;
  const long repeats = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 11;
  if (argc > 3 || !(scale > 0 && scale <= 1024) || repeats < 1) {
    std::fprintf(stderr, "Usage: %s [scale, above 0 and up to 1024] [repeats, at least 1]\n", argv[0]);
    return 2;
  }
  session run{std::max<size_t>(1, static_cast<size_t>(scale * 4096)) * group_size,
              static_cast<size_t>(repeats)};
  for (const auto benchmark : benchmarks) benchmark(run);
  return run.is_right ? 0 : 1;
}

}  // namespace bench
