// The local memory of one resident work-group, with each accessor and each variable far from the others.
#pragma once

#include "backends/cpu/check/memory/arena.hpp"
#include "backends/cpu/check/memory/command_order.hpp"
#include "backends/cpu/check/race_detector.hpp"

namespace cohort::check {

class local_frame {
 public:
  /// Throws errc::memory_allocation, as `variable` does.
  explicit local_frame(const observed_command& launch);
  local_frame(const local_frame&) = delete;
  local_frame& operator=(const local_frame&) = delete;
  ~local_frame();

  const local_layout& layout() const { return layout_; }
  /// The same for each call with `key`.
  address_range variable(const void* key, std::size_t bytes);

 private:
  address_range take(std::size_t bytes);

  local_layout layout_;
  std::vector<address_range> rooms_;
  std::vector<std::pair<const void*, address_range>> variables_;
};

}  // namespace cohort::check
