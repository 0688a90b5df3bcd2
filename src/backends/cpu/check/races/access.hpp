// Compares an access with the earlier ones at its address, and records it.
#pragma once

#include "backends/cpu/check/memory/host_accesses.hpp"
#include "backends/cpu/check/races/group_order.hpp"

namespace cohort::check {

inline std::uint32_t running_item() { return static_cast<std::uint32_t>(target::worker.item); }

struct access {
  std::uintptr_t address;
  std::size_t size;
  access_kind kind;
  memory_scope scope;
  std::uint32_t item;
  std::uintptr_t code;  ///< The return address of its hook.
  std::uint32_t chain;  ///< The calls that led there.
};

/// Takes any access at all.
void examine(const access& made);
/// These two are for a plain access by the running work-item, from code that is being watched.
void examine_plain(std::uintptr_t address, std::size_t size, bool writes, std::uintptr_t code);
void open_run(std::uintptr_t address, std::size_t size, bool writes, std::uintptr_t code);

/// "work-item 3 of work-group 0 (lane 3 of sub-group 0) wrote", and then `object`.
evidence describe_access(const launch_state& launch, cell made, access_kind kind, const std::string& object);

void cache_page_of(std::uintptr_t address);
/// Null for a private page.
inline shadow_page* page_of(std::uintptr_t address) {
  const cached_page& cached = view.cached(address >> shadow_page::shift);
  if (cached.number != address >> shadow_page::shift) cache_page_of(address);
  return cached.page;
}

/// The planes of a page that only plain accesses to whole words have touched.
struct word_planes {
  explicit word_planes(const shadow_page& page)
      : writes(page.at(words, last_write)),
        first_reads(page.at(words, first_read)),
        second_reads(page.at(words, second_read)) {}

  /// Settles the access to one word, if that takes no more than barriers and the planes that there are.
  template <bool Writes>
  [[gnu::always_inline]] bool settle(std::size_t word, cell now, const barrier_order& order) const {
    if (writes != nullptr && !order.is_before(load(writes[word]), now)) return false;
    if constexpr (Writes) {
      if (first_reads != nullptr && !order.is_before(load(first_reads[word]), now)) return false;
      if (second_reads != nullptr && !order.is_before(load(second_reads[word]), now)) return false;
      if (writes == nullptr) return false;
      store(writes[word], now);
    } else {
      if (first_reads == nullptr) return false;
      const cell first = load(first_reads[word]);
      if (order.is_before(first, now)) {
        store(first_reads[word], now);
        return true;
      }
      if (second_reads == nullptr || !order.is_whole) return false;
      const cell second = load(second_reads[word]);
      if (order.is_before(second, now) || order.is_farther(now, first, second))
        store(second_reads[word], now);
    }
    return true;
  }

  /// `settle` for the reads of consecutive work-items, with its tests of the planes made once. Returns how
  /// many.
  [[gnu::always_inline]] std::uint32_t settle_reads(std::size_t word, std::uint32_t count, cell now,
                                                    const barrier_order order) const {
    if (first_reads == nullptr || second_reads == nullptr || !order.is_whole) return 0;
    std::uint32_t done = 0;
    for (; done < count; ++done, ++word, now += cell{1} << cell_layout::item_shift) {
      if (writes != nullptr && !order.is_before(load(writes[word]), now)) break;
      const cell first = load(first_reads[word]);
      const cell second = load(second_reads[word]);
      if (order.is_before(first, now)) {
        store(first_reads[word], now);
      } else if (order.is_farther(now, first, second) || order.is_before(second, now)) {
        store(second_reads[word], now);
      }
    }
    return done;
  }

