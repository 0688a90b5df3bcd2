// The addresses of all memory that --check hands out. Allocations lie far apart in it, and all of it is
// mapped, so a stray access harms nothing and its address tells which allocation it strayed from.
#pragma once

#include "backends/cpu/check/memory_access.hpp"

namespace cohort::check {

/// Empty unless the program was built with --check. As many bytes again follow it, as its shadow, and then
/// one for each of its pages.
extern constinit address_range arena;

inline std::uintptr_t shadow_of(std::uintptr_t address) { return address + arena.bytes; }

/// Throws errc::memory_allocation.
void reserve_arena();

/// The size of a room in which `bytes` have a gap on each side. They start a quarter of the way in.
std::size_t room_for(std::size_t bytes);
/// At least that many zeros, with a shadow of zeros. Empty if the arena is full.
address_range take_room(std::size_t bytes);
void give_back(address_range room);
/// Makes it and its shadow zeros that take no memory.
void wipe(address_range room);

}  // namespace cohort::check
