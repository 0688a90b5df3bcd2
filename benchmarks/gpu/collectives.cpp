// One row for each operation, group and type, beside the faster of cooperative groups and CUB.
#include <cmath>
#include <map>
#include <random>
#include <utility>

#include "collectives_reference.hpp"
#include "collectives_twins.hpp"
#include "harness.hpp"

namespace bench {
namespace {

namespace exp = sycl::ext::oneapi::experimental;
using twin::group;
using twin::job;
using twin::operation;

constexpr const char* operation_names[] = {"reduce",    "inclusive scan", "exclusive scan",
                                           "broadcast", "shift by one",   "select"};
constexpr const char* group_names[] = {"sub-group", "chunk of 8", "work-group", "fragment", "fixed fragment"};

template <operation What, group Where>
struct collective {
  template <class Group, class T>
  T operator()(const Group& g, T x, unsigned round) const {
    const auto size = static_cast<unsigned>(g.get_local_linear_range());
    const auto rank = static_cast<unsigned>(g.get_local_linear_id());
    if constexpr (What == operation::reduce) return sycl::reduce_over_group(g, x, sycl::plus<T>{});
    if constexpr (What == operation::inclusive_scan)
      return sycl::inclusive_scan_over_group(g, x, sycl::plus<T>{});
    if constexpr (What == operation::exclusive_scan && sycl::has_known_identity_v<sycl::plus<T>, T>) {
      return sycl::exclusive_scan_over_group(g, x, sycl::plus<T>{});
    } else if constexpr (What == operation::exclusive_scan) {
      return sycl::exclusive_scan_over_group(g, x, T{}, sycl::plus<T>{});
    }
    if constexpr (What == operation::broadcast)
      return sycl::group_broadcast(g, x, twin::some_rank(round, size));
    if constexpr (What == operation::shift) {
      const T shifted = sycl::shift_group_right(g, x, 1);
      // The first member's value is unspecified, and a later fragment would pass it on. The twin keeps `x`.
      return Where == group::fragment && rank == 0 ? x : shifted;
    }
    if constexpr (What == operation::select)
      return sycl::select_from_group(g, x, twin::some_rank(round + rank, size));
  }
};

template <operation What, group Where, class T>
void launch(const job<T>& work) {
  queue().parallel_for(sycl::nd_range<1>{work.items, twin::group_size}, [work](sycl::nd_item<1> item) {
    const auto own = static_cast<unsigned>(item.get_global_id(0));
    const sycl::sub_group lanes = item.get_sub_group();
    if constexpr (Where == group::sub_group) {
      work.repeat(own, lanes, collective<What, Where>{});
    } else if constexpr (Where == group::chunk) {
      work.repeat(own, exp::chunked_partition<twin::chunk_size>(lanes), collective<What, Where>{});
    } else if constexpr (Where == group::work_group) {
      work.repeat(own, item.get_group(), collective<What, Where>{});
    } else {
      work.template repeat_on_fragments<Where>(
          own, [&](bool predicate) { return exp::binary_partition(lanes, predicate); },
          collective<What, Where>{});
    }
  });
  queue().wait();
}

template <class T>
T whole_number(unsigned value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<T>(value);
  } else {
    return {static_cast<double>(value), static_cast<float>(value % 5), value % 7};
  }
}

struct totals {
  std::map<std::pair<group, operation>, std::vector<double>> sparse_float_speedups;
  double worst_sparse_ratio = 0;
  double worst_dense_ratio = 0;
  int dense_rows = 0;
  int dense_rows_behind = 0;
};

template <class T>
class table {
 public:
  table(const char* type, totals& sums) : type_(type), sums_(sums) {}

  template <int... Row>
  void print(std::integer_sequence<int, Row...>) {
    constexpr int operations = static_cast<int>(operation::count);
    (print_rows(operation{Row % operations}, group{Row / operations},
                launch<operation{Row % operations}, group{Row / operations}, T>),
     ...);
  }

 private:
  template <class Element, class Make>
  std::vector<Element> random_array(unsigned seed, Make make) const {
    std::mt19937 engine(seed);
    std::vector<Element> values(items_);
    for (Element& each : values) each = make(static_cast<std::uint32_t>(engine()));
    return values;
  }

  void print_rows(operation what, group where, void (*ours)(const job<T>&)) {
    if (!twin::is_sparse(where)) return print_row(what, where, 8, ours);
    for (const unsigned density : {1U, 4U, 7U}) print_row(what, where, density, ours);
  }

