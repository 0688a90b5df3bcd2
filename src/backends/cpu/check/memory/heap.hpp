// What each part of the arena has been given out as.
#pragma once

#include <atomic>
#include <memory>
#include <sycl/usm.hpp>

#include "backends/cpu/check/memory/arena.hpp"
#include "backends/cpu/check/memory/command_order.hpp"

namespace cohort::check {

/// A record is never changed once others can find it, apart from its end.
struct allocation {
  enum class use { device, host, shared, buffer, local };

  use kind;
  address_range room;
  address_range memory;
  const runtime::context* scope = nullptr;  ///< Only USM has one.
  call_stack made_at;

  struct ending {
    moment when;
    call_stack where;
  };
  ending freed{};
  std::atomic<bool> is_freed = false;  ///< Set after `freed`.

  bool is_for_host() const { return kind == use::host || kind == use::shared; }
  bool is_usm() const { return scope != nullptr; }
};

using allocation_handle = std::shared_ptr<allocation>;

/// The one whose room holds the address. Null if there is none.
allocation_handle allocation_around(std::uintptr_t address);

/// It counts as a buffer's until `declare_usm`. Null if there is no room.
void* allocate_block(sycl::usm::alloc kind, std::size_t bytes);
void declare_usm(address_range memory, const runtime::context& scope);
/// Its addresses are not given out again for a while, so that a late access can be told.
void release_block(const void* start);

/// `room` stays the caller's. Returns the memory in it.
address_range add_local_memory(address_range room, std::size_t bytes, const call_stack& made_at);
void remove_local_memory(address_range room);

/// For when a kernel has run unseen: what has been allocated so far counts as written from now on.
void stop_tracking_definedness();

/// Changes whenever a record may have been replaced.
std::uint64_t heap_version();

}  // namespace cohort::check
