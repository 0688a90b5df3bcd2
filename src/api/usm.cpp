#include <map>
#include <mutex>
#include <optional>
#include <sycl/usm.hpp>

#include "api/discovery/discovery.hpp"
#include "runtime/commands/observer.hpp"
#include "runtime/commands/postponed_starts.hpp"
#include "runtime/commands/queue.hpp"
#include "runtime/context.hpp"
#include "runtime/memory/deferred_release.hpp"
#include "support/fork.hpp"
#include "support/text.hpp"

namespace sycl {
namespace {

namespace runtime = cohort::runtime;
using detail::handle_access;

struct allocation {
  runtime::usm_block block;  ///< What the device gave, before any further alignment.
  std::size_t bytes;
  device owner;
  context scope;
};

class allocation_table {
 public:
  void add(std::uintptr_t start, const allocation& made) {
    const std::lock_guard lock(mutex_);
    by_start_.insert_or_assign(start, made);
  }

  std::optional<allocation> remove(const void* start) {
    const std::lock_guard lock(mutex_);
    auto node = by_start_.extract(reinterpret_cast<std::uintptr_t>(start));
    return node ? std::optional(std::move(node.mapped())) : std::nullopt;
  }

  std::optional<allocation> holding(const void* inside, const context& scope) {
    const auto address = reinterpret_cast<std::uintptr_t>(inside);
    const std::lock_guard lock(mutex_);
    const auto next = by_start_.upper_bound(address);
    if (next == by_start_.begin()) return std::nullopt;
    const auto& [start, found] = *std::prev(next);
    return address - start < found.bytes && found.scope == scope ? std::optional(found) : std::nullopt;
  }

 private:
  cohort::fork_safe_mutex mutex_;
  std::map<std::uintptr_t, allocation> by_start_;
};

allocation_table& allocations() { return cohort::process_wide<allocation_table>(); }

/// Host memory serves the whole platform, so a rank need not open any GPU but its own for it.
runtime::device& host_allocator_beside(runtime::device& member) {
  runtime::device* const own = member.is_host ? nullptr : runtime::gpu_of_this_rank();
  return own != nullptr && own->platform == member.platform ? *own : member;
}

}  // namespace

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
  const runtime::usm_block block =
      allocate_block(is_host_memory ? host_allocator_beside(holder) : holder, kind, bytes + padding);
  if (block.start == nullptr) return nullptr;
  const std::uintptr_t start =
      (reinterpret_cast<std::uintptr_t>(block.start) + alignment - 1) & ~(alignment - 1);
  allocations().add(start, {block, bytes, handle_access::wrap<device>(&holder), owner});
  if (runtime::the_observer != nullptr)
    runtime::the_observer->note_usm(reinterpret_cast<void*>(start), bytes, scope);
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
  const std::optional<allocation> freed = allocations().remove(address);
  if (!freed) {
    throw cohort::error(errc::invalid, "sycl::free: ", address,
                        " is not the start of a live USM allocation. ",
                        "Free each pointer from sycl::malloc once");
  }
  if (runtime::the_observer != nullptr)
    runtime::the_observer->note_free(address, *handle_access::state(owner));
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
