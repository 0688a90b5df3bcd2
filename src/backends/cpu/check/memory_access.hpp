// Which bytes an access touches, and how.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cohort::check {

enum class access_kind { write, read, atomic_write, atomic_read };

constexpr bool is_atomic(access_kind kind) { return kind >= access_kind::atomic_write; }
constexpr bool is_write(access_kind kind) {
  return kind == access_kind::write || kind == access_kind::atomic_write;
}
constexpr access_kind plain_access(bool writes) { return writes ? access_kind::write : access_kind::read; }

inline constexpr std::size_t page_size = 4096;

struct address_range {
  std::uintptr_t start = 0;
  std::size_t bytes = 0;

  address_range() = default;
  constexpr address_range(std::uintptr_t first, std::size_t count) : start(first), bytes(count) {}
  address_range(const void* first, std::size_t count)
      : start(reinterpret_cast<std::uintptr_t>(first)), bytes(count) {}

  std::uintptr_t end() const { return start + bytes; }
  bool holds(std::uintptr_t address) const { return address - start < bytes; }
  bool holds(address_range part) const {
    return part.start - start <= bytes && part.bytes <= end() - part.start;
  }
  std::byte* data() const { return reinterpret_cast<std::byte*>(start); }

  /// Calls `visit` with its part of each page.
  template <class Visit>
  void for_each_page(const Visit& visit) const {
    for (std::uintptr_t at = start; at < end();) {
      const std::uintptr_t next = at - at % page_size + page_size;
      visit(address_range{at, (next < end() ? next : end()) - at});
      at = next;
    }
  }
};

}  // namespace cohort::check
