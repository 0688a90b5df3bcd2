#include "backends/cpu/check/memory/definedness.hpp"

#include <algorithm>
#include <cohort/target/cpu/checks.hpp>
#include <span>

#include "support/fork.hpp"

namespace cohort::check {
namespace {

struct preparation {
  fork_safe_mutex mutex;
};

std::span<std::uint8_t> shadow_bytes(address_range bytes) {
  return {reinterpret_cast<std::uint8_t*>(shadow_of(bytes.start)), bytes.bytes};
}

/// A page that is about to be written whole needs no shadow filled in.
void prepare_page(std::uintptr_t address, bool is_overwritten) {
  std::atomic<page_state>& state = state_of(address);
  if (state != page_state::untouched) return;
  const std::lock_guard lock(process_wide<preparation>().mutex);
  if (state != page_state::untouched) return;
  if (!is_overwritten) std::ranges::fill(shadow_bytes({address - address % page_size, page_size}), 0xFF);
  state = page_state::shadowed;
}

/// Code that was built without --check writes unseen. But fresh device memory holds zeros and fresh local
/// memory the conspicuous value, so any other value has been written.
bool is_still_fresh(std::uintptr_t word) {
  const std::uint32_t undefined = *reinterpret_cast<const std::uint32_t*>(shadow_of(word));
  const std::uint32_t value = __atomic_load_n(reinterpret_cast<const std::uint32_t*>(word), __ATOMIC_RELAXED);
  return (value & undefined) == 0 || ((value ^ target::checker::conspicuous_word) & undefined) == 0;
}

}  // namespace

void set_state(address_range pages, page_state state) {
  pages.for_each_page(
      [&](address_range page) { state_of(page.start).store(state, std::memory_order_relaxed); });
}

void prepare_shadow(address_range bytes) {
  bytes.for_each_page([](address_range part) { prepare_page(part.start, false); });
}

bool has_undefined_bits(address_range bytes) {
  bool found = false;
  bytes.for_each_page([&](address_range part) {
    if (!is_tracked(part.start)) return;
    prepare_shadow(part);
    if (is_shadow_clear(part)) return;
    for (std::uintptr_t word = part.start - part.start % 4; word < part.end(); word += 4) {
      if (!is_still_fresh(word)) std::ranges::fill(shadow_bytes({word, 4}), 0);
    }
    found = found || !is_shadow_clear(part);
  });
  return found;
}

void mark_defined(address_range bytes) {
  if (!arena.holds(bytes.start)) return;
  bytes.for_each_page([](address_range part) {
    if (!is_tracked(part.start)) return;
    prepare_page(part.start, part.bytes == page_size);
    // A shadow that is only read takes no memory.
    if (!is_shadow_clear(part)) std::ranges::fill(shadow_bytes(part), 0);
  });
}

void mark_undefined(address_range bytes) {
  bytes.for_each_page([](address_range part) {
    if (!is_tracked(part.start)) return;
    prepare_shadow(part);
    std::ranges::fill(shadow_bytes(part), 0xFF);
  });
}

void copy_definedness(std::uintptr_t to, address_range from) {
  if (!is_tracked(to)) return;
  // Piece by piece, a move upwards would overwrite what it has yet to read.
  if (from.holds(to) && is_tracked(from.start)) {
    prepare_shadow({from.start, to + from.bytes - from.start});
    std::memmove(shadow_bytes({to, from.bytes}).data(), shadow_bytes(from).data(), from.bytes);
    return;
  }
  address_range{to, from.bytes}.for_each_page([&](address_range part) {
    const address_range source{from.start + (part.start - to), part.bytes};
    if (!is_tracked(source.start) || !has_undefined_bits(source)) return mark_defined(part);
    prepare_shadow(part);
    std::memmove(shadow_bytes(part).data(), shadow_bytes(source).data(), part.bytes);
  });
}

}  // namespace cohort::check
