// Finds what a kernel's launches have in common, among those that no version suits.
#pragma once

#include <deque>
#include <optional>
#include <set>

#include "backends/cuda/specialise/facts.hpp"

namespace cohort::cuda {

class launch_history {
 public:
  /// Gives what a new version should assume, if it is time for one.
  std::optional<assumptions> add(launch_facts facts);

 private:
  /// Gives up on each fact that has had too many values, such as the counter of an outer loop.
  assumptions propose(launch_facts facts, fact_set chosen);

  std::deque<std::vector<std::uint64_t>> recent_;
  std::vector<std::set<std::uint64_t>> values_proposed_;
  std::size_t fruitless_launches_ = 0;
  fact_set trusted_ = ~fact_set{0};
};

}  // namespace cohort::cuda
