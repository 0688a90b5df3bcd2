// The asynchronous copies of one work-group that have not been waited for.
//
// Their bytes are marked as accessed by a work-group that does not exist, so any conflicting access is a
// race. A copy that lands becomes an access of the work-item that made it, at that time.
#pragma once

#include <deque>
#include <map>

#include "backends/cpu/check/races/cell.hpp"

namespace cohort::check {

class copies_in_flight {
 public:
  void clear() { by_item_.clear(); }

  // For the running work-item.
  std::uint32_t begin();
  void add(address_range to, address_range from, std::uint32_t place);
  void land(std::uint32_t ticket);

 private:
  struct element {
    std::uint32_t ticket;
    address_range to;
    address_range from;
  };
  struct shares {
    std::uint32_t tickets = 0;
    std::deque<element> elements;
  };

  std::map<std::uint32_t, shares> by_item_;
};

}  // namespace cohort::check
