// Breadth-first search in one persistent kernel, with a root barrier between levels, beside the same search
// with one launch for each level, and with a graph of such launches.
#include <cohort/per_core.hpp>

#include "resident_search.hpp"

namespace bfs {
namespace {

namespace exp = sycl::ext::oneapi::experimental;

void search_in_one_kernel(sycl::queue& q, const search& s, sycl::nd_range<1> shape, std::uint32_t* kept_at,
                          cohort::per_core_view<std::uint64_t> edges_by_core) {
  const std::size_t group_size = shape.get_local_range()[0];
  q.submit([&](sycl::handler& h) {
    const resident_search resident{s, kept_at, {group_size / s.lanes_per_vertex, h}, {1, h}};
    cohort::launch_resident<class persistent_search>(
        h, {group_size, shape.get_global_range()[0]}, [=](sycl::nd_item<1> item) {
          const std::uint64_t edges =
              sycl::reduce_over_group(item.get_group(), resident.run(item), sycl::plus<>{});
          if (item.get_group().leader()) edges_by_core.accumulator() += edges;
        });
  });
}

/// `level_now()` gives the level. The frontier's size goes to `report`, unless that is null.
template <class Name, class Level>
void launch_level(sycl::queue& q, const search& s, sycl::nd_range<1> shape, std::uint32_t* report,
                  Level level_now) {
  exp::nd_launch<Name>(q, shape, [=](sycl::nd_item<1> item) {
    const std::uint32_t level = level_now();
    const std::uint32_t size = s.frontier_size(level);
    if (report != nullptr && item.get_global_id(0) == 0) *report = size;
    s.expand(item, level, size,
             [&](bool found, edge_range vertex) { s.push(item.get_sub_group(), found, vertex, level + 1); });
  });
}

/// The host has to learn when the frontier is empty. It asks after every `batch` launches.
void search_by_launches(sycl::queue& q, const search& s, sycl::nd_range<1> shape, std::uint32_t batch,
                        const example::host_value<std::uint32_t>& last_size) {
  std::uint32_t level = 0;
  do {
    for (const std::uint32_t end = level + batch; level < end; ++level)
      launch_level<class one_level>(q, s, shape, level + 1 == end ? last_size.data() : nullptr,
                                    [=] { return level; });
  } while (last_size.read() != 0);
}

/// Such a batch as a graph. Its kernels are the same in every run, so they count from `*first_level`.
auto record_batch(sycl::queue& q, const search& s, sycl::nd_range<1> shape, std::uint32_t batch,
                  std::uint32_t* first_level, std::uint32_t* last_size) {
  exp::command_graph levels(q);
  levels.begin_recording(q);
  for (std::uint32_t step = 0; step < batch; ++step)
    launch_level<class level_in_graph>(q, s, shape, step + 1 == batch ? last_size : nullptr,
                                       [=] { return *first_level + step; });
  q.single_task<class next_batch>([=] { *first_level += batch; });
  levels.end_recording();
  return levels.finalize();
}

/// A bar for each core, or for each run of cores if there are many.
void print_balance(const std::vector<std::uint64_t>& edges) {
  const std::size_t run = (edges.size() + 11) / 12;
  const auto most =
      static_cast<double>(std::max<std::uint64_t>(1, *std::max_element(edges.begin(), edges.end())));
  std::printf("\nEdges taken by each core of the persistent kernel%s:\n", run > 1 ? ", on average" : "");
  for (std::size_t first = 0; first < edges.size(); first += run) {
    const std::size_t count = std::min(run, edges.size() - first);
    const double mean =
        std::accumulate(&edges[first], &edges[first] + count, 0.0) / static_cast<double>(count);
    const std::string ids =
        std::to_string(first) + (count > 1 ? "-" + std::to_string(first + count - 1) : "");
    std::printf("  %8s %12.0f %s\n", ids.c_str(), mean,
                std::string(static_cast<std::size_t>(50 * mean / most), '#').c_str());
  }
}

bool showcase(sycl::queue& q, const example::flags& given) {
  const std::string kind = given.text("--graph", "road");
  if (kind != "road" && kind != "power-law") given.reject("--graph=" + kind + ": use road or power-law");
  const bool is_road = kind == "road";
  const std::uint32_t vertices =
      given.number("--vertices", example::is_real_gpu(q) ? 1'000'000 : 250'000, 400'000'000);
  const unsigned runs = given.number("--runs", 3, 1000);
  const graph g = is_road ? road_network(vertices) : power_law(vertices);
  const std::vector<std::uint32_t> expected = serial_search(g);
  std::uint32_t levels = 0;
  for (const std::uint32_t distance : expected) levels = std::max(levels, distance + 1);
  std::printf("%s graph: %u vertices, %zu edges, %u levels\n\n", kind.c_str(), vertices,
              g.neighbours.size() / 2, levels);

  using array = example::device_array<std::uint32_t>;
  const array first_edge(q, g.first_edge), neighbours(q, g.neighbours);
  const array distance(q, vertices), sizes(q, 3), kept_at(q, 2), first_level(q, 1);
  const example::host_value<std::uint32_t> last_size(q);
  const example::device_array<edge_range> frontiers(q, 2 * std::size_t{vertices});
  frontiers.fill({});
  const search s{first_edge.data(), neighbours.data(), distance.data(),  frontiers.data(),
                 sizes.data(),      vertices,          is_road ? 4U : 8U};
  // A barrier costs more with more groups, so narrow frontiers get one for each core. A larger group has room
  // to keep more vertices.
  const bool is_gpu = example::is_real_gpu(q);
  const std::size_t groups = example::cores(q) * (is_gpu && !is_road ? 8 : 1);
  const sycl::nd_range<1> shape{groups * 256, 256};
  const sycl::nd_range<1> resident_shape = is_gpu && is_road ? sycl::nd_range<1>{groups * 768, 768} : shape;
  cohort::per_core<std::uint64_t> edges_by_core(q);

  bool all_right = true;
  double persistent_time = 0;
  const auto measure = [&](const char* name, const auto& run) {
    const auto prepare = [&] {
      distance.fill(unreached);
      kept_at.fill(0);
      first_level.fill(0);
      q.single_task<class start>([s] {
        s.frontiers[0] = s.edges_of(0);
        s.distance[0] = s.sizes[1] = s.sizes[2] = 0;
        s.sizes[0] = 1;
      });
      if (persistent_time == 0) edges_by_core.reset();
    };
    const double time = example::milliseconds(q, runs, prepare, run);
    if (persistent_time == 0) persistent_time = time;
    const bool is_right = distance.read() == expected;
    all_right = all_right && is_right;
    std::printf("  %-44s %9.2f ms %6.2fx  %s\n", name, time, time / persistent_time,
                is_right ? "matches the serial search" : "WRONG");
  };
  measure("one persistent kernel",
          [&] { search_in_one_kernel(q, s, resident_shape, kept_at.data(), edges_by_core.view()); });
  measure("a launch per level", [&] { search_by_launches(q, s, shape, 1, last_size); });
  measure("a launch per level, queued 32 levels ahead",
          [&] { search_by_launches(q, s, shape, 32, last_size); });
  const auto batch = record_batch(q, s, shape, 32, first_level.data(), last_size.data());
  measure("a graph of 32 levels", [&] {
    do exp::execute_graph(q, batch);
    while (last_size.read() != 0);
  });
  print_balance(edges_by_core.values());
  return all_right;
}

}  // namespace
}  // namespace bfs

int main(int argc, char** argv) {
  return example::run(argc, argv, "bfs [--graph=road|power-law] [--vertices=N] [--runs=N]", bfs::showcase);
}
