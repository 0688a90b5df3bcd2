// An unbalanced kernel and its cure. Both draw the upper half of the Mandelbrot set in tiles, whose costs
// differ a hundredfold. Build with --timeline and set COHORT_TIMELINE to see the two side by side.
#include <cohort/timeline.hpp>

#include "support.hpp"

namespace {

constexpr std::uint32_t tile_side = 16;
constexpr std::size_t group_size = tile_side * tile_side;
using item1 = sycl::nd_item<1>;

struct picture {
  std::uint32_t* steps;
  std::uint32_t tiles_per_side;

  std::uint32_t side() const { return tiles_per_side * tile_side; }

  /// In fixed point, so that every device gets the same answer.
  std::uint32_t escape_time(std::uint32_t column, std::uint32_t row) const {
    constexpr std::int64_t one = 1 << 24;
    const std::int64_t real = 3 * one * column / side() - 2 * one;
    const std::int64_t imaginary = 2 * one * row / side();
    std::uint32_t step = 0;
    for (std::int64_t x = 0, y = 0; step < 500 && x * x + y * y <= 4 * one * one; ++step) {
      const std::int64_t next_x = ((x * x - y * y) >> 24) + real;
      y = (x * y >> 23) + imaginary;
      x = next_x;
    }
    return step;
  }

  void draw(item1 item, std::uint32_t tile) const {
    const auto own = static_cast<std::uint32_t>(item.get_local_id(0));
    const std::uint32_t column = tile % tiles_per_side * tile_side + own % tile_side;
    const std::uint32_t row = tile / tiles_per_side * tile_side + own / tile_side;
    steps[std::size_t{row} * side() + column] = escape_time(column, row);
  }

  std::uint32_t first_tile_of(std::size_t group, std::size_t groups) const {
    return static_cast<std::uint32_t>(group * tiles_per_side * tiles_per_side / groups);
  }
};

/// Each work-group draws its own band of the picture.
void draw_in_fixed_shares(sycl::queue& q, const picture& p, std::size_t groups) {
  q.parallel_for<class fixed_shares>(sycl::nd_range<1>{groups * group_size, group_size}, [=](item1 item) {
    const std::uint32_t end = p.first_tile_of(item.get_group(0) + 1, groups);
    for (std::uint32_t tile = p.first_tile_of(item.get_group(0), groups); tile < end; ++tile)
      p.draw(item, tile);
  });
}

/// Each starts on its own band, and then takes tiles from the bands of others. `taken` counts them by band.
void draw_with_stealing(sycl::queue& q, const picture& p, std::size_t groups, std::uint32_t* taken) {
  q.parallel_for<class work_stealing>(sycl::nd_range<1>{groups * group_size, group_size}, [=](item1 item) {
    const sycl::group<1> team = item.get_group();
    const auto count_of = [&](std::size_t band) {
      return sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::device>(
          taken[band]);
    };
    const auto finish = [&](std::size_t band) {
      const std::uint32_t end = p.first_tile_of(band + 1, groups);
      while (true) {
        const std::uint32_t tile =
            p.first_tile_of(band, groups) + sycl::group_broadcast(team, team.leader() ? count_of(band)++ : 0);
        if (tile >= end) return;
        p.draw(item, tile);
      }
    };
    finish(item.get_group(0));

    const cohort::timeline::span stealing(team, "stealing");
    while (true) {
      // The work-items look at different bands. The nearest that has tiles left is next.
      std::size_t nearest = groups;
      for (std::size_t distance = item.get_local_id(0); distance < nearest; distance += group_size) {
        const std::size_t band = (item.get_group(0) + distance) % groups;
        if (p.first_tile_of(band, groups) + count_of(band).load() < p.first_tile_of(band + 1, groups))
          nearest = distance;
      }
      nearest = sycl::reduce_over_group(team, nearest, sycl::minimum<>{});
      if (nearest == groups) return;
      finish((item.get_group(0) + nearest) % groups);
    }
  });
}

bool compare(sycl::queue& q, const example::flags& given) {
  const std::uint32_t tiles_per_side = given.number("--tiles", example::is_real_gpu(q) ? 256 : 32, 2048);
  const std::size_t side = std::size_t{tiles_per_side} * tile_side;
  const std::size_t groups = example::cores(q) * (example::is_real_gpu(q) ? 4 : 1);
  const example::device_array<std::uint32_t> fixed(q, side * side), stolen(q, side * side), taken(q, groups);
  const picture first{fixed.data(), tiles_per_side};
  const picture second{stolen.data(), tiles_per_side};
  fixed.fill(0);
  stolen.fill(0);

  const unsigned runs = given.number("--runs", 2, 1000);
  const auto clear = [&] { taken.fill(0); };
  const double fixed_time =
      example::milliseconds(q, runs, clear, [&] { draw_in_fixed_shares(q, first, groups); });
  const double stealing_time =
      example::milliseconds(q, runs, clear, [&] { draw_with_stealing(q, second, groups, taken.data()); });

  const std::vector<std::uint32_t> drawn = fixed.read();
  bool is_right = drawn == stolen.read() && std::find(drawn.begin(), drawn.end(), 0) == drawn.end();
  for (std::size_t i = 0; i < drawn.size() && is_right; i += 101) {
    is_right = drawn[i] ==
               first.escape_time(static_cast<std::uint32_t>(i % side), static_cast<std::uint32_t>(i / side));
  }
  std::printf("  fixed shares  %8.2f ms\n  work stealing %8.2f ms\n%s\n", fixed_time, stealing_time,
              is_right ? "Both pictures are right." : "WRONG");
  return is_right;
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "work_stealing [--tiles=PER_SIDE] [--runs=N]", compare);
}
