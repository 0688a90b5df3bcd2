// The times of one GPU's events, on the host's clock.
//
// The driver gives only the milliseconds between two events, as a float: after an hour that is a quarter of a
// millisecond out, and the two clocks have drifted apart by much more. So each event is measured from a
// nearby *anchor*, an event whose time is known. All queues of a GPU share the anchors, and so agree on the
// order.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "backends/cuda/driver.hpp"

namespace cohort::cuda {

using shared_event = std::shared_ptr<CUevent_st>;

CUevent new_event(bool is_timed);
/// Puts a new event at the end of the stream.
shared_event record_event(CUstream stream, bool is_timed);

/// Its members need the GPU's context to be current.
class gpu_clock {
 public:
  struct anchor {
    std::uint64_t time;
    shared_event event;
  };

  /// An anchor that comes before whatever is recorded next. Only the first call can wait long for the GPU.
  anchor recent_anchor();

  /// Of two events that have happened, and were recorded after `earlier` was given out and after
  /// `not_before`.
  std::pair<std::uint64_t, std::uint64_t> times_of(const shared_event& start, const shared_event& end,
                                                   const anchor& earlier, std::uint64_t not_before);

 private:
  void compare_clocks();
  std::uint64_t time_of(const shared_event& event, const anchor& earlier);
  void add(const anchor& known);

  std::mutex mutex_;
  CUstream stream_ = nullptr;
  std::map<std::uint64_t, shared_event> anchors_;  ///< The latest few.
  anchor last_compared_{};
  std::uint64_t last_attempt_ = 0;
  std::uint64_t quickest_answer_ = UINT64_MAX;
  std::uint64_t latest_given_ = 0;  ///< To a command.
};

}  // namespace cohort::cuda
