// Four kernels of other shapes than those of cpu_kernels.cpp, in SYCL 2020 with oneAPI's group_ballot.
// session.hpp describes the arguments and the output.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "session.hpp"

namespace {

using namespace bench;

/// A Jacobi step of five points on a grid with a fixed border. A work-group stages its tile and the halo.
void stencil(session& run) {
  constexpr size_t tile = 16;
  const size_t side = std::max<size_t>(1, static_cast<size_t>(std::sqrt(run.items)) / tile) * tile;
  const size_t pitch = side + 2;
  const auto before = run.generate<float>(pitch * pitch, [](size_t i) { return i * i % 251; });
  auto after = run.filled(pitch * pitch, -1.F);
  const auto command = [&](sycl::handler& handler) {
    const sycl::local_accessor<float, 2> near{sycl::range<2>{tile + 2, tile + 2}, handler};
    const auto kernel = [=, in = before.data(), out = after.data()](sycl::nd_item<2> it) {
      const size_t row = it.get_local_id(0) + 1;
      const size_t column = it.get_local_id(1) + 1;
      const size_t at = (it.get_global_id(0) + 1) * pitch + it.get_global_id(1) + 1;
      near[row][column] = in[at];
      if (row == 1) near[0][column] = in[at - pitch];
      if (row == tile) near[tile + 1][column] = in[at + pitch];
      if (column == 1) near[row][0] = in[at - 1];
      if (column == tile) near[row][tile + 1] = in[at + 1];
      sycl::group_barrier(it.get_group());
      out[at] = 0.5F * near[row][column] + 0.125F * (near[row - 1][column] + near[row + 1][column] +
                                                     near[row][column - 1] + near[row][column + 1]);
    };
    handler.parallel_for(sycl::nd_range<2>{{side, side}, {tile, tile}}, kernel);
  };
  const auto check = [&] {
    for (size_t i = 0; i < side * side; ++i) {
      const size_t at = (i / side + 1) * pitch + i % side + 1;
      const float around = before[at - pitch] + before[at + pitch] + before[at - 1] + before[at + 1];
      if (after[at] != before[at] / 2 + around / 8) return false;  // Eighths of small integers are exact.
    }
    return true;
  };
  run.measure("stencil", side * side, [&] { return run.queue.submit(command); }, check);
}

/// Each work-group sorts its keys, one to a work-item.
void bitonic_sort(session& run) {
  const auto input = run.integers();
  auto output = run.poisoned();
  const auto command = [&](sycl::handler& handler) {
    const sycl::local_accessor<uint32_t, 1> keys{sycl::range<1>{group_size}, handler};
    handler.parallel_for(run.shape(), [keys, in = input.data(), out = output.data()](item it) {
      const size_t own = it.get_local_id(0);
      keys[own] = in[it.get_global_id(0)];
      sycl::group_barrier(it.get_group());
      for (size_t length = 2; length <= group_size; length *= 2) {
        for (size_t distance = length / 2; distance != 0; distance /= 2) {
          const size_t partner = own ^ distance;
          if (partner > own) {
            const uint32_t first = keys[own];
            const uint32_t second = keys[partner];
            const bool ascends = (own & length) == 0;
            if ((first > second) == ascends) {
              keys[own] = second;
              keys[partner] = first;
            }
          }
          sycl::group_barrier(it.get_group());
        }
      }
      out[it.get_global_id(0)] = keys[own];
    });
  };
  const auto check = [&] {
    std::vector<uint32_t> expected(input.begin(), input.end());
    for (size_t first = 0; first < run.items; first += group_size)
      std::sort(expected.data() + first, expected.data() + first + group_size);
    return std::equal(expected.begin(), expected.end(), output.begin());
  };
  run.measure("bitonic", run.items, [&] { return run.queue.submit(command); }, check);
}

bool is_wanted(uint32_t value) { return value % 3 == 0; }

/// A ballot ranks the values that a sub-group keeps, and each work-group claims its room with one atomic.
void compaction(session& run) {
  using counter = sycl::atomic_ref<uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::device>;
  const auto input = run.integers();
  auto output = run.poisoned();
  auto group_starts = run.filled<uint32_t>(run.items / group_size, 0);
  auto total = run.filled<uint32_t>(1, 0);
  auto lanes = run.filled<uint32_t>(1, 0);
  const auto command = [&](sycl::handler& handler) {
    // Each sub-group's count, and then its place in the output.
    const sycl::local_accessor<uint32_t, 1> places{sycl::range<1>{group_size}, handler};
    const auto kernel = [places, in = input.data(), out = output.data(), starts = group_starts.data(),
                         kept = total.data(), size = lanes.data()](item it) SG_ATTR {
      const sycl::sub_group group = it.get_sub_group();
      const uint32_t value = in[it.get_global_id(0)];
      const bool keeps = is_wanted(value);
      const auto votes = sycl::ext::oneapi::group_ballot(group, keeps);
      std::uint64_t bits = 0;
      votes.extract_bits(bits);
      const auto rank = sycl::popcount(bits & ((std::uint64_t{1} << group.get_local_linear_id()) - 1));
      if (group.leader()) places[group.get_group_linear_id()] = votes.count();
      sycl::group_barrier(it.get_group());
      if (it.get_local_id(0) == 0) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < group.get_group_linear_range(); ++i) count += places[i];
        uint32_t next = counter(*kept).fetch_add(count);
        starts[it.get_group(0)] = next;
        for (uint32_t i = 0; i < group.get_group_linear_range(); ++i) {
          const uint32_t own_count = places[i];
          places[i] = next;
          next += own_count;
        }
      }
      sycl::group_barrier(it.get_group());
      if (keeps) out[places[group.get_group_linear_id()] + rank] = value;
      if (it.get_global_id(0) == 0) *size = group.get_local_linear_range();
    };
    handler.parallel_for(run.shape(), kernel);
  };
  const auto submit = [&] {
    total[0] = 0;
    return run.queue.submit(command);
  };
  // The work-groups may come in any order, but their runs must follow each other.
  const auto check = [&] {
    std::vector<size_t> order(group_starts.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(),
              [&](size_t a, size_t b) { return group_starts[a] < group_starts[b]; });
    std::vector<uint32_t> expected;
    for (const size_t group : order) {
      for (size_t i = group * group_size; i < (group + 1) * group_size; ++i) {
        if (is_wanted(input[i])) expected.push_back(input[i]);
      }
    }
    return expected.size() == total[0] && std::equal(expected.begin(), expected.end(), output.begin());
  };
  run.measure("compaction", run.items, submit, check, lanes.data());
}

