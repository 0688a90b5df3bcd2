// Conjugate gradients for Poisson's equation on a square, in one persistent kernel. Each iteration takes two
// reductions over the root group, which are also its only barriers.
#include <cmath>
#include <cohort/root.hpp>

#include "support.hpp"

namespace {

using sycl::ext::oneapi::experimental::nd_launch;
using item1 = sycl::nd_item<1>;

/// The five-point Laplacian at `i`, from its own value and its neighbours' `at(index)`, which are zero beyond
/// the edge.
template <class At>
double laplacian(std::uint32_t i, std::uint32_t side, double own, const At& at) {
  const std::uint32_t column = i % side;
  // A missing neighbour is read as `i` and dropped, so that all four reads are under way at once.
  const auto or_zero = [&](bool exists, std::uint32_t j) {
    const double value = at(exists ? j : i);
    return exists ? value : 0;
  };
  return 4 * own - or_zero(column > 0, i - 1) - or_zero(column + 1 < side, i + 1) -
         or_zero(i >= side, i - side) - or_zero(i + side < side * side, i + side);
}

/// The elements of x, r, p and A p at one index.
struct unknown {
  double x, r, p, product;
};

/// The two steps of an iteration. Each returns the caller's part of a dot product.
struct solver {
  double* x;
  double* r;
  double* directions;  ///< The last p and the next, in turn.
  double* product;
  std::uint32_t side;
  double goal;  ///< For r . r

  std::uint32_t size() const { return side * side; }
  double* p(std::uint32_t iteration) const { return directions + std::size_t{iteration % 2} * size(); }

  // These two take an unknown that is in registers, and store only what its neighbours need.

  /// p = r + beta p, and A p. The neighbours' p is computed again, which saves a barrier.
  double search(std::uint32_t i, unknown& own, std::uint32_t iteration, double beta) const {
    own.p = own.r + beta * own.p;
    own.product =
        laplacian(i, side, own.p, [&](std::uint32_t j) { return r[j] + beta * p(iteration + 1)[j]; });
    p(iteration)[i] = own.p;
    return own.p * own.product;
  }

  /// x += alpha p, and r -= alpha A p.
  double advance(std::uint32_t i, unknown& own, double alpha) const {
    own.x += alpha * own.p;
    r[i] = own.r -= alpha * own.product;
    return own.r * own.r;
  }

  // These take every `step`th unknown from `i` on, in memory.

  double search_from(std::uint32_t i, std::uint32_t step, std::uint32_t iteration, double beta) const {
    double sum = 0;
    for (; i < size(); i += step) {
      unknown own{0, r[i], p(iteration + 1)[i], 0};
      sum += search(i, own, iteration, beta);
      product[i] = own.product;
    }
    return sum;
  }

