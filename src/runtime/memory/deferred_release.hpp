// Memory that the program has given up, but that submitted work may still use.
#pragma once

#include <functional>

#include "runtime/device.hpp"

namespace cohort::runtime {

/// While it lives, allocations know that this much of a device's memory is about to come free.
class pending_free {
 public:
  /// `owner` is null for the host.
  pending_free(const device* owner, std::size_t bytes);
  pending_free(const pending_free&) = delete;
  pending_free& operator=(const pending_free&) = delete;
  ~pending_free();

 private:
  const device* owner_;
  std::size_t bytes_;
  std::uint32_t generation_;
};

/// Calls `attempt` until it succeeds, or no memory of `owner` (null for the host) is about to come free.
/// It first holds back a host that frees much faster than the work ends.
bool allocate_with_retry(const device* owner, std::size_t bytes, const std::function<bool()>& attempt);

struct usm_block {
  device* owner;
  sycl::usm::alloc kind;
  void* start;
  std::size_t bytes;
  std::uint64_t first_user;  ///< The serial of the first command that was submitted after it was allocated.
};

/// `start` is null if there is no room.
usm_block allocate_block(device& owner, sycl::usm::alloc kind, std::size_t bytes);
/// Never waits for a command that waits on the host. For a GPU's memory, it may wait for its streams.
void release_after_use(const usm_block& block);
/// The same, but it never waits.
void release_in_background(const usm_block& block);

}  // namespace cohort::runtime
