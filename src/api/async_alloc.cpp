#include <sycl/ext/oneapi/experimental/async_alloc/async_alloc.hpp>

#include "api/allocations.hpp"
#include "runtime/commands/observer.hpp"
#include "runtime/graphs/draft_graph.hpp"
#include "runtime/memory/memory_pool.hpp"
#include "support/text.hpp"

namespace sycl {
namespace {

namespace runtime = cohort::runtime;
using detail::handle_access;
using ext::oneapi::experimental::memory_pool;

/// `target` is null for host memory.
runtime::device& allocator_of(const context& owner, const device* target, usm::alloc kind) {
  const runtime::context& scope = *handle_access::state(owner);
  if (kind == usm::alloc::unknown || (kind == usm::alloc::host) != (target == nullptr)) {
    throw exception(errc::invalid,
                    "a pool of device or shared memory takes a device, and one of host memory none. Name one "
                    "of those kinds");
  }
  if (target == nullptr) return detail::host_allocator_of(scope);
  if (scope.has(*handle_access::state(*target))) return *handle_access::state(*target);
  throw exception(errc::invalid, "a pool's device must be in its context: take one from get_devices");
}

runtime::device& allocator_of(const runtime::queue& user, usm::alloc kind) {
  const device target = handle_access::wrap<device>(&user.target);
  return allocator_of(handle_access::wrap<context>(user.context),
                      kind == usm::alloc::host ? nullptr : &target, kind);
}

void* allocate_in_graph(runtime::draft_graph& graph, const runtime::queue* source, std::size_t bytes,
                        bool starts_as_zeros) {
  if (void* const freed = starts_as_zeros ? nullptr : graph.reuse_memory(bytes, source)) return freed;
  const runtime::usm_block block = allocate_block(graph.target, usm::alloc::device, bytes);
  if (block.start == nullptr)
    throw cohort::error(errc::memory_allocation, graph.target.facts.name, " has no room for ", bytes,
                        " bytes. Free some memory");
  const std::shared_ptr<void> memory(block.start, [block](void* start) {
    detail::allocations().remove(start, [](const detail::allocation&) { return true; });
    release_in_background(block);
  });
  detail::declare_allocation(block.start, {block, bytes, handle_access::wrap<device>(&graph.target),
                                           handle_access::wrap<context>(graph.context), nullptr, true});
  graph.own_memory({memory, bytes, starts_as_zeros});
  return block.start;
}

}  // namespace

void* detail::handler_access::allocate(handler& h, const memory_pool* pool, usm::alloc kind,
                                       std::size_t bytes) {
  runtime::queue& user = *h.owner_;
  runtime::device& allocator = allocator_of(user, kind);
  runtime::memory_pool* source = pool != nullptr ? handle_access::state(*pool).get() : nullptr;
  if (pool != nullptr &&
      (handle_access::state(pool->get_context()) != user.context || &source->owner != &allocator))
    throw exception(errc::invalid,
                    "this pool is of another device or context than the queue. Make it from the queue");
  const std::shared_ptr<runtime::draft_graph> recorded =
      h.graph_ == nullptr ? runtime::draft_graph::recorded_by(user, h.dependencies_) : nullptr;
  runtime::draft_graph* const graph = recorded ? recorded.get() : h.graph_;
  if (graph != nullptr && kind != usm::alloc::device)
    throw exception(errc::invalid, "a graph allocates only device memory. Allocate the others before it");
  h.begin(operation_kind::allocation);
  if (bytes == 0) return nullptr;
  h.operation_.bytes = bytes;
  if (graph != nullptr)
    return h.operation_.destination = allocate_in_graph(*graph, recorded ? &user : nullptr, bytes,
                                                        source != nullptr && source->starts_as_zeros);

  if (source == nullptr) source = runtime::memory_pool::default_of(allocator, kind).get();
  void* const start = source->allocate(bytes, user, h.dependencies_);
  declare_allocation(
      start,
      {{&allocator, kind, start, bytes, 0},
       bytes,
       handle_access::wrap<device>(kind == usm::alloc::host ? user.context->devices.front() : &allocator),
       handle_access::wrap<context>(user.context),
       source});
  return start;
}

void detail::handler_access::release(handler& h, void* address) {
  h.begin(operation_kind::release);
  h.operation_.destination = address;
  const std::shared_ptr<runtime::draft_graph> recorded =
      h.graph_ == nullptr ? runtime::draft_graph::recorded_by(*h.owner_, h.dependencies_) : nullptr;
  if (runtime::draft_graph* const graph = recorded ? recorded.get() : h.graph_;
      graph != nullptr && address != nullptr)
    graph->free_memory(address, recorded ? h.owner_ : nullptr);
}

std::shared_ptr<runtime::command> detail::submit_to_pool(runtime::queue& user, const operation& work,
                                                         const runtime::command_list& dependencies,
                                                         bool wants_event) {
  const bool needs_command = wants_event || !dependencies.empty();
  void* const start = work.destination;
  if (start == nullptr) return needs_command ? user.submit({}, dependencies) : nullptr;

  const std::optional<allocation> freed =
      allocations().remove(start, [](const allocation& found) { return found.pool != nullptr; });
  if (!freed) {
    throw cohort::error(
        errc::invalid, "async_free: ", start, " is not the start of a live allocation from a pool. ",
        "Free each pointer from async_malloc once, and each from sycl::malloc with sycl::free");
  }
  std::shared_ptr<runtime::command> end;
  if (runtime::the_observer != nullptr) {
    // The checker is to see the free at its place among the commands.
    end = user.submit(runtime::host_operation([start, scope = user.context] {
                        runtime::the_observer->note_free(start, *scope, true);
                      }),
                      dependencies);
  } else if (needs_command || !user.options.in_order) {
    end = user.submit({}, dependencies);
  }
  freed->pool->release(start, freed->bytes, user, end);
  return end;
}

memory_pool context::ext_oneapi_get_default_memory_pool(usm::alloc kind) const {
  return detail::factory::make<memory_pool>(
      runtime::memory_pool::default_of(allocator_of(*this, nullptr, kind), kind), *this);
}

memory_pool context::ext_oneapi_get_default_memory_pool(const device& owner, usm::alloc kind) const {
  return detail::factory::make<memory_pool>(
      runtime::memory_pool::default_of(allocator_of(*this, &owner, kind), kind), *this);
}

namespace ext::oneapi::experimental {

using sycl::detail::pool_options;

memory_pool::memory_pool(const context& owner, usm::alloc kind, const pool_options& options)
    : memory_pool(runtime::memory_pool::make(allocator_of(owner, nullptr, kind), kind, options), owner) {}
memory_pool::memory_pool(const context& owner, const device& target, usm::alloc kind,
                         const pool_options& options)
    : memory_pool(runtime::memory_pool::make(allocator_of(owner, &target, kind), kind, options), owner) {}
memory_pool::memory_pool(const queue& like, usm::alloc kind, const pool_options& options)
    : memory_pool(runtime::memory_pool::make(allocator_of(*handle_access::state(like), kind), kind, options),
                  like.get_context()) {}
memory_pool::memory_pool(const context& owner, void*, std::size_t, const pool_options&)
    : memory_pool(nullptr, owner) {
  throw exception(errc::feature_not_supported,
                  "a pool takes its memory from the device, and not from an allocation. Give it a "
                  "maximum_size and an initial_threshold");
}

device memory_pool::get_device() const {
  return state_->kind == usm::alloc::host ? context_.get_devices().front()
                                          : handle_access::wrap<device>(&state_->owner);
}
usm::alloc memory_pool::get_alloc_kind() const { return state_->kind; }
std::size_t memory_pool::get_threshold() const { return state_->threshold(); }
void memory_pool::increase_threshold_to(std::size_t bytes) { state_->raise_threshold(bytes); }
std::size_t memory_pool::get_reserved_size_current() const { return state_->reserved_bytes(); }
std::size_t memory_pool::get_used_size_current() const { return state_->used_bytes(); }

}  // namespace ext::oneapi::experimental
}  // namespace sycl
