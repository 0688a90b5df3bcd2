// What an nd_range kernel with no collective costs over the same loop on threads of one's own.
#include <sycl/sycl.hpp>

#include <algorithm>
#include <barrier>
#include <chrono>
#include <cstdio>
#include <limits>
#include <thread>
#include <vector>

namespace {

using std::size_t;

constexpr double ratio_limit = 1.2;
constexpr size_t group_size = 256;

struct triad {
  float* a;
  const float* b;
  const float* c;

  void operator()(size_t i) const { a[i] = b[i] + 3.F * c[i]; }
};

/// The peer. Its threads persist, each takes an equal share, and the caller is one of them.
class threaded_loop {
 public:
  threaded_loop(triad body, size_t items, unsigned threads)
      : body_(body), items_(items), threads_(threads), meeting_(threads) {
    for (unsigned index = 1; index < threads; ++index) {
      helpers_.emplace_back([this, index] {
        while (take_part(index)) {
        }
      });
    }
  }

  ~threaded_loop() {
    is_closing_ = true;
    meeting_.arrive_and_wait();
  }

  void run() { take_part(0); }

 private:
  bool take_part(unsigned index) {
    meeting_.arrive_and_wait();
    if (is_closing_) return false;
    const triad body = body_;
    const size_t end = items_ * (index + 1) / threads_;
    for (size_t i = items_ * index / threads_; i < end; ++i) body(i);
    meeting_.arrive_and_wait();
    return true;
  }

  triad body_;
  size_t items_;
  unsigned threads_;
  bool is_closing_ = false;
  std::barrier<> meeting_;
  std::vector<std::jthread> helpers_;
};

/// The least of a few runs, in ns per item.
template <class Run>
double best_time(size_t items, Run run) {
  double best = std::numeric_limits<double>::infinity();
  for (int repeat = 0; repeat < 8; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    run();
    const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
    best = std::min(best, taken.count() / static_cast<double>(items));
  }
  return best;
}

/// Returns whether both computed the right values.
bool compare(sycl::queue& queue, size_t items) {
  float* const a = sycl::malloc_shared<float>(3 * items, queue);
  if (a == nullptr) {
    std::fprintf(stderr, "There is no memory for %zu items\n", items);
    return false;
  }
  float* const b = a + items;
  float* const c = b + items;
  for (size_t i = 0; i < items; ++i) {
    b[i] = static_cast<float>(i % 97);
    c[i] = static_cast<float>(i % 31);
  }
  const triad body{a, b, c};
  threaded_loop peer(body, items, queue.get_device().get_info<sycl::info::device::max_compute_units>());
  const auto launch = [&] {
    queue
        .parallel_for(sycl::nd_range<1>{items, group_size},
                      [=](sycl::nd_item<1> it) { body(it.get_global_id(0)); })
        .wait();
  };

  bool is_right = true;
  const auto checked_time = [&](auto run) {
    std::fill_n(a, items, -1.F);
    const double time = best_time(items, run);
    for (size_t i = 0; i < items; ++i) is_right = is_right && a[i] == b[i] + 3.F * c[i];
    return time;
  };
  double kernel_time = std::numeric_limits<double>::infinity();
  double loop_time = kernel_time;
  for (int round = 0; round < 10; ++round) {  // In turns, so that both meet the same disturbances.
    kernel_time = std::min(kernel_time, checked_time(launch));
    loop_time = std::min(loop_time, checked_time([&] { peer.run(); }));
  }
  std::printf("%10zu %10.3f %10.3f %6.2f %6.2f  %s\n", items, kernel_time, loop_time, kernel_time / loop_time,
              ratio_limit, is_right ? "ok" : "WRONG");
  sycl::free(a, queue);
  return is_right;
}

}  // namespace

int main() {
  sycl::queue queue{sycl::cpu_selector_v, sycl::property::queue::in_order{}};
  std::printf("%10s %10s %10s %6s %6s\n", "items", "kernel, ns", "loop, ns", "ratio", "limit");
  const bool is_right_in_cache = compare(queue, size_t{1} << 20);
  const bool is_right_in_memory = compare(queue, size_t{1} << 24);
  return is_right_in_cache && is_right_in_memory ? 0 : 1;
}
