// Launches in clusters, for the tests.
#pragma once

#include "kernels/per_item.hpp"

namespace test {

namespace cuda = sycl::ext::codeplay::experimental::cuda;

inline bool has_clusters() { return queue().get_device().has(sycl::aspect::ext_codeplay_cuda_cluster_group); }

class Clusters : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_clusters()) GTEST_SKIP() << "the device has no clusters";
  }
};

template <int Dimensions>
auto in_clusters_of(sycl::range<Dimensions> size) {
  return exp::properties{cuda::cluster_size(size)};
}
inline auto in_clusters_of(std::size_t size) { return in_clusters_of(sycl::range<1>(size)); }

/// Launches `body(item, tile, result)`, where `tile` is `count` numbers of local memory.
template <class Properties, class Body>
std::vector<std::uint32_t> with_tile(sycl::nd_range<1> shape, Properties properties, std::size_t count,
                                     Body body) {
  const device_array<std::uint32_t> results(shape.get_global_range().size());
  queue().submit([&](sycl::handler& h) {
    const sycl::local_accessor<std::uint32_t> tile(count, h);
    h.parallel_for(shape, properties, [=, out = results.data()](sycl::nd_item<1> item) {
      body(item, &tile[0], out[item.get_global_id(0)]);
    });
  });
  return results.read();
}

/// `expected(i)` for each i below `count`.
template <class Expected>
std::vector<std::uint32_t> table_of(std::size_t count, Expected expected) {
  std::vector<std::uint32_t> table(count);
  for (std::uint32_t i = 0; i < count; ++i) table[i] = expected(i);
  return table;
}

inline std::uint32_t global_id(sycl::nd_item<1> item) {
  return static_cast<std::uint32_t>(item.get_global_id(0));
}

}  // namespace test
