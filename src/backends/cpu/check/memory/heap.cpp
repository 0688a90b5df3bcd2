#include "backends/cpu/check/memory/heap.hpp"

#include <deque>
#include <map>

#include "backends/cpu/check/memory/definedness.hpp"
#include "support/fork.hpp"

namespace cohort::check {
namespace {

using use = allocation::use;

constexpr std::size_t most_resting_rooms = 4096;

struct heap {
  fork_safe_mutex mutex;
  std::map<std::uintptr_t, allocation_handle> by_room;
  std::deque<address_range> resting;
  std::size_t resting_bytes = 0;

  void put(use kind, address_range room, address_range memory, const runtime::context* scope,
           call_stack made_at) {
    auto made = std::make_shared<allocation>(kind, room, memory, scope, std::move(made_at));
    const std::lock_guard lock(mutex);
    by_room.insert_or_assign(room.start, std::move(made));
  }
};

constinit std::atomic<std::uint64_t> version = 0;

address_range memory_in(address_range room, std::size_t bytes) {
  return {room.start + room.bytes / 4, bytes};
}

}  // namespace

allocation_handle allocation_around(std::uintptr_t address) {
  if (!arena.holds(address)) return nullptr;
  auto& all = process_wide<heap>();
  const std::lock_guard lock(all.mutex);
  const auto next = all.by_room.upper_bound(address);
  if (next == all.by_room.begin()) return nullptr;
  const allocation_handle& found = std::prev(next)->second;
  return found->room.holds(address) ? found : nullptr;
}

void* allocate_block(sycl::usm::alloc kind, std::size_t bytes) {
  const address_range room = take_room(room_for(bytes));
  if (room.bytes == 0) return nullptr;
  const address_range memory = memory_in(room, bytes);
  const bool is_device = kind == sycl::usm::alloc::device;
  if (is_device) set_state(memory, page_state::untouched);
  process_wide<heap>().put(is_device                        ? use::buffer
                           : kind == sycl::usm::alloc::host ? use::host
                                                            : use::shared,
                           room, memory, nullptr, capture_stack());
  return memory.data();
}

void declare_usm(address_range memory, const runtime::context& scope) {
  const allocation_handle block = allocation_around(memory.start);
  process_wide<heap>().put(block->kind == use::buffer ? use::device : block->kind, block->room, memory,
                           &scope, block->made_at);
}

void release_block(const void* start) {
  const allocation_handle block = allocation_around(reinterpret_cast<std::uintptr_t>(start));
  // Aligned memory starts within its block, and the block may go on after it.
  set_state(memory_in(block->room, block->room.bytes / 2), page_state::untracked);
  wipe(block->room);
  block->is_freed = true;

  auto& all = process_wide<heap>();
  const std::lock_guard lock(all.mutex);
  all.resting.push_back(block->room);
  all.resting_bytes += block->room.bytes;
  for (; all.resting.size() > most_resting_rooms || all.resting_bytes > arena.bytes / 16;
       all.resting.pop_front()) {
    const address_range oldest = all.resting.front();
    all.resting_bytes -= oldest.bytes;
    all.by_room.erase(oldest.start);
    ++version;
    give_back(oldest);
  }
}

address_range add_local_memory(address_range room, std::size_t bytes, const call_stack& made_at) {
  const address_range memory = memory_in(room, bytes);
  set_state(memory, page_state::shadowed);
  process_wide<heap>().put(use::local, room, memory, nullptr, made_at);
  return memory;
}

void remove_local_memory(address_range room) {
  auto& all = process_wide<heap>();
  const std::lock_guard lock(all.mutex);
  for (auto each = all.by_room.lower_bound(room.start); each != all.by_room.end() && room.holds(each->first);
       each = all.by_room.erase(each))
    set_state(each->second->memory, page_state::untracked);
  ++version;
}

void stop_tracking_definedness() {
  auto& all = process_wide<heap>();
  const std::lock_guard lock(all.mutex);
  for (const auto& [start, each] : all.by_room) {
    if (each->kind != use::local && is_tracked(each->memory.start))
      set_state(each->memory, page_state::untracked);
  }
}

std::uint64_t heap_version() { return version.load(std::memory_order_relaxed); }

}  // namespace cohort::check
