// Clusters beside cooperative groups and hand-written PTX, and asynchronous copies beside cuda::memcpy_async.
#include <random>

#include "../../examples/cluster_histogram.hpp"
#include "clusters_twins.hpp"
#include "harness.hpp"

namespace bench {
namespace {

using twin::cluster_shape;
using twin::fold_method;
using item = sycl::nd_item<1>;

constexpr unsigned rounds = 4000;
constexpr fold_method fold_methods[] = {fold_method::barrier, fold_method::block_mail, fold_method::run_mail,
                                        fold_method::warp_mail};

std::string named(const char* what, cluster_shape shape) {
  return std::string(what) + ", " + std::to_string(shape.groups) + " x " + std::to_string(shape.size) +
         " in " + std::to_string(shape.cluster) + "s";
}

/// `kernel(item, tile)` has `tile_size` words of local memory.
template <class Kernel>
void launch(cluster_shape shape, std::size_t tile_size, const Kernel& kernel) {
  namespace exp = sycl::ext::oneapi::experimental;
  queue().submit([&](sycl::handler& h) {
    const sycl::local_accessor<unsigned> tile(tile_size, h);
    h.parallel_for(sycl::nd_range<1>{std::size_t{shape.groups} * shape.size, shape.size},
                   exp::properties{exp::cuda::cluster_size({shape.cluster})},
                   [=](item it) { kernel(it, tile); });
  });
  queue().wait();
}

void barriers(cluster_shape shape) {
  const std::vector<unsigned> zeros(shape.groups / shape.cluster);
  const device_array<unsigned> ours(zeros), theirs(zeros);
  const auto kernel = [batons = ours.data(), count = rounds](item it, const auto&) {
    const auto cluster = it.ext_codeplay_cuda_get_cluster_group();
    for (unsigned round = 0; round < count; ++round) {
      if (round == cluster.get_group_linear_id() && it.get_local_id(0) == 0)
        ++batons[it.get_group(0) / cluster.get_group_linear_range()];
      sycl::group_barrier(cluster);
    }
  };
  const auto seconds = median_seconds(
      {[&] { launch(shape, 0, kernel); }, [&] { twin::cluster_barriers(shape, rounds, theirs.data()); }});
  const std::vector<unsigned> expected(zeros.size(), 10 * shape.cluster);
  print_ratio(named("barrier", shape), seconds, rounds, ours.read() == expected && theirs.read() == expected);
}

void neighbour_reads(cluster_shape shape) {
  const device_array<unsigned> ours(shape.groups * shape.size), theirs(shape.groups * shape.size);
  const auto kernel = [results = ours.data(), count = rounds + 1](item it, const auto& next) {
    const auto cluster = it.ext_codeplay_cuda_get_cluster_group();
    auto at = static_cast<unsigned>(it.get_local_id(0));
    next[at] = static_cast<unsigned>((at + 32) % it.get_local_range(0));
    sycl::group_barrier(cluster);
    const unsigned* const other = cluster.map_cluster_local_pointer(
        &next[0], (cluster.get_group_linear_id() + 1) % cluster.get_group_linear_range());
    for (unsigned round = 0; round < count; ++round) at = other[at];
    sycl::group_barrier(cluster);
    results[it.get_global_id(0)] = at;
  };
  const auto seconds = median_seconds({[&] { launch(shape, shape.size, kernel); },
                                       [&] { twin::neighbour_reads(shape, rounds + 1, theirs.data()); }});
  print_ratio(named("neighbour's read", shape), seconds, rounds,
              ours.read() == theirs.read() && ours.read()[0] == 32 * (rounds + 1) % shape.size);
}

template <bool Logs>
void reductions(cluster_shape shape) {
  const device_array<float> log(shape.groups), ours(shape.groups * shape.size),
      theirs(shape.groups * shape.size);
  const auto kernel = [log = log.data(), results = ours.data(), count = rounds](item it, const auto&) {
    float total = 0;
    for (unsigned round = 0; round < count; ++round) {
      if (Logs && it.get_local_id(0) == 0) log[it.get_group(0)] = total;
      // It differs from lane to lane, or a compiler could drop the shuffles.
      const float own =
          total < 0 ? total : static_cast<float>((round + static_cast<unsigned>(it.get_local_id(0))) % 4);
      total = sycl::reduce_over_group(it.ext_codeplay_cuda_get_cluster_group(), own, sycl::plus<>{});
    }
    results[it.get_global_id(0)] = total;
  };
  const std::vector<float> expected(shape.groups * shape.size,
                                    1.5F * static_cast<float>(shape.cluster * shape.size));
  std::vector<std::function<void()>> contenders{[&] { launch(shape, 0, kernel); }};
  bool is_right = true;
  for (const fold_method method : fold_methods) {
    contenders.emplace_back([&, method] {
      twin::cluster_reductions(shape, method, rounds, Logs ? log.data() : nullptr, theirs.data());
    })();
    is_right = is_right && theirs.read() == expected;
  }
  const auto seconds = median_seconds(contenders);
  is_right = is_right && ours.read() == expected;
  print_ratio(named(Logs ? "reduce between stores" : "reduce", shape), seconds, rounds, is_right);
  print_ratio("    beside cooperative groups", {seconds[0], seconds[1]}, rounds, is_right);
}

void rows(cluster_shape shape) {
  constexpr unsigned each = twin::values_per_item;
  constexpr std::size_t size = 1 << 27;
  shape.groups = static_cast<unsigned>(size / each / shape.size);
  const device_array<float> in(std::vector<float>(size, 2)), ours(size), theirs(size);
  const auto kernel = [in = in.data(), out = ours.data()](item it, const auto&) {
    const std::size_t step = it.get_local_range(0);
    const std::size_t first = it.get_group(0) * step * each + it.get_local_id(0);
    float values[each];
    float own = 0;
    for (unsigned i = 0; i < each; ++i) own += values[i] = in[first + i * step];
    const float scale =
        1 / sycl::reduce_over_group(it.ext_codeplay_cuda_get_cluster_group(), own, sycl::plus<>{});
    for (unsigned i = 0; i < each; ++i) out[first + i * step] = values[i] * scale;
  };
  std::vector<std::function<void()>> contenders{[&] { launch(shape, 0, kernel); }};
  for (const fold_method method : fold_methods)
    contenders.emplace_back([&, method] { twin::normalise_rows(shape, method, in.data(), theirs.data()); });
  const auto seconds = median_seconds(contenders);
  const std::vector<float> expected(size, 1.0F / static_cast<float>(each * shape.size * shape.cluster));
  print_ratio(named("rows over their sums", shape), seconds, 1,
              ours.read() == expected && theirs.read() == expected);
}

void histograms(unsigned cores) {
  constexpr std::size_t size = 1 << 27;
  for (const unsigned cluster : {2U, 4U, 8U}) {
    const unsigned bins = cluster * example::bins_in_slice;
    std::vector<unsigned> values(size), expected(bins);
    std::mt19937 random(cluster);
    for (unsigned& each : values) expected[each = random() % bins] += 10;
    const std::vector<unsigned> zeros(bins);
    const device_array<unsigned> input(values), ours(zeros), theirs(zeros), global(zeros);
    const cluster_shape shape{cores / cluster * cluster, 1024, cluster};
    const auto seconds =
        median_seconds({[&] {
                          example::count_in_clusters(queue(), {input.data(), size, ours.data(), bins},
                                                     cores / cluster, 1024);
                          queue().wait();
                        },
                        [&] { twin::cluster_histogram(shape, input.data(), size, theirs.data()); },
                        [&] {
                          example::count_in_global_memory(queue(), {input.data(), size, global.data(), bins});
                          queue().wait();
                        }});
    print_ratio("histogram of " + std::to_string(bins) + " bins", {seconds[0], seconds[1]}, 1,
                ours.read() == expected && theirs.read() == expected);
    print_ratio("    beside global atomics", {seconds[0], seconds[2]}, 1, global.read() == expected);
  }
}

void tiles(unsigned groups, unsigned taps) {
  using twin::tile_size;
  const unsigned count = (1U << 28) / tile_size / groups;
  std::vector<float> values(std::size_t{groups} * count * tile_size);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i % 7);
  const device_array<float> input(values), ours(groups * twin::tile_readers),
      piped(groups * twin::tile_readers), bulk(groups * twin::tile_readers);
  const auto launch_ours = [&] {
    queue().submit([&](sycl::handler& h) {
      const sycl::local_accessor<float> stages(2 * tile_size, h);
      h.parallel_for(sycl::nd_range<1>{groups * twin::tile_readers, twin::tile_readers},
                     [=, in = input.data(), out = ours.data()](item it) {
                       const auto fetch = [&](unsigned tile) {
                         return it.async_work_group_copy(
                             sycl::local_ptr<float>(&stages[tile % 2 * tile_size]),
                             sycl::global_ptr<float>(in + (it.get_group(0) * count + tile) * tile_size),
                             tile_size);
                       };
                       const auto own = static_cast<unsigned>(it.get_local_id(0));
                       float sum = 0;
                       sycl::device_event coming = fetch(0);
                       for (unsigned tile = 0; tile < count; ++tile) {
                         const sycl::device_event current = coming;
                         if (tile + 1 < count) coming = fetch(tile + 1);
                         current.wait();
                         const float* const staged = &stages[tile % 2 * tile_size];
                         float of_tile = 0;
                         for (unsigned tap = 0; tap < taps; ++tap)
                           of_tile += staged[(own + tap * 257) % tile_size];
                         sum += of_tile;
                         sycl::group_barrier(it.get_group());
                       }
                       out[it.get_global_id(0)] = sum;
                     });
    });
    queue().wait();
  };
  const auto seconds = median_seconds(
      {launch_ours, [&] { twin::sum_tiles(false, groups, count, taps, input.data(), piped.data()); },
       [&] { twin::sum_tiles(true, groups, count, taps, input.data(), bulk.data()); }});
  float first = 0;
  for (std::size_t i = 0; i < std::size_t{count} * taps; ++i)
    first += values[i / taps * tile_size + i % taps * 257 % tile_size];
  print_ratio("tiles, " + std::to_string(groups) + " groups, " + std::to_string(taps) + " taps", seconds, 1,
              ours.read()[0] == first && ours.read() == piped.read() && ours.read() == bulk.read());
}

void print_all() {
  const unsigned cores = queue().get_device().get_info<sycl::info::device::max_compute_units>();
  std::printf("%-52s %13s %13s %7s\n", "", "Cohort", "best CUDA", "ratio");
  for (const auto measure : {barriers, neighbour_reads, reductions<false>, reductions<true>, rows}) {
    for (const cluster_shape shape : {cluster_shape{448, 128, 8}, {112, 256, 2}, {112, 1024, 4}})
      measure(shape);
  }
  histograms(cores);
  for (const unsigned per_core : {2U, 8U}) {
    for (const unsigned taps : {8U, 64U}) tiles(per_core * cores, taps);
  }
}

}  // namespace
}  // namespace bench

int main() { return bench::run(bench::print_all); }
