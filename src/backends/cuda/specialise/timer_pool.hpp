// Events for timing launches. To make one takes several times as long as a launch.
#pragma once

#include <mutex>
#include <vector>

#include "backends/cuda/gpu_clock.hpp"

namespace cohort::cuda {

/// It must outlast its events. Its members need the GPU's context to be current.
class timer_pool {
 public:
  void stock() {
    constexpr std::size_t stocked = 32;
    const std::lock_guard lock(mutex_);
    for (; made_ < stocked; ++made_) spare_.push_back(new_event(true));
  }

  shared_event take() {
    const std::lock_guard lock(mutex_);
    if (spare_.empty()) spare_.push_back(new_event(true));
    CUevent taken = spare_.back();
    spare_.pop_back();
    return {taken, [this](CUevent used) {
              const std::lock_guard returning(mutex_);
              spare_.push_back(used);
            }};
  }

  shared_event record(CUstream stream) {
    shared_event event = take();
    check(driver.cuEventRecord(event.get(), stream), "recording an event");
    return event;
  }

 private:
  std::mutex mutex_;
  std::vector<CUevent> spare_;
  std::size_t made_ = 0;
};

}  // namespace cohort::cuda
