// The property that launches an nd_range in clusters, and the query of how large they may be.
#pragma once

#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/range.hpp>

namespace sycl::detail {

/// What a kernel's code knows of a cluster_size.
struct in_clusters_key : property_key<6> {
  using value_t = ext::oneapi::experimental::property_value<in_clusters_key>;
};

}  // namespace sycl::detail

namespace sycl::ext::codeplay::experimental::cuda {

/// In work-groups.
template <int Dimensions>
class cluster_size : public sycl::detail::property_key<6> {
 public:
  using key_t = cluster_size;
  using in_code = sycl::detail::in_clusters_key::value_t;

  cluster_size(const range<Dimensions>& size) : size_(size) {}
  cluster_size(const std::size_t (&size)[static_cast<std::size_t>(Dimensions)]) {
    for (int d = 0; d < Dimensions; ++d) size_[d] = size[d];
  }
  range<Dimensions> get_cluster_size() const { return size_; }

 private:
  range<Dimensions> size_;
};
template <std::size_t Dimensions>
cluster_size(const std::size_t (&)[Dimensions]) -> cluster_size<static_cast<int>(Dimensions)>;

template <int Dimensions>
using cluster_size_key = cluster_size<Dimensions>;

namespace info::device {
/// In work-groups, for a kernel that takes few registers and little local memory. Zero without the aspect.
struct max_cluster_group_size {
  using return_type = std::size_t;
};
}  // namespace info::device

}  // namespace sycl::ext::codeplay::experimental::cuda

// Where DPC++ has the property.
namespace sycl::ext::oneapi::experimental::cuda {
using codeplay::experimental::cuda::cluster_size;
using codeplay::experimental::cuda::cluster_size_key;
}  // namespace sycl::ext::oneapi::experimental::cuda
