// Conjugate gradients for Poisson's equation on a square, in one persistent kernel. Each iteration takes two
// reductions over the root group, which are also its only barriers.
#include <cmath>
#include <cohort/root.hpp>

#include "support.hpp"

namespace {

constexpr std::size_t group_size = 256;
using item1 = sycl::nd_item<1>;

/// The five-point Laplacian of `at(index)`, which is zero beyond the edge.
template <class At>
double laplacian(std::uint32_t i, std::uint32_t side, const At& at) {
  const std::uint32_t column = i % side;
  return 4 * at(i) - (column > 0 ? at(i - 1) : 0) - (column + 1 < side ? at(i + 1) : 0) -
         (i >= side ? at(i - side) : 0) - (i + side < side * side ? at(i + side) : 0);
}

/// The two steps of an iteration. Each returns the caller's part of a dot product.
struct solver {
  double* x;
  double* r;
  double* directions;  ///< The last p and the next, in turn.
  double* product;
  std::uint32_t side;
  double goal;  ///< For r . r

  double* p(std::uint32_t iteration) const { return directions + std::size_t{iteration % 2} * side * side; }

  template <class Term>
  double sum_own(item1 item, const Term& term) const {
    double sum = 0;
    const auto step = static_cast<std::uint32_t>(item.get_global_range(0));
    for (auto i = static_cast<std::uint32_t>(item.get_global_id(0)); i < side * side; i += step)
      sum += term(i);
    return sum;
  }

  /// p = r + beta p, and A p. The neighbours' p is computed again, which saves a barrier.
  double search(item1 item, std::uint32_t iteration, double beta) const {
    const auto next_p = [&](std::uint32_t i) { return r[i] + beta * p(iteration + 1)[i]; };
    return sum_own(item, [&](std::uint32_t i) {
      const double own = next_p(i);
      const double applied = laplacian(i, side, next_p);
      p(iteration)[i] = own;
      product[i] = applied;
      return own * applied;
    });
  }

