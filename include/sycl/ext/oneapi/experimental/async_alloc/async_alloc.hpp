// Allocation in the order of a queue. Each function takes a queue, or a handler inside a command group.
//
// The address comes at once, and commands that follow the allocation may use it. Zero bytes give null, and a
// lack of memory throws errc::memory_allocation.
#pragma once

#include <sycl/ext/oneapi/experimental/async_alloc/memory_pool.hpp>
#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>

namespace sycl::ext::oneapi::experimental {

void* async_malloc(sycl::detail::command_sink auto&& sink, usm::alloc kind, std::size_t bytes) {
  void* address = nullptr;
  sycl::detail::enqueue(
      sink, [&](handler& h) { address = sycl::detail::handler_access::allocate(h, nullptr, kind, bytes); });
  return address;
}

void* async_malloc_from_pool(sycl::detail::command_sink auto&& sink, std::size_t bytes,
                             const memory_pool& pool) {
  void* address = nullptr;
  sycl::detail::enqueue(sink, [&](handler& h) {
    address = sycl::detail::handler_access::allocate(h, &pool, pool.get_alloc_kind(), bytes);
  });
  return address;
}

/// The memory may be used again once the commands that this one follows have ended.
void async_free(sycl::detail::command_sink auto&& sink, void* address) {
  sycl::detail::enqueue(sink, [&](handler& h) { sycl::detail::handler_access::release(h, address); });
}

}  // namespace sycl::ext::oneapi::experimental
