// How far a work-group has got through the barriers of one level, each of which may come in two halves.
#pragma once

#include <cohort/target/cpu/state.hpp>

namespace cohort::cpu {

enum class barrier_part { whole, arrive, wait };

struct barrier_progress {
  /// For the running work-group. Ends the launch if the halves are out of order.
  void reach(barrier_part part, target::call_site at);

  std::uint32_t arrivals = 0;
  bool is_between_arrive_and_wait = false;
  target::call_site site;  ///< Of the latest.
};

}  // namespace cohort::cpu
