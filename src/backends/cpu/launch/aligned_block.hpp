#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace cohort::cpu {

/// A block that only grows, and keeps nothing when it does.
class aligned_block {
 public:
  std::byte* at_least(std::size_t bytes, std::size_t alignment) {
    if (bytes + alignment > capacity_) {
      storage_ = std::make_unique_for_overwrite<std::byte[]>(bytes + alignment);
      capacity_ = bytes + alignment;
    }
    return storage_.get() + (0 - reinterpret_cast<std::uintptr_t>(storage_.get())) % alignment;
  }

  const std::byte* data() const { return storage_.get(); }
  std::size_t size() const { return capacity_; }

 private:
  std::unique_ptr<std::byte[]> storage_;
  std::size_t capacity_ = 0;
};

}  // namespace cohort::cpu
