// Buggy programs, each with its nearest legal twin: the same code with `bug` false.
//
// test_corpus.py reads these sources. A comment `// expect: rule; words; more words` before a case gives its
// report, and `// <-` marks each line that the report must name.
#pragma once

#include <cohort/root.hpp>
#include <map>
#include <string>
#include <sycl/sycl.hpp>

namespace corpus {

namespace exp = sycl::ext::oneapi::experimental;
namespace warp = cohort::warp;
using item = sycl::nd_item<1>;
using sycl::memory_order;
using sycl::memory_scope;

/// `data` is shared memory, and starts as zeros.
using program = void (*)(sycl::queue& q, int* data, bool bug);
inline constexpr std::size_t data_size = 1 << 16;

std::map<std::string, program>& programs();

#define CASE(name)                                                       \
  void name(sycl::queue&, int*, bool);                                   \
  const bool name##_is_listed = programs().emplace(#name, &name).second; \
  void name([[maybe_unused]] sycl::queue& q, [[maybe_unused]] int* data, [[maybe_unused]] bool bug)

inline constexpr exp::properties root_sync{exp::use_root_sync};

inline auto clusters_of(std::size_t size) {
  return exp::properties{sycl::ext::codeplay::experimental::cuda::cluster_size({size})};
}
inline auto cluster(item it) { return it.ext_codeplay_cuda_get_cluster_group(); }

inline sycl::nd_range<1> groups(std::size_t count, std::size_t size) { return {count * size, size}; }
inline int global(item it) { return static_cast<int>(it.get_global_id(0)); }
inline int local(item it) { return static_cast<int>(it.get_local_id(0)); }
inline int group(item it) { return static_cast<int>(it.get_group(0)); }

template <memory_order Order = memory_order::relaxed, memory_scope Scope = memory_scope::device>
using atomic = sycl::atomic_ref<int, Order, Scope>;

/// Launches `kernel(item, tile)`, where `tile` is local memory for an int from each work-item.
template <class Kernel, class Properties = exp::empty_properties_t>
void with_tile(sycl::queue& q, sycl::nd_range<1> shape, Kernel kernel, Properties properties = {}) {
  q.submit([&](sycl::handler& h) {
    const sycl::local_accessor<int> tile(shape.get_local_range(), h);
    h.parallel_for(shape, properties, [=](item it) { kernel(it, tile); });
  });
}

}  // namespace corpus
