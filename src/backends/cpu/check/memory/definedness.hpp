// Which bits of device and local memory have never been written. Those are set in the arena's shadow.
#pragma once

#include <atomic>
#include <cstring>

#include "backends/cpu/check/memory/arena.hpp"

namespace cohort::check {

enum class page_state : std::uint8_t {
  untracked,  ///< All of it counts as written.
  untouched,  ///< None of it does, and its shadow has not been filled in yet.
  shadowed,
};

inline std::atomic<page_state>& state_of(std::uintptr_t address) {
  return reinterpret_cast<std::atomic<page_state>*>(arena.start +
                                                    2 * arena.bytes)[(address - arena.start) / page_size];
}

inline bool is_tracked(std::uintptr_t address) {
  return arena.holds(address) && state_of(address).load(std::memory_order_relaxed) != page_state::untracked;
}

/// Whether the shadow of tracked bytes may be used with no call of prepare_shadow.
inline bool is_shadow_ready(address_range bytes) {
  return state_of(bytes.start).load(std::memory_order_acquire) == page_state::shadowed &&
         bytes.start % page_size + bytes.bytes <= page_size;
}

inline bool is_shadow_clear(address_range bytes) {
  const auto* at = reinterpret_cast<const std::uint8_t*>(shadow_of(bytes.start));
  std::uint64_t any = 0;
  std::size_t left = bytes.bytes;
  for (std::uint64_t word = 0; left >= sizeof word; left -= sizeof word, at += sizeof word) {
    std::memcpy(&word, at, sizeof word);
    any |= word;
  }
  for (; left != 0; --left) any |= *at++;
  return any == 0;
}

/// For whole pages, whose shadow is zeros.
void set_state(address_range pages, page_state state);
void prepare_shadow(address_range bytes);

// These take any addresses.
bool has_undefined_bits(address_range bytes);
void mark_defined(address_range bytes);
void mark_undefined(address_range bytes);
void copy_definedness(std::uintptr_t to, address_range from);

}  // namespace cohort::check