  void print_row(operation what, group where, unsigned density, void (*ours)(const job<T>&)) {
    T limit = whole_number<T>(1 << 20);
    if constexpr (!std::is_arithmetic_v<T>) limit = {1e6, 1e6F, 1000000};
    const job<T> work{in_.data(), on_device_keys_.data(), out_.data(), limit, items_, density, 1024};
    std::vector<std::function<void()>> contenders{[&] { ours(work); }};
    std::vector<const char*> names{"Cohort"};
    const auto expected = serial_results(what, where, density, work.rounds, values_, keys_);
    out_.poison();
    ours(work);
    bool all_right = agrees(out_.read(), expected);
    for (const auto& [peer, name] :
         {std::pair{twin::library::cooperative_groups, "cg"}, {twin::library::cub, "CUB"}}) {
      out_.poison();
      if (!twin::run(peer, what, where, work)) continue;
      all_right = all_right && agrees(out_.read(), expected);
      contenders.emplace_back([&, peer] { twin::run(peer, what, where, work); });
      names.push_back(name);
    }
    const std::vector<double> seconds = median_seconds(contenders, 7);
    const std::string shape =
        group_names[static_cast<int>(where)] + (density < 8 ? " " + std::to_string(density) + "/8" : "");
    std::printf("%-7s %-18s %-15s %8.3f", type_, shape.c_str(), operation_names[static_cast<int>(what)],
                seconds[0] * 1e3);
    if (seconds.size() == 1) {
      std::printf(" %8s %-3s %6s  %s\n", "no peer", "", "", verdict(all_right));
      return;
    }
    const auto best =
        static_cast<std::size_t>(std::min_element(seconds.begin() + 1, seconds.end()) - seconds.begin());
    const double ratio = seconds[0] / seconds[best];
    std::printf(" %8.3f %-3s %6.3f  %s\n", seconds[best] * 1e3, names[best], ratio, verdict(all_right));
    if (!twin::is_sparse(where)) {
      sums_.worst_dense_ratio = std::max(sums_.worst_dense_ratio, ratio);
      ++sums_.dense_rows;
      sums_.dense_rows_behind += ratio > 1.03 ? 1 : 0;
    } else {
      sums_.worst_sparse_ratio = std::max(sums_.worst_sparse_ratio, ratio);
      if (std::is_same_v<T, float>) sums_.sparse_float_speedups[{where, what}].push_back(1 / ratio);
    }
  }

  const char* type_;
  totals& sums_;
  /// Enough to fill every multiprocessor twice.
  const unsigned items_ = 2 * 2048 * queue().get_device().get_info<sycl::info::device::max_compute_units>();
  const std::vector<T> values_ = random_array<T>(1, [](std::uint32_t x) { return whole_number<T>(x % 100); });
  const std::vector<std::uint32_t> keys_ = random_array<std::uint32_t>(2, std::identity{});
  const device_array<T> in_{values_};
  const device_array<std::uint32_t> on_device_keys_{keys_};
  const device_array<T> out_{items_};
};

void print_all() {
  queue();
  std::printf("%-7s %-18s %-15s %8s %8s %-3s %6s\n", "type", "group", "operation", "ms", "peer, ms", "",
              "ratio");
  constexpr auto rows =
      std::make_integer_sequence<int, static_cast<int>(operation::count) * static_cast<int>(group::count)>{};
  totals sums;
  table<int>("int", sums).print(rows);
  table<float>("float", sums).print(rows);
  table<double>("double", sums).print(rows);
  table<twin::moments>("struct", sums).print(rows);
  for (const auto& [row, speedups] : sums.sparse_float_speedups) {
    double product = 1;
    for (const double each : speedups) product *= each;
    std::printf("float %s on %s: %.2f times as fast, in the geometric mean\n",
                operation_names[static_cast<int>(row.second)],
                row.first == group::fragment ? "a new mask every round" : "one fixed mask",
                std::pow(product, 1.0 / static_cast<double>(speedups.size())));
  }
  std::printf("Fragments of every type: the worst ratio is %.3f\n", sums.worst_sparse_ratio);
  std::printf("Other groups: %d of %d rows are over 3%% slower; the worst ratio is %.3f\n",
              sums.dense_rows_behind, sums.dense_rows, sums.worst_dense_ratio);
}

}  // namespace
}  // namespace bench

int main() { return bench::run(bench::print_all); }
