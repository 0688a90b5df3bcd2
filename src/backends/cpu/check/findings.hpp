// What one launch has been found to do wrong. Repeats are folded.
#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "backends/cpu/check/rules.hpp"
#include "backends/cpu/check/source_lines.hpp"

namespace cohort::check {

struct evidence {
  place where;
  std::string what;
};

struct finding {
  const rule* broken;
  std::size_t work_group;
  std::vector<evidence> lines;
  std::size_t occurrences = 1;
};

class findings {
 public:
  /// Of those with the same rule and places, that of the lowest work-group is kept.
  void add(finding found);
  /// The same, if cohort_found_fault has been called already.
  void keep(finding found);
  /// For when the launch has ended.
  std::vector<finding> take() { return std::move(distinct_); }

 private:
  std::mutex mutex_;
  std::vector<finding> distinct_;
};

/// Counts `repeat` as another occurrence of `kept`.
void fold(finding& kept, finding repeat);

/// "lanes 0-15 of sub-group 2", from ascending local linear ids in one sub-group.
std::string lanes_text(std::vector<std::uint32_t> items, std::uint32_t width);
/// "work-items 0-35"
std::string items_text(const std::vector<std::uint32_t>& items);

/// Called as each fault is found, on the stack of the work-item that showed it: a place for a breakpoint.
extern "C" void cohort_found_fault();

}  // namespace cohort::check
