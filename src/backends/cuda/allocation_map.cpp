#include "backends/cuda/allocation_map.hpp"

#include <cstring>
#include <mutex>

namespace cohort::cuda {

void allocation_map::add(const void* start, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  ends_[reinterpret_cast<std::uintptr_t>(start)] = reinterpret_cast<std::uintptr_t>(start) + bytes;
}

void allocation_map::remove(const void* start) {
  const std::lock_guard lock(mutex_);
  ends_.erase(reinterpret_cast<std::uintptr_t>(start));
}

bool allocation_map::holds(std::uintptr_t address) const {
  const std::shared_lock lock(mutex_);
  return holder_of(address) != ends_.end();
}

allocation_map::spans::const_iterator allocation_map::holder_of(std::uintptr_t address) const {
  const auto next = ends_.upper_bound(address);
  return next != ends_.begin() && address < std::prev(next)->second ? std::prev(next) : ends_.end();
}

bool allocation_map::are_disjoint(const target::captured_pointer* pointers, const void* captures) const {
  using use = target::captured_pointer::use;
  // What a pointer may reach. The start of one allocation may also be the end of another.
  struct reach {
    std::uintptr_t start;
    std::uintptr_t end;
  };
  reach written[target::max_written_pointers];
  std::size_t written_count = 0;

  const std::shared_lock lock(mutex_);
  for (const target::captured_pointer* each = pointers; each->kind != use::none; ++each) {
    std::uintptr_t address = 0;
    std::memcpy(&address, static_cast<const std::byte*>(captures) + each->offset, sizeof address);
    const auto holder = holder_of(address);
    if (holder == ends_.end()) return false;
    reach found{holder->first, holder->second};
    if (holder != ends_.begin() && std::prev(holder)->second == address)
      found.start = std::prev(holder)->first;

    if (each->kind == use::written) {
      written[written_count++] = found;
      continue;
    }
    for (std::size_t i = 0; i < written_count; ++i) {
      if (found.start < written[i].end && written[i].start < found.end) return false;
    }
  }
  return true;
}

}  // namespace cohort::cuda
