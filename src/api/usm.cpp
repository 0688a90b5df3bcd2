#include "api/allocations.hpp"
#include "api/discovery/discovery.hpp"
#include "runtime/commands/observer.hpp"
#include "runtime/commands/postponed_starts.hpp"
#include "runtime/context.hpp"
#include "runtime/memory/memory_pool.hpp"
#include "support/text.hpp"

namespace sycl {

namespace runtime = cohort::runtime;
using detail::allocation;
using detail::allocations;
using detail::handle_access;

// Host memory serves the whole platform, so a rank need not open any GPU but its own for it.
runtime::device& detail::host_allocator_of(const runtime::context& scope) {
  runtime::device& member = *scope.devices.front();
  runtime::device* const own = member.is_host ? nullptr : runtime::gpu_of_this_rank();
  return own != nullptr && own->platform == member.platform ? *own : member;
}

void detail::declare_allocation(void* start, const allocation& made) {
  allocations().add(reinterpret_cast<std::uintptr_t>(start), made);
  if (runtime::the_observer != nullptr)
    runtime::the_observer->note_usm(start, made.bytes, *handle_access::state(made.scope));
}

void* detail::allocate(std::size_t alignment, std::size_t bytes, usm::alloc kind, const device& target,
                       const context& owner) {
  const runtime::context& scope = *handle_access::state(owner);
  const bool is_host_memory = kind == usm::alloc::host;
  runtime::device& holder = is_host_memory ? *scope.devices.front() : *handle_access::state(target);
  if (!scope.has(holder)) {
    throw exception(errc::invalid,
                    "an allocation's device must be in its context: take one from get_devices");
  }
  const std::size_t padding = alignment > runtime::device::allocation_alignment ? alignment : 0;
  if (bytes == 0 || bytes > SIZE_MAX - padding || kind == usm::alloc::unknown) return nullptr;
  const auto attempt = [&] {
    return allocate_block(is_host_memory ? host_allocator_of(scope) : holder, kind, bytes + padding);
  };
  runtime::usm_block block = attempt();
  if (block.start == nullptr && runtime::memory_pool::empty_all()) block = attempt();
  if (block.start == nullptr) return nullptr;
  const std::uintptr_t start =
      (reinterpret_cast<std::uintptr_t>(block.start) + alignment - 1) & ~(alignment - 1);
  declare_allocation(reinterpret_cast<void*>(start),
                     {block, bytes, handle_access::wrap<device>(&holder), owner});
  return reinterpret_cast<void*>(start);
}

void* detail::allocate(std::size_t alignment, std::size_t bytes, usm::alloc kind, const queue& q) {
  return allocate(alignment, bytes, kind, q.get_device(), q.get_context());
}

void* detail::allocate(std::size_t alignment, std::size_t bytes, usm::alloc kind, const context& owner) {
  return allocate(alignment, bytes, kind,
                  handle_access::wrap<device>(handle_access::state(owner)->devices.front()), owner);
}

void free(void* address, const context& owner) {
  if (address == nullptr) return;
  const std::optional<allocation> freed = allocations().remove(
      address, [](const allocation& found) { return found.pool == nullptr && !found.is_of_graph; });
  if (!freed) {
    throw cohort::error(
        errc::invalid, "sycl::free: ", address, " is not the start of a live USM allocation. ",
        "Free each pointer from sycl::malloc once, and each from async_malloc with async_free");
  }
  if (runtime::the_observer != nullptr)
    runtime::the_observer->note_free(address, *handle_access::state(owner), false);
  // They count as being in their streams, which this may wait for.
  cohort::runtime::start_postponed(
      [&](const cohort::runtime::command& ready) { return &ready.owner->target == freed->block.owner; });
  release_after_use(freed->block);
}

void free(void* address, const queue& q) { free(address, q.get_context()); }

usm::alloc get_pointer_type(const void* address, const context& owner) {
  const std::optional<allocation> found = allocations().holding(address, owner);
  return found ? found->block.kind : usm::alloc::unknown;
}

device get_pointer_device(const void* address, const context& owner) {
  if (const std::optional<allocation> found = allocations().holding(address, owner)) return found->owner;
  throw cohort::error(errc::invalid, address,
                      " is in no USM allocation of this context: ask get_pointer_type first");
}

}  // namespace sycl
