#include "backends/cpu/check/races/screen.hpp"

#include <cstring>

#include "backends/cpu/check/memory/definedness.hpp"
#include "backends/cpu/check/memory/heap.hpp"
#include "backends/cpu/check/races/access.hpp"

namespace cohort::check {

/// A page as it was before the launch wrote to it.
struct page_copy {
  std::byte* contents;  ///< Null for local memory, which no later launch sees.
  std::byte* shadow;    ///< Null if all of it had been written.
};

namespace {

std::byte* copy_of(std::uintptr_t page) {
  return static_cast<std::byte*>(
      std::memcpy(view.launch->space->memory.allocate(page_size), reinterpret_cast<void*>(page), page_size));
}

/// No worker writes to a page until it has seen a copy, so the first that is kept was made before any write.
[[gnu::noinline]] bool keep_copy(shadow_page& page, std::uintptr_t start) {
  const allocation_handle around = allocation_around(start);
  if (!around) return false;
  auto* const made = new (view.launch->space->memory.allocate(sizeof(page_copy))) page_copy{};
  if (around->kind != allocation::use::local) {
    made->shadow = has_undefined_bits({start, page_size}) ? copy_of(shadow_of(start)) : nullptr;
    made->contents = copy_of(start);
  }
  const page_copy* none = nullptr;
  page.before.compare_exchange_strong(none, made);
  return true;
}

[[gnu::always_inline]] inline bool is_written(address_range part) {
  if (!is_tracked(part.start)) return true;
  if (!is_shadow_ready(part)) return !has_undefined_bits(part);
  return is_shadow_clear(part) || !has_undefined_bits(part);
}

/// `part` is within one page.
[[gnu::always_inline]] inline bool may_touch(address_range part, bool writes) {
  shadow_page* const page = page_of(part.start);
  if (page == nullptr) return true;
  if (part.start % page_size + part.bytes > page->safe_bytes()) return false;
  if (!writes) return is_written(part);
  return page->before.load(std::memory_order_acquire) != nullptr ||
         keep_copy(*page, part.start - part.start % page_size);
}

}  // namespace

bool passes_screen(const screened_access& next) {
  const address_range all{next.address, next.size * next.items};
  bool is_safe = all.start <= UINTPTR_MAX - all.bytes;
  all.for_each_page([&](address_range part) { is_safe = is_safe && may_touch(part, next.writes); });
  if (!is_safe) return false;

  if ((next.size == 4 || next.size == 8 || next.size == 16) && next.address % next.size == 0) {
    examine_run({next.code, next.address - next.first_item * next.size, kernel_call_chain,
                 next.first_item + next.items, next.first_item, static_cast<std::uint16_t>(next.size),
                 next.writes});
  } else {
    for (std::uint32_t i = 0; i < next.items; ++i) {
      examine({next.address + i * next.size, next.size, plain_access(next.writes), memory_scope::work_item,
               next.first_item + i, next.code, kernel_call_chain});
    }
  }
  if (view.has_seen_race) return false;
  if (next.writes && is_tracked(all.start)) mark_defined(all);
  return true;
}

void undo_screened_writes(launch_state& launch) {
  launch.space->memory.for_each_page([](std::uintptr_t start, const shadow_page& page) {
    const page_copy* const before = page.before;
    if (before == nullptr || before->contents == nullptr) return;
    // Other commands may be writing to the rest of the page.
    for (const grain unit : {words, bytes}) {
      const cell* const cells = page.at(unit, last_write);
      const std::size_t step = unit == words ? 4 : 1;
      for (std::size_t at = 0; cells != nullptr && at < page_size; at += step) {
        if (cells[at / step] == 0) continue;
        std::memcpy(reinterpret_cast<void*>(start + at), before->contents + at, step);
        if (before->shadow != nullptr)
          std::memcpy(reinterpret_cast<void*>(shadow_of(start + at)), before->shadow + at, step);
      }
    }
  });
}

}  // namespace cohort::check
