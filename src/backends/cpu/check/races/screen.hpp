// The accesses of vector code under --check. Each is examined before it is made, and can be undone.
#pragma once

#include "backends/cpu/check/races/launch_state.hpp"

namespace cohort::check {

/// One access by each of a run of consecutive work-items, to consecutive elements.
struct screened_access {
  std::uintptr_t address;
  std::size_t size;
  std::uint32_t first_item;
  std::uint32_t items;
  bool writes;
  std::uintptr_t code;  ///< The return address of its hook.
};

/// False if it may break a rule, or reads what was never written. It is then not to be made.
bool passes_screen(const screened_access& next);

/// Once every worker has left.
void undo_screened_writes(launch_state& launch);

}  // namespace cohort::check