  /// x += alpha p, and r -= alpha A p.
  double advance(item1 item, std::uint32_t iteration, double alpha) const {
    return sum_own(item, [&](std::uint32_t i) {
      const double residual = r[i] - alpha * product[i];
      x[i] += alpha * p(iteration)[i];
      r[i] = residual;
      return residual * residual;
    });
  }
};

struct progress {
  double norm;  ///< r . r
  std::uint32_t iterations;
};

progress solve_in_one_kernel(sycl::queue& q, const solver& s, std::size_t items, double first_norm) {
  const example::host_value<progress> result(q);
  cohort::launch_resident<class persistent_solver>(
      q, {group_size, items}, [=, out = result.data()](item1 item) {
        const auto root = item.ext_oneapi_get_root_group();
        progress now{first_norm, 0};
        for (double beta = 0; now.norm > s.goal; ++now.iterations) {
          const double curvature =
              sycl::reduce_over_group(root, s.search(item, now.iterations, beta), sycl::plus<>{});
          const double norm = sycl::reduce_over_group(
              root, s.advance(item, now.iterations, now.norm / curvature), sycl::plus<>{});
          beta = norm / now.norm;
          now.norm = norm;
        }
        if (root.leader()) *out = now;
      });
  return result.read();
}

/// The same steps, a launch for each. Scalars stay on the device: each launch sums the partial results of the
/// one before. The host asks for the norm after every `batch` iterations.
progress solve_by_launches(sycl::queue& q, const solver& s, std::size_t items, double first_norm,
                           std::uint32_t batch, double* scratch, progress* report) {
  const sycl::nd_range<1> shape{items, group_size};
  const std::size_t groups = items / group_size;
  double* const norm_parts = scratch;
  double* const curvature_parts = scratch + groups;
  double* const norms = scratch + 2 * groups;
  const auto total = [groups](item1 item, const double* parts) {
    return sycl::joint_reduce(item.get_group(), parts, parts + groups, sycl::plus<>{});
  };
  const auto leave = [](item1 item, double* parts, double own) {
    const double sum = sycl::reduce_over_group(item.get_group(), own, sycl::plus<>{});
    if (item.get_group().leader()) parts[item.get_group(0)] = sum;
  };
  for (std::uint32_t iteration = 0;; ++iteration) {
    const bool asks = iteration % batch == 0;
    q.parallel_for<class search_step>(shape, [=](item1 item) {
      const double norm = iteration == 0 ? first_norm : total(item, norm_parts);
      const double beta = iteration == 0 ? 0 : norm / norms[(iteration + 1) % 2];
      if (item.get_global_id(0) == 0) norms[iteration % 2] = norm;
      if (item.get_global_id(0) == 0 && asks) *report = {norm, iteration};
      if (norm > s.goal) leave(item, curvature_parts, s.search(item, iteration, beta));
    });
    q.parallel_for<class advance_step>(shape, [=](item1 item) {
      const double norm = norms[iteration % 2];
      if (norm > s.goal)
        leave(item, norm_parts, s.advance(item, iteration, norm / total(item, curvature_parts)));
    });
    if (!asks) continue;
    q.wait_and_throw();
    if (!(report->norm > s.goal)) return *report;
  }
}

bool compare(sycl::queue& q, const example::flags& given) {
  const unsigned wanted = given.number("--unknowns", example::is_real_gpu(q) ? 100'000 : 10'000, 100'000'000);
  const auto side = static_cast<std::uint32_t>(std::ceil(std::sqrt(wanted)));
  const std::uint32_t size = side * side;
  std::vector<double> b(size);
  double first_norm = 0;
  for (std::uint32_t i = 0; i < size; ++i) first_norm += std::pow(b[i] = example::hash(i) / 0x1p32, 2);
  std::printf("%u unknowns\n\n", size);

  constexpr double tolerance = 1e-8;
  const std::size_t items = example::cores(q) * group_size;
  const example::device_array<double> x(q, size), r(q, size), directions(q, 2 * std::size_t{size}),
      product(q, size);
  const example::device_array<double> scratch(q, 2 * items / group_size + 2);
  const example::host_value<progress> report(q);
  const solver s{x.data(),       r.data(), directions.data(),
                 product.data(), side,     tolerance * tolerance * first_norm};

  bool all_right = true;
  double persistent_time = 0;
  const auto measure = [&](const char* name, const auto& solve) {
    const auto prepare = [&] {
      x.fill(0);
      directions.fill(0);
      q.copy(b.data(), r.data(), size);
    };
    progress end{};
    const double time =
        example::milliseconds(q, given.number("--runs", 3, 1000), prepare, [&] { end = solve(); });
    if (persistent_time == 0) persistent_time = time;
    const std::vector<double> solution = x.read();
    double norm = 0;
    for (std::uint32_t i = 0; i < size; ++i) {
      norm += std::pow(b[i] - laplacian(i, side, [&](std::uint32_t j) { return solution[j]; }), 2);
    }
    const double residual = std::sqrt(norm / first_norm);
    all_right = all_right && residual < 2 * tolerance;
    std::printf("  %-46s %8.2f ms %6.2fx  %u iterations, true residual %.1e%s\n", name, time,
                time / persistent_time, end.iterations, residual, residual < 2 * tolerance ? "" : " WRONG");
  };
  const auto by_launches = [&](std::uint32_t batch) {
    return [&, batch] {
      return solve_by_launches(q, s, items, first_norm, batch, scratch.data(), report.data());
    };
  };
  measure("one persistent kernel", [&] { return solve_in_one_kernel(q, s, items, first_norm); });
  measure("a launch per step", by_launches(1));
  measure("a launch per step, queued 32 iterations ahead", by_launches(32));
  return all_right;
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "conjugate_gradients [--unknowns=N] [--runs=N]", compare);
}