  /// Records a block of accesses by consecutive work-items, if they are the first to its words.
  template <bool Writes, std::size_t Words>
  [[gnu::always_inline]] bool settle_fresh_block(std::size_t word, cell now) const {
    cell* const own = Writes ? writes : first_reads;
    if (own == nullptr || !is_blank(writes, word) || !is_blank(first_reads, word) ||
        !is_blank(second_reads, word))
      return false;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < block_words; ++i)
      store(own[word + i], now + (cell{i / Words} << cell_layout::item_shift));
    return true;
  }

  [[gnu::always_inline]] static bool is_blank(const cell* plane, std::size_t word) {
    if (plane == nullptr) return true;
    cell any = 0;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < block_words; ++i) any |= load(plane[word + i]);
    return any == 0;
  }

  static constexpr std::size_t block_words = 16;

  cell* writes;
  cell* first_reads;
  cell* second_reads;
};

/// Keeps most pages of stacks out of the cache of pages, where a work-group's hundreds would evict each other
/// and the data.
[[gnu::always_inline]] inline bool is_in_own_frames(std::uintptr_t address) {
  return address - reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa()) < private_bytes_above_stack;
}

template <std::size_t Size, bool Writes>
[[gnu::noinline]] void examine_one(std::uintptr_t address, std::uintptr_t code) {
  const cached_page& cached = view.cached(address >> shadow_page::shift);
  if (cached.number != address >> shadow_page::shift) {
    if (is_in_own_frames(address)) return;
    return examine_plain(address, Size, Writes, code);
  }
  if (cached.page == nullptr) return;
  if (Size < 4 || address % Size != 0 || cached.page->has_bytes_or_atomics.load(std::memory_order_relaxed) ||
      address % shadow_page::size + Size > cached.page->safe_bytes()) [[unlikely]]
    return examine_plain(address, Size, Writes, code);

  const access_run& run = view.tables->runs[thread_view::run_index(code)];
  if (running_item() % 32 == 0 && (run.code != code || run.end != running_item() + 1)) [[unlikely]]
    return open_run(address, Size, Writes, code);

  const std::uint32_t place = view.places->find(call_chain, code);
  const cell now = view.order.stamp | cell{running_item()} << cell_layout::item_shift | place;
  const word_planes planes(*cached.page);
  for (std::size_t word = 0; word < Size / 4; ++word) {
    if (place == 0 || !planes.settle<Writes>(address % shadow_page::size / 4 + word, now, view.order))
        [[unlikely]]
      return examine_plain(address, Size, Writes, code);
  }
}

template <std::size_t Size>
[[gnu::always_inline]] inline bool extend_run(std::uintptr_t address, std::uintptr_t code) {
  access_run& run = view.tables->runs[thread_view::run_index(code)];
  if (run.code != code) return false;
  const std::uint32_t item = running_item();
  if (run.end != item || run.origin + std::uintptr_t{item} * Size != address || run.chain != call_chain)
      [[unlikely]]
    return false;
  run.end = item + 1;
  return true;
}

/// The tests come in the order that ends soonest: 8 bytes are mostly a captured pointer or the worker's own
/// state, and 4 are mostly data.
template <std::size_t Size, bool Writes>
[[gnu::always_inline]] inline void on_access(const void* pointer, const void* return_address) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const auto code = reinterpret_cast<std::uintptr_t>(return_address);
  const auto reads_capture = [=] { return !Writes && address - view.entry < view.entry_bytes; };
  if (Size == 8 && reads_capture()) [[likely]]
    return;
  if (Size == 4 && extend_run<Size>(address, code)) [[likely]]
    return;
  if (address - reinterpret_cast<std::uintptr_t>(&target::worker) < sizeof target::worker) return;
  if (Size > 4 && extend_run<Size>(address, code)) return;
  if (call_chain == 0) {
    if (target::worker.launch == nullptr) on_host_access({address, Size}, plain_access(Writes), code);
    return;
  }
  if (Size != 8 && reads_capture()) return;
  if (!Writes && address - view.launch_info < sizeof(target::launch_info)) return;
  examine_one<Size, Writes>(address, code);
}

}  // namespace cohort::check
