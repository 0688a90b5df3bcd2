// Times Cohort's kernels and their CUDA twins in turn, on one card.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <sycl/sycl.hpp>
#include <vector>

namespace bench {

inline sycl::queue& queue() {
  static sycl::queue gpu = [] {
    try {
      sycl::queue made(sycl::gpu_selector_v, sycl::property::queue::in_order{});
      std::printf("On %s\n", made.get_device().get_info<sycl::info::device::name>().c_str());
      return made;
    } catch (const sycl::exception& missing) {
      std::fprintf(stderr, "%s\n", missing.what());
      std::exit(2);
    }
  }();
  return gpu;
}

template <class T>
class device_array {
 public:
  explicit device_array(std::size_t size) : size_(size), data_(sycl::malloc_device<T>(size, queue())) {
    poison();
  }
  explicit device_array(const std::vector<T>& values) : device_array(values.size()) {
    queue().copy(values.data(), data_, size_).wait();
  }
  device_array(const device_array&) = delete;
  device_array& operator=(const device_array&) = delete;
  ~device_array() { sycl::free(data_, queue()); }

  T* data() const { return data_; }
  void poison() const { queue().memset(data_, 0xA5, size_ * sizeof(T)).wait(); }

  std::vector<T> read() const {
    std::vector<T> values(size_);
    queue().copy(data_, values.data(), size_).wait();
    return values;
  }

 private:
  std::size_t size_;
  T* data_;
};

/// Each contender launches and waits. Returns the median seconds of each, over rounds in which they take
/// turns.
inline std::vector<double> median_seconds(const std::vector<std::function<void()>>& contenders,
                                          std::size_t rounds = 9) {
  std::vector<std::vector<double>> times(contenders.size());
  for (std::size_t round = 0; round <= rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      const auto start = std::chrono::steady_clock::now();
      contenders[i]();
      const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
      if (round != 0) times[i].push_back(took.count());  // The first loads the code.
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& each : times) {
    std::sort(each.begin(), each.end());
    medians.push_back(each[each.size() / 2]);
  }
  return medians;
}

inline int wrong_results = 0;

inline const char* verdict(bool is_right) {
  wrong_results += is_right ? 0 : 1;
  return is_right ? "ok" : "WRONG";
}

/// A row of `median_seconds`, Cohort's first, against the fastest of the others. Each did `count` things.
inline void print_ratio(const std::string& name, const std::vector<double>& seconds, double count,
                        bool is_right) {
  const double peer = *std::min_element(seconds.begin() + 1, seconds.end());
  std::printf("%-52s %10.3f us %10.3f us %7.3f  %s\n", name.c_str(), seconds[0] / count * 1e6,
              peer / count * 1e6, seconds[0] / peer, verdict(is_right));
}

/// Runs `body`, and gives the exit status: 0 only if nothing was thrown and every result was right.
template <class Body>
int run(const Body& body) {
  try {
    body();
    queue().wait_and_throw();
    return wrong_results == 0 ? 0 : 1;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
  }
}

}  // namespace bench
