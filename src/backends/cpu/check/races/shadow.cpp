#include "backends/cpu/check/races/shadow.hpp"

#include <cstring>

namespace cohort::check {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{4} << 20;
constexpr std::size_t chunks_kept = 32;

constexpr std::size_t cells_in(grain unit) {
  return unit == words ? shadow_page::size / 4 : shadow_page::size;
}

}  // namespace

void* shadow::allocate(std::size_t size) {
  const std::lock_guard lock(mutex_);
  if (used_ % chunk_bytes + size > chunk_bytes) used_ += chunk_bytes - used_ % chunk_bytes;
  if (used_ / chunk_bytes == chunks_.size())
    chunks_.push_back(std::make_unique_for_overwrite<std::byte[]>(chunk_bytes));
  std::byte* const block = chunks_[used_ / chunk_bytes].get() + used_ % chunk_bytes;
  used_ += size;
  return block;
}

template <class T>
T* shadow::fill(std::atomic<T*>& slot, std::size_t size) {
  T* present = slot.load(std::memory_order_acquire);
  if (present != nullptr) return present;
  auto* const fresh = static_cast<T*>(std::memset(allocate(size), 0, size));
  return slot.compare_exchange_strong(present, fresh) ? fresh : present;
}

shadow_page& shadow::page(std::uintptr_t number) {
  std::atomic<void*>* slot = &root_;
  for (int level = levels; level-- > 0;) {
    slot = &static_cast<directory*>(fill(*slot, sizeof(directory)))
                ->entries[(number >> level * level_bits) % (1 << level_bits)];
  }
  return *static_cast<shadow_page*>(fill(*slot, sizeof(shadow_page)));
}

cell* shadow::make_plane(shadow_page& of, grain unit, int which) {
  if (cell* const present = of.at(unit, which)) return present;
  if (unit == bytes || which >= first_atomic_write) of.has_bytes_or_atomics = true;
  return fill(of.planes[unit][which], cells_in(unit) * sizeof(cell));
}

void shadow::forget(std::span<std::byte> memory) {
  auto address = reinterpret_cast<std::uintptr_t>(memory.data());
  for (const std::uintptr_t end = address + memory.size(); address < end;) {
    const shadow_page& own = page(address >> shadow_page::shift);
    const std::size_t first = address % shadow_page::size;
    const std::size_t last = std::min(shadow_page::size, first + (end - address)) - 1;
    for (const grain unit : {words, bytes}) {
      const std::size_t step = shadow_page::size / cells_in(unit);
      for (int which = 0; which < plane_count; ++which) {
        if (cell* const cells = own.at(unit, which))
          std::fill(cells + first / step, cells + last / step + 1, 0);
      }
    }
    address += last + 1 - first;
  }
}

void shadow::for_each_page(const page_visitor& visit) const { visit_pages(root_, levels, 0, visit); }

void shadow::visit_pages(const void* node, int level, std::uintptr_t number, const page_visitor& visit) {
  if (node == nullptr) return;
  if (level == 0) return visit(number << shadow_page::shift, *static_cast<const shadow_page*>(node));
  number <<= level_bits;
  for (const std::atomic<void*>& each : static_cast<const directory*>(node)->entries) {
    if (const void* const below = each.load(std::memory_order_relaxed))
      visit_pages(below, level - 1, number, visit);
    ++number;
  }
}

void shadow::clear() {
  root_ = nullptr;
  used_ = 0;
  if (chunks_.size() > chunks_kept) chunks_.resize(chunks_kept);
}

}  // namespace cohort::check
