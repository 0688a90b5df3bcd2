// A GPU's allocations, for proving that a launch's pointers lead to different ones.
#pragma once

#include <cohort/abi.hpp>
#include <map>
#include <shared_mutex>

namespace cohort::cuda {

class allocation_map {
 public:
  void add(const void* start, std::size_t bytes);
  void remove(const void* start);
  bool holds(std::uintptr_t address) const;

  /// Whether each of the pointers in `captures` is of a known allocation, and none that is only read shares
  /// one with a written one.
  bool are_disjoint(const target::captured_pointer* pointers, const void* captures) const;

 private:
  using spans = std::map<std::uintptr_t, std::uintptr_t>;
  spans::const_iterator holder_of(std::uintptr_t address) const;

  mutable std::shared_mutex mutex_;
  spans ends_;  ///< By their starts.
};

}  // namespace cohort::cuda
