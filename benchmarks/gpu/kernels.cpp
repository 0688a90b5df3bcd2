// Plain kernels and the cost of a submission, beside the same in CUDA.
#include <numeric>
#include <random>

#include "harness.hpp"
#include "kernels_twins.hpp"

namespace bench {
namespace {

namespace exp = sycl::ext::oneapi::experimental;
using twin::group_size;

/// Small whole numbers, so that every sum is exact in any order.
std::vector<float> random_values(std::size_t size, unsigned seed) {
  std::minstd_rand engine(seed);
  std::vector<float> values(size);
  for (float& each : values) each = static_cast<float>(engine() % 13) - 4;
  return values;
}

template <class Submit, class Twin, class Check>
void compare(const char* name, int repeats, Submit submit, Twin run_twin, Check is_right) {
  const auto ours = [&] {
    for (int i = 0; i < repeats; ++i) submit();
    queue().wait();
  };
  const std::vector<double> seconds = median_seconds({ours, [&] { run_twin(repeats); }}, 41);
  std::printf("%-20s %12.2f %12.2f %7.3f  %s\n", name, seconds[0] / repeats * 1e6, seconds[1] / repeats * 1e6,
              seconds[0] / seconds[1], verdict(is_right()));
}

void triad() {
  constexpr std::size_t size = std::size_t{1} << 26;
  const std::vector<float> b = random_values(size, 1);
  const std::vector<float> c = random_values(size, 2);
  const device_array<float> on_b(b), on_c(c), ours(size), theirs(size);
  const auto kernel = [a = ours.data(), b = on_b.data(), c = on_c.data()](sycl::nd_item<1> item) {
    const std::size_t i = item.get_global_id(0);
    a[i] = b[i] + 3.F * c[i];
  };
  std::vector<float> expected(size);
  for (std::size_t i = 0; i < size; ++i) expected[i] = b[i] + 3.F * c[i];
  compare(
      "triad", 20, [&] { queue().parallel_for(sycl::nd_range<1>{size, group_size}, kernel); },
      [&](int repeats) { twin::triad(theirs.data(), on_b.data(), on_c.data(), size, repeats); },
      [&] { return ours.read() == expected && theirs.read() == expected; });
}

void shuffle_reduction() {
  constexpr std::size_t size = std::size_t{1} << 26;
  constexpr std::size_t items = size / 8;
  const std::vector<float> values = random_values(size, 3);
  const device_array<float> input(values), ours(items / 32), theirs(items / 32);
  const auto kernel = [in = input.data(), end = values.size(), sums = ours.data()](sycl::nd_item<1> item) {
    const sycl::sub_group lanes = item.get_sub_group();
    float sum = 0;
    for (std::size_t i = item.get_global_id(0); i < end; i += item.get_global_range(0)) sum += in[i];
    for (unsigned delta = 16; delta != 0; delta /= 2) sum += sycl::shift_group_left(lanes, sum, delta);
    if (lanes.leader()) sums[item.get_global_id(0) / 32] = sum;
  };
  std::vector<float> expected(items / 32);
  for (std::size_t i = 0; i < size; ++i) expected[i % items / 32] += values[i];
  compare(
      "shuffle reduction", 40, [&] { queue().parallel_for(sycl::nd_range<1>{items, group_size}, kernel); },
      [&](int repeats) {
        twin::shuffle_reduction(input.data(), size, theirs.data(), items / group_size, repeats);
      },
      [&] { return ours.read() == expected && theirs.read() == expected; });
}

void submit_product(const float* a, const float* b, float* c, int side) {
  constexpr int tile = twin::tile;
  const auto extent = static_cast<std::size_t>(side);
  queue().submit([&](sycl::handler& h) {
    const sycl::local_accessor<float> tile_a(tile * tile, h), tile_b(tile * tile, h);
    h.parallel_for(sycl::nd_range<2>{{extent, extent}, {tile, tile}}, [=](sycl::nd_item<2> item) {
      const auto x = static_cast<int>(item.get_local_id(1));
      const auto y = static_cast<int>(item.get_local_id(0));
      const auto column = static_cast<int>(item.get_global_id(1));
      const auto row = static_cast<int>(item.get_global_id(0));
      float sum = 0;
      for (int start = 0; start < side; start += tile) {
        tile_a[y * tile + x] = a[row * side + start + x];
        tile_b[y * tile + x] = b[(start + y) * side + column];
        sycl::group_barrier(item.get_group());
        for (int k = 0; k < tile; ++k) sum += tile_a[y * tile + k] * tile_b[k * tile + x];
        sycl::group_barrier(item.get_group());
      }
      c[row * side + column] = sum;
    });
  });
}

void matrix_product() {
  constexpr std::size_t side = 2048;
  const std::vector<float> a = random_values(side * side, 4);
  const std::vector<float> b = random_values(side * side, 5);
  const device_array<float> on_a(a), on_b(b), ours(side * side), theirs(side * side);
  const auto is_right = [&] {
    const std::vector<float> c = ours.read();
    for (std::size_t i = 0; i < c.size(); i += 1009) {
      float sum = 0;
      for (std::size_t k = 0; k < side; ++k) sum += a[i / side * side + k] * b[k * side + i % side];
      if (c[i] != sum) return false;
    }
    return c == theirs.read();
  };
  compare(
      "tiled matrix product", 3, [&] { submit_product(on_a.data(), on_b.data(), ours.data(), side); },
      [&](int repeats) { twin::matrix_product(on_a.data(), on_b.data(), theirs.data(), side, repeats); },
      is_right);
}

template <class Submit>
void submissions(const char* name, Submit submit) {
  const device_array<unsigned> counts(std::vector<unsigned>(2, 0));
  const auto kernel = [count = counts.data()](sycl::nd_item<1>) { ++*count; };
  compare(
      name, 5000, [&] { submit(sycl::nd_range<1>{1, 1}, kernel); },
      [&](int repeats) { twin::count_launches(counts.data() + 1, repeats); },
      [&] { return counts.read()[0] == counts.read()[1] && counts.read()[0] != 0; });
}

}  // namespace
}  // namespace bench

int main() {
  using namespace bench;
  return run([] {
    sycl::queue& q = queue();
    std::printf("%-20s %12s %12s %7s\n", "", "Cohort, us", "CUDA, us", "ratio");
    triad();
    shuffle_reduction();
    matrix_product();
    submissions("submission", [&](auto shape, const auto& kernel) { q.parallel_for(shape, kernel); });
    submissions("event-free launch",
                [&](auto shape, const auto& kernel) { exp::nd_launch(q, shape, kernel); });
  });
}
