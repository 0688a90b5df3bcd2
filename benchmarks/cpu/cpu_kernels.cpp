// Six kernels and two empty launches in plain SYCL 2020. session.hpp describes the arguments and the output.
#include <algorithm>
#include <cmath>
#include <vector>

#include "session.hpp"

namespace {

using namespace bench;

void triad(session& run) {
  auto sums = run.filled(run.items, -1.F);
  const auto left = run.generate<float>(run.items, [](size_t i) { return i % 97; });
  const auto right = run.generate<float>(run.items, [](size_t i) { return i % 31; });
  const auto kernel = [a = sums.data(), b = left.data(), c = right.data()](item it) {
    const size_t i = it.get_global_id(0);
    a[i] = b[i] + 3.F * c[i];
  };
  const auto check = [&] {
    for (size_t i = 0; i < run.items; ++i) {
      if (sums[i] != left[i] + 3.F * right[i]) return false;
    }
    return true;
  };
  run.measure("triad", run.items, [&] { return run.queue.parallel_for(run.shape(), kernel); }, check);
}

uint32_t sum_of(const uint32_t* values, size_t count) {
  uint32_t sum = 0;
  for (size_t i = 0; i < count; ++i) sum += values[i];
  return sum;
}

void tree_reduction(session& run) {
  const auto input = run.integers();
  auto output = run.poisoned();
  const auto command = [&](sycl::handler& handler) {
    const sycl::local_accessor<uint32_t, 1> partial{sycl::range<1>{group_size}, handler};
    handler.parallel_for(run.shape(), [partial, in = input.data(), out = output.data()](item it) {
      const size_t own = it.get_local_id(0);
      partial[own] = in[it.get_global_id(0)];
      for (size_t distance = group_size / 2; distance != 0; distance /= 2) {
        sycl::group_barrier(it.get_group());
        if (own < distance) partial[own] += partial[own + distance];
      }
      if (own == 0) out[it.get_group(0)] = partial[0];
    });
  };
  const auto check = [&] {
    for (size_t group = 0; group < run.items / group_size; ++group) {
      if (output[group] != sum_of(&input[group * group_size], group_size)) return false;
    }
    return true;
  };
  run.measure("wg_reduce", run.items, [&] { return run.queue.submit(command); }, check);
}

/// The depth is fixed, so a work-item does 256 multiply-adds and 32 barriers at every scale.
void matrix_product(session& run) {
  constexpr size_t tile = 16;
  constexpr size_t depth = 256;
  const size_t side = std::max<size_t>(1, static_cast<size_t>(std::sqrt(run.items / 4)) / tile) * tile;
  const auto left = run.generate<float>(side * depth, [](size_t i) { return i % 7; });
  const auto right = run.generate<float>(side * depth, [](size_t i) { return i % 5; });
  auto product = run.filled(side * side, -1.F);
  const auto command = [&](sycl::handler& handler) {
    const sycl::local_accessor<float, 1> a_tile{sycl::range<1>{tile * tile}, handler};
    const sycl::local_accessor<float, 1> b_tile{sycl::range<1>{tile * tile}, handler};
    const auto kernel = [=, a = left.data(), b = right.data(), c = product.data()](sycl::nd_item<2> it) {
      const size_t y = it.get_global_id(0);
      const size_t x = it.get_global_id(1);
      const size_t row = it.get_local_id(0);
      const size_t column = it.get_local_id(1);
      float sum = 0;
      for (size_t start = 0; start < depth; start += tile) {
        a_tile[row * tile + column] = a[y * depth + start + column];
        b_tile[row * tile + column] = b[(start + row) * side + x];
        sycl::group_barrier(it.get_group());
        for (size_t k = 0; k < tile; ++k) sum += a_tile[row * tile + k] * b_tile[k * tile + column];
        sycl::group_barrier(it.get_group());
      }
      c[y * side + x] = sum;
    };
    handler.parallel_for(sycl::nd_range<2>{{side, side}, {tile, tile}}, kernel);
  };
  const auto check = [&] {
    for (size_t i = 0; i < side * side; ++i) {
      float sum = 0;
      for (size_t k = 0; k < depth; ++k) sum += left[i / side * depth + k] * right[k * side + i % side];
      if (sum != product[i]) return false;  // Small integers are exact.
    }
    return true;
  };
  run.measure("matmul16", side * side, [&] { return run.queue.submit(command); }, check);
}

/// Times `collective(sub_group, value)`. `expect(values, lanes)` turns the inputs into what it should give.
template <class Collective, class Expect>
void sub_group_kernel(session& run, const char* name, Collective collective, Expect expect) {
  const auto input = run.integers();
  auto output = run.poisoned();
  auto lanes = run.filled<uint32_t>(1, 0);
  const auto kernel = [=, in = input.data(), out = output.data(), size = lanes.data()](item it) SG_ATTR {
    const size_t i = it.get_global_id(0);
    const sycl::sub_group group = it.get_sub_group();
    out[i] = collective(group, in[i]);
    if (i == 0) *size = group.get_local_linear_range();
  };
  const auto check = [&] {
    std::vector<uint32_t> expected(input.begin(), input.end());
    for (size_t first = 0; first < run.items; first += lanes[0]) expect(&expected[first], lanes[0]);
    return std::equal(expected.begin(), expected.end(), output.begin());
  };
  run.measure(
      name, run.items, [&] { return run.queue.parallel_for(run.shape(), kernel); }, check, lanes.data());
}

void sub_group_reduction(session& run) {
  sub_group_kernel(
      run, "sg_reduce",
      [](sycl::sub_group group, uint32_t value) {
        return sycl::reduce_over_group(group, value, sycl::plus<uint32_t>());
      },
      [](uint32_t* values, uint32_t lanes) { std::fill_n(values, lanes, sum_of(values, lanes)); });
}

void sub_group_scan(session& run) {
  sub_group_kernel(
      run, "sg_scan",
      [](sycl::sub_group group, uint32_t value) {
        return sycl::inclusive_scan_over_group(group, value, sycl::plus<uint32_t>());
      },
      [](uint32_t* values, uint32_t lanes) {
        for (uint32_t lane = 1; lane < lanes; ++lane) values[lane] += values[lane - 1];
      });
}

/// Always five shuffles: the masks wrap in a narrower sub-group.
void butterfly(session& run) {
  sub_group_kernel(
      run, "sg_butterfly",
      [](sycl::sub_group group, uint32_t value) {
        const auto lanes = static_cast<uint32_t>(group.get_max_local_range()[0]);
        for (uint32_t mask = 1; mask < 32; mask *= 2)
          value = 3 * value + sycl::permute_group_by_xor(group, value, mask & (lanes - 1));
        return value;
      },
      [](uint32_t* values, uint32_t lanes) {
        for (uint32_t mask = 1; mask < 32; mask *= 2) {
          const std::vector<uint32_t> before(values, values + lanes);
          for (uint32_t lane = 0; lane < lanes; ++lane)
            values[lane] = 3 * before[lane] + before[lane ^ (mask & (lanes - 1))];
        }
      });
}

void empty_launches(session& run) {
  const auto nothing_to_check = [] { return true; };
  run.repeats = 100 * run.repeats + 1;
  run.measure("empty_task", 1, [&] { return run.queue.single_task([] {}); }, nothing_to_check);
  run.measure(
      "empty_nd1", 1, [&] { return run.queue.parallel_for(sycl::nd_range<1>{1, 1}, [](item) {}); },
      nothing_to_check);
}

}  // namespace

int main(int argc, char** argv) {
  return run_all(argc, argv,
                 {triad, tree_reduction, matrix_product, sub_group_reduction, sub_group_scan, butterfly,
                  empty_launches});
}
