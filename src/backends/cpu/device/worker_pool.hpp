// The threads that run kernels and copies on the CPU.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>

#include "support/fork.hpp"

namespace cohort::cpu {

/// Work that up to `seats` threads share.
class job {
 public:
  virtual ~job() = default;
  /// Returns when there is nothing more for this seat. Seat 0 is taken first.
  virtual void work(std::uint32_t seat) = 0;
  /// Called once, after the last seat has returned.
  virtual void finish() = 0;

  std::uint32_t seats = 1;
  /// If not, the first seat to return has seen the work run out, and empty seats stay empty.
  bool needs_every_seat = false;

 private:
  friend class worker_pool;
  std::uint32_t taken_ = 0;
  std::uint32_t active_ = 0;
};

/// Seats are filled in the order of submission. So two jobs that each need all threads at once cannot
/// end up with half each.
class worker_pool {
 public:
  explicit worker_pool(std::uint32_t threads);

  std::uint32_t size() const { return size_; }
  /// Both throw if the system refuses the threads.
  void start_threads();
  void submit(std::shared_ptr<job> next);

 private:
  void start_missing_threads();
  void serve();

  const std::uint32_t size_;
  std::uint32_t started_ = 0;
  std::uint32_t generation_ = support::fork_generation();  ///< Of the process that has those threads.
  std::mutex& mutex_;
  std::condition_variable posted_;
  std::deque<std::shared_ptr<job>> open_;  ///< Jobs with a seat to take.
  std::atomic<bool> has_open_ = false;
};

}  // namespace cohort::cpu
