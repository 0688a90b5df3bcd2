// The runtime's side of the timeline. The recorder itself is linked only into --timeline builds.
#pragma once

#include <atomic>
#include <cstdio>

#include "runtime/device.hpp"
#include "runtime/settings.hpp"

namespace cohort::runtime {

class timeline_recorder {
 public:
  /// Finds room for the launch's records. Throws if the file cannot be written.
  virtual target::timeline_slots reserve(device& runner, const kernel_record& kernel,
                                         const launch_plan& plan) = 0;

 protected:
  ~timeline_recorder() = default;
};

inline void attach_timeline(device& runner, const kernel_record& kernel, launch_plan& plan) {
  if (the_settings().timeline_path.empty()) return;
  static constinit std::atomic<bool> has_warned = false;
  if (kernel.timeline != nullptr) {
    plan.info.timeline = kernel.timeline().reserve(runner, kernel, plan);
  } else if (!has_warned.exchange(true)) {
    std::fputs(
        "cohort: COHORT_TIMELINE is set, but a kernel was built without --timeline and is not recorded\n",
        stderr);
  }
}

}  // namespace cohort::runtime
