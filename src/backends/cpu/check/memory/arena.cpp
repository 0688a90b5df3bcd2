#include "backends/cpu/check/memory/arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

#include "support/fork.hpp"
#include "support/text.hpp"

namespace cohort::check {
namespace {

constexpr int arena_bits = 42;
constexpr std::size_t least_room = std::size_t{256} << 10;

/// Sizes are powers of two. Rooms are used again, so that the system's page tables stay few.
struct free_rooms {
  fork_safe_mutex mutex;
  std::size_t used = 0;
  std::array<std::vector<std::uintptr_t>, arena_bits + 1> by_size;
};

std::size_t class_of(std::size_t bytes) { return static_cast<std::size_t>(std::countr_zero(bytes)); }

}  // namespace

constinit address_range arena{std::uintptr_t{0}, 0};

void reserve_arena() {
  constexpr std::size_t bytes = std::size_t{1} << arena_bits;
  constexpr std::size_t in_all = 2 * bytes + bytes / page_size;
  void* const start =
      mmap(nullptr, in_all, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    throw error(sycl::errc::memory_allocation, "--check needs ", in_all >> 40,
                " TiB of addresses, with no memory behind them, and the system refused (",
                std::strerror(errno),
                "). Run with `ulimit -v unlimited`, where vm.overcommit_memory is not 2");
  }
  madvise(start, in_all, MADV_DONTDUMP);
  madvise(start, in_all, MADV_NOHUGEPAGE);  // Or each small allocation would take a huge page.
  arena = {start, bytes};
}

std::size_t room_for(std::size_t bytes) { return std::max(least_room, 2 * std::bit_ceil(bytes)); }

address_range take_room(std::size_t bytes) {
  if (bytes > arena.bytes) return {};
  bytes = std::max(least_room, std::bit_ceil(bytes));
  auto& rooms = process_wide<free_rooms>();
  const std::lock_guard lock(rooms.mutex);
  if (std::vector<std::uintptr_t>& spare = rooms.by_size[class_of(bytes)]; !spare.empty()) {
    const std::uintptr_t start = spare.back();
    spare.pop_back();
    return {start, bytes};
  }
  if (bytes > arena.bytes - rooms.used) return {};
  return {arena.start + std::exchange(rooms.used, rooms.used + bytes), bytes};
}

void give_back(address_range room) {
  wipe(room);
  auto& rooms = process_wide<free_rooms>();
  const std::lock_guard lock(rooms.mutex);
  rooms.by_size[class_of(room.bytes)].push_back(room.start);
}

void wipe(address_range room) {
  for (const std::uintptr_t start : {room.start, shadow_of(room.start)})
    madvise(reinterpret_cast<void*>(start), room.bytes, MADV_DONTNEED);
}

}  // namespace cohort::check
