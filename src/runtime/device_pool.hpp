// Where a memory pool gets its blocks.
#pragma once

#include <cstddef>
#include <sycl/detail/handle.hpp>

namespace cohort::runtime {

/// Any thread may call any member, several at once.
class device_pool {
 public:
  virtual ~device_pool() = default;

  /// Null if there is no room. With a `user`, the block need only be ready for that queue's later commands.
  virtual void* allocate(std::size_t bytes, queue* user) = 0;
  /// Nothing uses the block any more.
  virtual void release(void* block) = 0;
  /// The same once the commands of `user` so far have ended, which is null if that queue has gone. False if
  /// it cannot see to that now.
  virtual bool release_behind(void* block, queue* user) = 0;
  /// Gives what it keeps beyond that much back to the device.
  virtual void trim(std::size_t bytes) = 0;
  virtual std::size_t reserved_bytes() = 0;
};

}  // namespace cohort::runtime
