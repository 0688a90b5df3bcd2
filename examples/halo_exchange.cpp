// Heat spreads over a ring-shaped grid whose rows are shared out among MPI ranks. In each step a rank sends
// its two edge rows to its neighbours while its device updates the rows between them.
//
// Nothing here chooses a device: each rank sees its own GPU, or its own share of the cores.
#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "support.hpp"

// The kernels' names on the timeline.
class interior;
class edges;

namespace {

double initial_heat(std::size_t cell) { return example::hash(cell) % 1000; }

/// The new value of cell `x` of a row. The grid's left and right sides are insulated.
double relax(const double* above, const double* row, const double* below, std::size_t x, std::size_t width) {
  const double left = row[x == 0 ? x : x - 1];
  const double right = row[x + 1 == width ? x : x + 1];
  return 0.2 * (row[x] + left + right + above[x] + below[x]);
}

std::vector<double> solve_serially(std::size_t size, unsigned steps) {
  std::vector<double> now(size * size), next(size * size);
  for (std::size_t cell = 0; cell < now.size(); ++cell) now[cell] = initial_heat(cell);
  for (unsigned step = 0; step < steps; ++step, now.swap(next)) {
    const auto row = [&](std::size_t y) { return &now[y % size * size]; };
    for (std::size_t y = 0; y < size; ++y) {
      for (std::size_t x = 0; x < size; ++x)
        next[y * size + x] = relax(row(y + size - 1), row(y), row(y + 1), x, size);
    }
  }
  return now;
}

/// One rank's rows, numbered from 1, with a halo row on either side.
class slab {
 public:
  slab(sycl::queue& q, std::size_t width, std::size_t first_row, std::size_t rows)
      : queue_(q), width_(width), rows_(rows), even_(q, (rows + 2) * width), odd_(q, (rows + 2) * width) {
    std::vector<double> heat(rows * width);
    for (std::size_t cell = 0; cell < heat.size(); ++cell)
      heat[cell] = initial_heat(first_row * width + cell);
    q.copy(heat.data(), row(1), heat.size()).wait();
  }

  /// The rows go through host memory, so this works with an MPI that knows nothing of GPUs.
  void step(int rank_above, int rank_below) {
    queue_.copy(row(1), top_.data(), width_);
    queue_.copy(row(rows_), bottom_.data(), width_).wait();
    if (rows_ > 2) update<interior>(2, 1, rows_ - 2);
    // Each edge row goes to one neighbour, and is replaced by the halo row from the other.
    pass_on(top_, rank_above, rank_below);
    pass_on(bottom_, rank_below, rank_above);
    queue_.copy(top_.data(), row(rows_ + 1), width_);
    queue_.copy(bottom_.data(), row(0), width_);
    update<edges>(1, rows_ - 1, std::min<std::size_t>(rows_, 2));
    std::swap(now_, next_);
  }

  std::vector<double> read() const {
    std::vector<double> heat(rows_ * width_);
    queue_.copy(row(1), heat.data(), heat.size());
    queue_.wait_and_throw();
    return heat;
  }

 private:
  double* row(std::size_t y) const { return now_ + y * width_; }

  template <class Name>
  void update(std::size_t first, std::size_t stride, std::size_t count) {
    queue_.parallel_for<Name>({count, width_}, [=, now = now_, next = next_, width = width_](sycl::id<2> at) {
      const std::size_t start = (first + at[0] * stride) * width;
      next[start + at[1]] = relax(now + start - width, now + start, now + start + width, at[1], width);
    });
  }

  static void pass_on(std::vector<double>& values, int to, int from) {
    MPI_Sendrecv_replace(values.data(), static_cast<int>(values.size()), MPI_DOUBLE, to, 0, from, 0,
                         MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  sycl::queue& queue_;
  std::size_t width_, rows_;
  std::vector<double> top_ = std::vector<double>(width_), bottom_ = top_;
  example::device_array<double> even_, odd_;
  double* now_ = even_.data();
  double* next_ = odd_.data();
};

bool solve(sycl::queue& q, const example::flags& given) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const std::size_t size = given.number("--size", 1024, 1 << 15);
  const unsigned steps = given.number("--steps", 50, 1 << 20);
  if (std::cmp_less(size, ranks)) given.reject("--size must give each rank a row");
  const auto first_row = [&](int of) {
    return size * static_cast<std::size_t>(of) / static_cast<std::size_t>(ranks);
  };

  slab own(q, size, first_row(rank), first_row(rank + 1) - first_row(rank));
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (unsigned step = 0; step < steps; ++step) own.step((rank + ranks - 1) % ranks, (rank + 1) % ranks);
  const std::vector<double> heat = own.read();
  const double seconds = MPI_Wtime() - start;

  const std::vector<double> expected = solve_serially(size, steps);
  // A GPU may fuse a multiplication with an addition, so the last bits can differ.
  const bool is_right = std::equal(heat.begin(), heat.end(), &expected[first_row(rank) * size],
                                   [](double a, double b) { return std::abs(a - b) < 1e-9; });
  std::printf("  rank %d of %d, compute units %zu, rows %zu to %zu  %8.2f ms  %s\n", rank, ranks,
              example::cores(q), first_row(rank), first_row(rank + 1) - 1, 1000 * seconds,
              is_right ? "ok" : "WRONG");
  return is_right;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int status = example::run(argc, argv, "halo_exchange [--size=N] [--steps=N]", solve);
  std::fflush(stdout);
  // The other ranks may be waiting for this one.
  if (status != 0) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
}
