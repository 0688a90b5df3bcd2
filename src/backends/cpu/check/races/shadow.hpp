// The accesses of one launch, by address. Only pages that it touches have a shadow, and only for the kinds of
// access that it makes there.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "backends/cpu/check/races/cell.hpp"

namespace cohort::check {

/// A plane has a cell for each word of a page, or for each byte. Accesses that may be concurrent get two.
enum plane : int {
  last_write,
  first_read,
  second_read,
  first_atomic_write,
  second_atomic_write,
  first_atomic_read,
  second_atomic_read,
  plane_count
};

constexpr access_kind kind_in(int which) { return static_cast<access_kind>((which + 1) / 2); }

/// An access to part of a word goes in the planes of bytes, and each access is compared with both sizes.
enum grain : int { words, bytes };

struct page_copy;

struct shadow_page {
  static constexpr int shift = 12;
  static constexpr std::size_t size = std::size_t{1} << shift;

  cell* at(grain unit, int which) const { return planes[unit][which].load(std::memory_order_acquire); }

  /// How much of it, from its start, needs no check of its addresses.
  std::size_t safe_bytes() const { return size - unsafe_bytes.load(std::memory_order_relaxed); }

  std::atomic<bool> has_bytes_or_atomics;
  std::atomic<bool> is_placed;  ///< `unsafe_bytes` has been set.
  std::atomic<std::uint16_t> unsafe_bytes;
  std::atomic<const page_copy*> before;       ///< Once vector code is about to write to it.
  std::atomic<cell*> planes[2][plane_count];  ///< Null until there is something to keep.
};

class shadow {
 public:
  using page_visitor = std::function<void(std::uintptr_t, const shadow_page&)>;

  shadow_page& page(std::uintptr_t number);
  cell* make_plane(shadow_page& of, grain unit, int which);
  void forget(std::span<std::byte> memory);
  /// Calls `visit` with each cell of that plane that any of the bytes has.
  template <class Visit>
  void for_each_cell(address_range memory, grain unit, int which, const Visit& visit) {
    const std::size_t step = unit == words ? 4 : 1;
    memory.for_each_page([&](address_range part) {
      cell* const cells = make_plane(page(part.start >> shadow_page::shift), unit, which);
      const std::size_t first = part.start % shadow_page::size;
      for (std::size_t i = first / step; i * step < first + part.bytes; ++i) visit(cells[i]);
    });
  }
  /// Until `clear`.
  void* allocate(std::size_t size);
  /// With the address of each.
  void for_each_page(const page_visitor& visit) const;
  /// Forgets everything, and keeps some of the memory for the next launch.
  void clear();

 private:
  static constexpr int level_bits = 9;
  static constexpr int levels = 4;
  struct directory {
    std::atomic<void*> entries[1 << level_bits];
  };

  static void visit_pages(const void* node, int level, std::uintptr_t number, const page_visitor& visit);
  /// Fills `slot` with a block of zeros, unless another thread has.
  template <class T>
  T* fill(std::atomic<T*>& slot, std::size_t size);

  std::atomic<void*> root_ = nullptr;
  std::mutex mutex_;
  std::vector<std::unique_ptr<std::byte[]>> chunks_;
  std::size_t used_ = 0;  ///< Bytes, over all the chunks.
};

}  // namespace cohort::check
