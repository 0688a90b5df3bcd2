#include "backends/cpu/launch/barrier_progress.hpp"

#include "backends/cpu/launch/faults.hpp"

namespace cohort::cpu {

void barrier_progress::reach(barrier_part part, call_site at) {
  if (is_between_arrive_and_wait != (part == barrier_part::wait)) {
    fail_at(check::rules::split_barrier_order, at, [&] {
      return part == barrier_part::wait ? "it waits, but has not arrived"
                                        : "it arrives again, but has not waited";
    });
  }
  site = at;
  is_between_arrive_and_wait = part == barrier_part::arrive;
  if (part != barrier_part::wait) ++arrivals;
}

}  // namespace cohort::cpu
