// What SYCL's conveniences cost: a reduction beside CUB's, accessors beside pointers, and a hierarchical
// kernel beside an nd_range.
#include <random>

#include "harness.hpp"
#include "sycl_features_twins.hpp"

namespace bench {
namespace {

using sycl::property::reduction::initialize_to_identity;

constexpr int repeats = 20;

/// Small whole numbers around zero, so that every partial sum is exact.
std::vector<float> random_values(std::size_t size, unsigned seed) {
  std::minstd_rand engine(seed);
  std::vector<float> values(size);
  for (float& each : values) each = static_cast<float>(engine() % 13) - 6;
  return values;
}

template <class CommandGroup>
std::function<void()> repeated(const CommandGroup& group) {
  return [group] {
    for (int i = 0; i < repeats; ++i) queue().submit(group);
    queue().wait();
  };
}

template <class Check>
void compare(const char* name, const std::function<void()>& ours, const std::function<void()>& peer,
             const Check& is_right) {
  const std::vector<double> seconds = median_seconds({ours, peer}, 21);
  std::printf("%-44s %10.1f %10.1f %7.3f  %s\n", name, seconds[0] / repeats * 1e6, seconds[1] / repeats * 1e6,
              seconds[0] / seconds[1], verdict(is_right()));
}

template <int Dimensions>
std::vector<float> contents(sycl::buffer<float, Dimensions>& memory) {
  const sycl::host_accessor values(memory, sycl::read_only);
  return {values.begin(), values.end()};
}

void reduction(const char* range_name, const char* nd_range_name, std::size_t size) {
  const std::vector<float> values = random_values(size, 1);
  double exact = 0;
  for (const float each : values) exact += static_cast<double>(each);
  const std::vector expected{static_cast<float>(exact)};
  const device_array<float> input(values), ours(1), theirs(1);
  const auto total = sycl::reduction(ours.data(), sycl::plus<>(), initialize_to_identity());
  const auto cub = [&] { twin::sum(input.data(), size, theirs.data(), repeats); };
  const auto are_right = [&] { return ours.read() == expected && theirs.read() == expected; };

  compare(range_name, repeated([&](sycl::handler& h) {
            h.parallel_for(size, total, [in = input.data()](sycl::id<1> i, auto& sum) { sum += in[i]; });
          }),
          cub, are_right);
  ours.poison();
  compare(
      nd_range_name, repeated([&](sycl::handler& h) {
        h.parallel_for(
            sycl::nd_range<1>(size, 256), total,
            [in = input.data()](sycl::nd_item<1> at, auto& sum) { sum += in[at.get_global_id(0)]; });
      }),
      [&] { twin::sum_by_blocks(input.data(), size, theirs.data(), repeats); }, are_right);

  // CUB between two commands, in the queue's own stream.
  queue().fill(input.data(), 2.F, 1000);
  twin::enqueue_sum(input.data(), 1000, theirs.data(),
                    sycl::get_native<sycl::backend::ext_oneapi_cuda>(queue()));
  std::printf("%-75s %s\n", "CUB in the queue's stream", verdict(theirs.read().front() == 2000));
}

void triad() {
  constexpr std::size_t size = std::size_t{1} << 26;
  const std::vector<float> b = random_values(size, 2);
  const std::vector<float> c = random_values(size, 3);
  std::vector<float> expected(size);
  for (std::size_t i = 0; i < size; ++i) expected[i] = b[i] + 3.F * c[i];
  const device_array<float> raw_a(size), raw_b(b), raw_c(c);
  sycl::buffer<float> in_a(size), in_b(b.data(), size), in_c(c.data(), size);
  const auto launch = [](sycl::handler& h, auto a, auto b, auto c) {
    h.parallel_for(size, [=](sycl::id<1> i) { a[i] = b[i] + 3.F * c[i]; });
  };
  compare("triad: accessors, USM", repeated([&](sycl::handler& h) {
            launch(h, sycl::accessor(in_a, h, sycl::write_only), sycl::accessor(in_b, h, sycl::read_only),
                   sycl::accessor(in_c, h, sycl::read_only));
          }),
          repeated([&](sycl::handler& h) { launch(h, raw_a.data(), raw_b.data(), raw_c.data()); }),
          [&] { return contents(in_a) == expected && raw_a.read() == expected; });
}

void stencil() {
  const std::size_t side = 8192;
  const std::vector<float> values = random_values(side * side, 4);
  std::vector<float> expected(values.size());
  for (std::size_t y = 1; y < side - 1; ++y) {
    for (std::size_t i = y * side + 1; i < (y + 1) * side - 1; ++i)
      expected[i] = values[i - side] + values[i - 1] + values[i + 1] + values[i + side];
  }
  const device_array<float> raw_in(values), raw_out(std::vector<float>(values.size()));
  sycl::buffer<float, 2> grid_in(values.data(), {side, side}), grid_out({side, side});
  queue().fill(sycl::accessor(grid_out), 0);
  const sycl::range inner(side - 2, side - 2);
  compare("five-point stencil: accessors, USM", repeated([&](sycl::handler& h) {
            const sycl::accessor in(grid_in, h, sycl::read_only);
            const sycl::accessor out(grid_out, h, sycl::write_only);
            h.parallel_for(inner, [=](sycl::id<2> at) {
              const std::size_t y = at[0] + 1, x = at[1] + 1;
              out[y][x] = in[y - 1][x] + in[y][x - 1] + in[y][x + 1] + in[y + 1][x];
            });
          }),
          repeated([&](sycl::handler& h) {
            h.parallel_for(inner, [in = raw_in.data(), out = raw_out.data(),
                                   row = grid_in.get_range()[1]](sycl::id<2> at) {
              const std::size_t i = (at[0] + 1) * row + at[1] + 1;
              out[i] = in[i - row] + in[i - 1] + in[i + 1] + in[i + row];
            });
          }),
          [&] { return contents(grid_out) == expected && raw_out.read() == expected; });
}

void wide_fill() {
  constexpr std::size_t size = std::size_t{1} << 26;
  const device_array<double> ours(size), theirs(size);
  compare("doubles: fill, a kernel", repeated([&](sycl::handler& h) { h.fill(ours.data(), 0.1, size); }),
          repeated([&](sycl::handler& h) {
            h.parallel_for(size, [out = theirs.data()](sycl::id<1> i) { out[i] = 0.1; });
          }),
          [&] { return ours.read() == std::vector(size, 0.1) && theirs.read() == ours.read(); });
}

void reversal() {
  constexpr std::size_t size = std::size_t{1} << 26;
  constexpr std::size_t items = 256;
  const std::vector<float> values = random_values(size, 5);
  std::vector<float> expected(size);
  for (std::size_t i = 0; i < size; ++i) expected[i] = values[i ^ (items - 1)];
  const device_array<float> input(values), ours(size), theirs(size);
  compare("reversal in groups: hierarchical, nd_range", repeated([&](sycl::handler& h) {
            h.parallel_for_work_group(sycl::range(size / items), sycl::range(items),
                                      [in = input.data(), out = ours.data()](sycl::group<1> group) {
                                        float staged[items];
                                        group.parallel_for_work_item([&](sycl::h_item<1> at) {
                                          staged[at.get_local_id(0)] = in[at.get_global_id(0)];
                                        });
                                        group.parallel_for_work_item([&](sycl::h_item<1> at) {
                                          out[at.get_global_id(0)] = staged[items - 1 - at.get_local_id(0)];
                                        });
                                      });
          }),
          repeated([&](sycl::handler& h) {
            const sycl::local_accessor<float> staged(items, h);
            h.parallel_for(sycl::nd_range<1>(size, items),
                           [=, in = input.data(), out = theirs.data()](sycl::nd_item<1> at) {
                             staged[at.get_local_id(0)] = in[at.get_global_id(0)];
                             sycl::group_barrier(at.get_group());
                             out[at.get_global_id(0)] = staged[items - 1 - at.get_local_id(0)];
                           });
          }),
          [&] { return ours.read() == expected && theirs.read() == expected; });
}

}  // namespace
}  // namespace bench

int main() {
  return bench::run([] {
    bench::queue();
    std::printf("%-44s %10s %10s %7s\n", "", "first, us", "second, us", "ratio");
    bench::reduction("sum of 2^28: range, CUB", "sum of 2^28: nd_range, CUB's blocks", std::size_t{1} << 28);
    bench::reduction("sum of 2^20: range, CUB", "sum of 2^20: nd_range, CUB's blocks", std::size_t{1} << 20);
    bench::triad();
    bench::stencil();
    bench::wide_fill();
    bench::reversal();
  });
}
