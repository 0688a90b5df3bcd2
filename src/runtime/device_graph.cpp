#include "runtime/device_graph.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace cohort::runtime {

sycl::detail::operation copy_of(const kept_operation& original) {
  const sycl::detail::operation& from = *original;
  const bool is_kernel = from.kind == sycl::detail::operation_kind::kernel;
  sycl::detail::operation copy{.kind = from.kind,
                               .payload = {from.payload.get(), [](void*) {}},
                               .payload_bytes = from.payload_bytes,
                               .launch = from.launch,
                               .run_host_task = from.run_host_task,
                               .may_use_stream = from.may_use_stream,
                               .destination = from.destination,
                               .source = from.source,
                               .bytes = from.bytes,
                               .pattern_bytes = from.pattern_bytes,
                               .reduction_results = from.reduction_results,
                               .rows = from.rows,
                               .observed = from.observed,
                               .keeps = is_kernel && from.keeps ? from.keeps : original};
  if (!is_kernel) return copy;

  // A type's alignment divides its size.
  const std::size_t alignment = std::max(from.payload_bytes & (0 - from.payload_bytes), sizeof(void*));
  void* const captures =
      std::aligned_alloc(alignment, (from.payload_bytes + alignment - 1) / alignment * alignment);
  if (captures == nullptr) throw std::bad_alloc();
  copy.payload = {std::memcpy(captures, from.payload.get(), from.payload_bytes), &std::free};
  if (from.launch.scratch != nullptr) {
    const std::ptrdiff_t offset =
        reinterpret_cast<std::byte*>(from.launch.scratch) - static_cast<std::byte*>(from.payload.get());
    copy.launch.scratch =
        reinterpret_cast<sycl::detail::reduction_scratch*>(static_cast<std::byte*>(captures) + offset);
  }
  return copy;
}

}  // namespace cohort::runtime
