// Six kernels and two empty launches in plain SYCL 2020, so that any implementation can build them.
//
// Usage: cpu_kernels [scale=1] [repeats=11], where scale 1 is 2^20 work-items.
// Each line has a name, the median, least and greatest ns per work-item from submission to the end of the
// wait, and the check. Sub-group kernels take the implementation's default size, or SUB_GROUP_SIZE if that is
// defined.
#include <sycl/sycl.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifdef SUB_GROUP_SIZE
#define SUB_GROUP_ATTRIBUTE [[sycl::reqd_sub_group_size(SUB_GROUP_SIZE)]]
#else
#define SUB_GROUP_ATTRIBUTE
#endif

namespace {

using std::size_t;
using std::uint32_t;
using item = sycl::nd_item<1>;

constexpr size_t group_size = 256;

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
  const auto kernel = [=, in = input.data(), out = output.data(), size = lanes.data()](item it)
                          SUB_GROUP_ATTRIBUTE {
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
  const double scale = argc > 1 ? std::strtod(argv[1], nullptr) : 1;
  const long repeats = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 11;
  if (argc > 3 || !(scale > 0 && scale <= 1024) || repeats < 1) {
    std::fputs("Usage: cpu_kernels [scale, above 0 and up to 1024] [repeats, at least 1]\n", stderr);
    return 2;
  }
  session run{std::max<size_t>(1, static_cast<size_t>(scale * 4096)) * group_size,
              static_cast<size_t>(repeats)};
  triad(run);
  tree_reduction(run);
  matrix_product(run);
  sub_group_reduction(run);
  sub_group_scan(run);
  butterfly(run);
  empty_launches(run);
  return run.is_right ? 0 : 1;
}
