// Command graphs beside CUDA's, and queue-ordered allocation beside cudaMallocAsync.
#include <cmath>
#include <random>

#include "graphs_twins.hpp"
#include "harness.hpp"

namespace bench {
namespace {

namespace exp = sycl::ext::oneapi::experimental;
using twin::step_items;

constexpr std::size_t timed_rounds = 49;
const sycl::nd_range<1> step_shape{step_items, 256};

bool are_all(const device_array<unsigned>& counts, std::size_t each_round) {
  return counts.read() == std::vector(step_items, static_cast<unsigned>((timed_rounds + 1) * each_round));
}

void replays(unsigned steps, unsigned runs) {
  const std::vector<unsigned> zeros(step_items);
  const device_array<unsigned> ours(zeros), plain(zeros), early(zeros);
  exp::command_graph graph(queue());
  graph.begin_recording(queue());
  for (unsigned step = 0; step < steps; ++step)
    queue().parallel_for(step_shape,
                         [counts = ours.data()](sycl::nd_item<1> item) { ++counts[item.get_global_id(0)]; });
  graph.end_recording();
  const auto ready = graph.finalize();
  const auto replay = [&] {
    for (unsigned run = 0; run < runs; ++run) exp::execute_graph(queue(), ready);
    queue().wait();
  };
  const auto seconds =
      median_seconds({replay, std::bind(twin::graph_of_steps(steps, false, plain.data()), runs),
                      std::bind(twin::graph_of_steps(steps, true, early.data()), runs)},
                     timed_rounds);
  print_ratio("graph of " + std::to_string(steps) + ", " + std::to_string(runs) + " between waits",
              {seconds[0], seconds[1]}, runs, are_all(ours, steps * runs) && are_all(plain, steps * runs));
  print_ratio("    beside one with programmatic launches", {seconds[0], seconds[2]}, runs,
              are_all(early, steps * runs));
}

/// Sizes are spread evenly over the powers of two between those two.
void allocations(const std::string& name, double least_power, double most_power, bool has_kernel) {
  std::vector<std::size_t> sizes(2000);
  std::mt19937 random(1);
  for (std::size_t& each : sizes)
    each = static_cast<std::size_t>(
        std::exp2(least_power + (most_power - least_power) * std::generate_canonical<double, 32>(random)));
  const std::vector<unsigned> zeros(step_items);
  const device_array<unsigned> ours(zeros), theirs(zeros);
  const auto allocate_in_turn = [&] {
    for (const std::size_t bytes : sizes) {
      auto* const scratch =
          static_cast<unsigned*>(exp::async_malloc(queue(), sycl::usm::alloc::device, bytes));
      if (has_kernel) {
        exp::nd_launch(queue(), step_shape, [=, counts = ours.data()](sycl::nd_item<1> item) {
          scratch[item.get_global_id(0)] = ++counts[item.get_global_id(0)];
        });
      }
      exp::async_free(queue(), scratch);
    }
    queue().wait();
  };
  const auto seconds = median_seconds(
      {allocate_in_turn, [&] { twin::allocate_in_turn(sizes, has_kernel ? theirs.data() : nullptr); }},
      timed_rounds);
  const std::size_t kernels = has_kernel ? sizes.size() : 0;
  print_ratio(name + (has_kernel ? ", around a kernel" : ""), seconds, static_cast<double>(sizes.size()),
              are_all(ours, kernels) && are_all(theirs, kernels));
}

void print_all() {
  queue()
      .get_context()
      .ext_oneapi_get_default_memory_pool(queue().get_device(), sycl::usm::alloc::device)
      .increase_threshold_to(SIZE_MAX);
  std::printf("%-52s %13s %13s %7s\n", "", "Cohort", "CUDA", "ratio");
  for (const unsigned steps : {100U, 5U}) {
    for (const unsigned runs : {1U, 50U}) replays(steps, runs);
  }
  for (const bool has_kernel : {false, true}) {
    allocations("allocate and free 1 MiB", 20, 20, has_kernel);
    allocations("allocate and free 4 KiB to 256 MiB", 12, 28, has_kernel);
  }
}

}  // namespace
}  // namespace bench

int main() { return bench::run(bench::print_all); }
