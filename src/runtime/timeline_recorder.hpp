// The runtime's side of the timeline. Only a --timeline build refers to the recorder itself.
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
  virtual void forget_addresses() = 0;

 protected:
  ~timeline_recorder() = default;
};

/// Null until a launch is recorded.
inline constinit std::atomic<timeline_recorder*> active_timeline_recorder = nullptr;

/// Copies out the names that the timeline still has to read from the program's code. Call it before a library
/// is unloaded, once its kernels have ended.
inline void detach_timeline_from_code() {
  if (timeline_recorder* const recorder = active_timeline_recorder) recorder->forget_addresses();
}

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