/// One work-group to a row, whose length is not a multiple of the work-group's size.
void softmax(session& run) {
  const size_t rows = run.items / group_size;
  size_t columns = 1000;  // Not const: a kernel's author seldom knows it.
  const auto scores = run.generate<float>(
      rows * columns, [](size_t i) { return static_cast<double>(i * 2654435761U % 4001) / 200 - 10; });
  auto shares = run.filled(rows * columns, -1.F);
  const auto kernel = [columns, all_in = scores.data(), all_out = shares.data()](item it) {
    const float* const in = all_in + it.get_group(0) * columns;
    float* const out = all_out + it.get_group(0) * columns;
    const size_t own = it.get_local_id(0);
    const size_t stride = it.get_local_range(0);
    float greatest = std::numeric_limits<float>::lowest();
    for (size_t i = own; i < columns; i += stride) greatest = sycl::fmax(greatest, in[i]);
    greatest = sycl::reduce_over_group(it.get_group(), greatest, sycl::maximum<float>());
    float sum = 0;
    for (size_t i = own; i < columns; i += stride) {
      const float weight = sycl::exp(in[i] - greatest);
      out[i] = weight;
      sum += weight;
    }
    const float scale = 1 / sycl::reduce_over_group(it.get_group(), sum, sycl::plus<float>());
    for (size_t i = own; i < columns; i += stride) out[i] *= scale;
  };
  const auto check = [&] {
    for (size_t first = 0; first < rows * columns; first += columns) {
      double sum = 0;
      for (size_t i = first; i < first + columns; ++i) sum += std::exp(double{scores[i]});
      for (size_t i = first; i < first + columns; ++i) {
        const double expected = std::exp(double{scores[i]}) / sum;
        if (!(std::abs(shares[i] - expected) <= 2e-5 * expected)) return false;
      }
    }
    return true;
  };
  run.measure("softmax", run.items, [&] { return run.queue.parallel_for(run.shape(), kernel); }, check);
}

}  // namespace

int main(int argc, char** argv) { return run_all(argc, argv, {stencil, bitonic_sort, compaction, softmax}); }
