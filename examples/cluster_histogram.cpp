// A histogram of 16-bit samples, or wider ones, in the local memory of clusters, beside one in global memory.
#include "cluster_histogram.hpp"

#include "support.hpp"

namespace {

bool compare(sycl::queue& q, const example::flags& given) {
  const bool is_gpu = example::is_real_gpu(q);
  const std::size_t size = given.number("--values", is_gpu ? 1 << 27 : 1 << 18, 1 << 30);
  const std::uint32_t bins = 1U << given.number("--bits", 16, 18);
  if (bins < example::bins_in_slice) given.reject("--bits: give at least 15");
  std::vector<std::uint32_t> values(size), expected(bins);
  for (std::size_t i = 0; i < size; ++i) ++expected[values[i] = example::hash(i) % bins];
  const example::device_array<std::uint32_t> input(q, values), counts(q, bins);
  const example::histogram job{input.data(), size, counts.data(), bins};

  bool all_right = true;
  const auto measure = [&](const char* name, const auto& count) {
    const double time = example::milliseconds(q, 3, [&] { counts.fill(0); }, count);
    const bool is_right = counts.read() == expected;
    all_right = all_right && is_right;
    std::printf("  %-28s %8.2f ms  %s\n", name, time, is_right ? "ok" : "WRONG");
  };
  // A slice leaves a core room for one work-group.
  const std::size_t clusters = std::max<std::size_t>(1, example::cores(q) / (bins / example::bins_in_slice));
  measure("in the memory of clusters", [&] { count_in_clusters(q, job, clusters, is_gpu ? 1024 : 64); });
  measure("in global memory", [&] { count_in_global_memory(q, job); });
  return all_right;
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "cluster_histogram [--values=N] [--bits=N]", compare);
}