  double advance_from(std::uint32_t i, std::uint32_t step, std::uint32_t iteration, double alpha) const {
    double sum = 0;
    for (; i < size(); i += step) {
      unknown own{x[i], r[i], p(iteration)[i], product[i]};
      sum += advance(i, own, alpha);
      x[i] = own.x;
    }
    return sum;
  }
};

std::uint32_t id_of(item1 item) { return static_cast<std::uint32_t>(item.get_global_id(0)); }
std::uint32_t range_of(item1 item) { return static_cast<std::uint32_t>(item.get_global_range(0)); }

struct progress {
  double norm;  ///< r . r
  std::uint32_t iterations;
};

/// Each work-item keeps its first unknown in registers from start to end.
void solve_as_resident(item1 item, const solver& s, double first_norm, progress* out) {
  const auto root = item.ext_oneapi_get_root_group();
  const std::uint32_t i = id_of(item);
  const std::uint32_t step = range_of(item);
  const bool has_one = i < s.size();
  unknown own{0, has_one ? s.r[i] : 0, 0, 0};
  progress now{first_norm, 0};
  for (double beta = 0; now.norm > s.goal; ++now.iterations) {
    double part = has_one ? s.search(i, own, now.iterations, beta) : 0;
    part += s.search_from(i + step, step, now.iterations, beta);
    const double alpha = now.norm / sycl::reduce_over_group(root, part, sycl::plus<>{});
    part = has_one ? s.advance(i, own, alpha) : 0;
    part += s.advance_from(i + step, step, now.iterations, alpha);
    const double norm = sycl::reduce_over_group(root, part, sycl::plus<>{});
    beta = norm / now.norm;
    now.norm = norm;
  }
  if (has_one) s.x[i] = own.x;
  if (root.leader()) *out = now;
}

progress solve_in_one_kernel(sycl::queue& q, const solver& s, sycl::nd_range<1> shape, double first_norm,
                             progress* report) {
  cohort::launch_resident<class persistent_solver>(
      q, {shape.get_local_range()[0], shape.get_global_range()[0]},
      [=](item1 item) { solve_as_resident(item, s, first_norm, report); });
  q.wait_and_throw();
  return *report;
}

/// The same steps, a launch for each. Scalars stay on the device: each launch sums the partial results of the
/// one before. The host asks for the norm after every `batch` iterations.
progress solve_by_launches(sycl::queue& q, const solver& s, sycl::nd_range<1> shape, double first_norm,
                           std::uint32_t batch, double* scratch, progress* report) {
  const std::size_t groups = shape.get_group_range()[0];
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
    nd_launch<class search_step>(q, shape, [=](item1 item) {
      const double norm = iteration == 0 ? first_norm : total(item, norm_parts);
      const double beta = iteration == 0 ? 0 : norm / norms[(iteration + 1) % 2];
      if (item.get_global_id(0) == 0) norms[iteration % 2] = norm;
      if (item.get_global_id(0) == 0 && asks) *report = {norm, iteration};
      if (norm > s.goal)
        leave(item, curvature_parts, s.search_from(id_of(item), range_of(item), iteration, beta));
    });
    nd_launch<class advance_step>(q, shape, [=](item1 item) {
      const double norm = norms[iteration % 2];
      if (norm > s.goal)
        leave(item, norm_parts,
              s.advance_from(id_of(item), range_of(item), iteration, norm / total(item, curvature_parts)));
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
  // A barrier costs least with one work-group for each core. On a GPU, give each work-item one unknown if
  // possible.
  const std::size_t groups = example::cores(q);
  const std::size_t group_size =
      example::is_real_gpu(q) ? std::min<std::size_t>(((size - 1) / groups / 32 + 1) * 32, 768) : 256;
  const sycl::nd_range<1> shape{groups * group_size, group_size};
  const example::device_array<double> x(q, size), r(q, size), directions(q, 2 * std::size_t{size}),
      product(q, size);
  const example::device_array<double> scratch(q, 2 * groups + 2);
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
      norm +=
          std::pow(b[i] - laplacian(i, side, solution[i], [&](std::uint32_t j) { return solution[j]; }), 2);
    }
    const double residual = std::sqrt(norm / first_norm);
    all_right = all_right && residual < 2 * tolerance;
    std::printf("  %-46s %8.2f ms %6.2fx  %u iterations, true residual %.1e%s\n", name, time,
                time / persistent_time, end.iterations, residual, residual < 2 * tolerance ? "" : " WRONG");
  };
  const auto by_launches = [&](std::uint32_t batch) {
    return [&, batch] {
      return solve_by_launches(q, s, shape, first_norm, batch, scratch.data(), report.data());
    };
  };
  measure("one persistent kernel",
          [&] { return solve_in_one_kernel(q, s, shape, first_norm, report.data()); });
  measure("a launch per step", by_launches(1));
  measure("a launch per step, queued 32 iterations ahead", by_launches(32));
  return all_right;
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "conjugate_gradients [--unknowns=N] [--runs=N]", compare);
}
