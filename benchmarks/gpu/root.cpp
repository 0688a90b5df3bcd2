// The root barrier and the root reduction, beside cg::this_grid().sync().
#include "harness.hpp"
#include "root_twins.hpp"

namespace bench {
namespace {

namespace exp = sycl::ext::oneapi::experimental;
constexpr unsigned rounds = 4000;
constexpr exp::properties root_sync{exp::use_root_sync};

void print_row(const char* name, sycl::nd_range<1> shape, const std::vector<double>& seconds, bool is_right) {
  std::printf("%-8s %5zu x %-5zu %10.3f %10.3f %8.3f  %s\n", name, shape.get_group_range()[0],
              shape.get_local_range()[0], seconds[0] / rounds * 1e6, seconds[1] / rounds * 1e6,
              seconds[1] / seconds[0], verdict(is_right));
}

void barriers(unsigned groups, unsigned size) {
  const sycl::nd_range<1> shape{groups * size, size};
  const device_array<unsigned> batons(std::vector<unsigned>(2, 0));
  unsigned launches = 0;
  const auto kernel = [baton = batons.data(), count = rounds](sycl::nd_item<1> item) {
    const auto group = static_cast<unsigned>(item.get_group(0));
    const bool is_last = item.get_local_id(0) == item.get_local_range(0) - 1;
    for (unsigned round = 0; round < count; ++round) {
      if (round == group && is_last) ++*baton;
      sycl::group_barrier(item.ext_oneapi_get_root_group());
    }
  };
  const auto ours = [&] {
    queue().parallel_for(shape, root_sync, kernel);
    queue().wait();
    ++launches;
  };
  const auto seconds =
      median_seconds({ours, [&] { twin::barriers(groups, size, rounds, batons.data() + 1); }});
  print_row("barrier", shape, seconds,
            batons.read() == std::vector<unsigned>(2, launches * std::min(groups, rounds)));
}

void reductions(unsigned groups, unsigned size) {
  const sycl::nd_range<1> shape{groups * size, size};
  const device_array<float> partials(2 * groups), ours(groups * size), theirs(groups * size);
  const auto kernel = [results = ours.data(), count = rounds](sycl::nd_item<1> item) {
    float total = 0;
    for (unsigned round = 0; round < count; ++round) {
      const float own = total < 0 ? total : static_cast<float>(round % 4);
      total = sycl::reduce_over_group(item.ext_oneapi_get_root_group(), own, sycl::plus<>{});
    }
    results[item.get_global_id(0)] = total;
  };
  const auto seconds =
      median_seconds({[&] { queue().parallel_for(shape, root_sync, kernel).wait(); },
                      [&] { twin::reductions(groups, size, rounds, partials.data(), theirs.data()); }});
  const std::vector<float> expected(groups * size, static_cast<float>((rounds - 1) % 4 * groups * size));
  print_row("reduce", shape, seconds, ours.read() == expected && theirs.read() == expected);
}

void print_all() {
  const unsigned cores = queue().get_device().get_info<sycl::info::device::max_compute_units>();
  std::printf("%-8s %-13s %10s %10s %8s\n", "", "groups x size", "Cohort, us", "CUDA, us", "speed-up");
  for (const auto measure : {barriers, reductions}) {
    for (const auto& [per_core, size] :
         {std::pair{1U, 256U}, {2U, 1024U}, {4U, 256U}, {8U, 256U}, {16U, 128U}}) {
      measure(per_core * cores, size);
    }
  }
}

}  // namespace
}  // namespace bench

int main() { return bench::run(bench::print_all); }
