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

/// Work that up to `workers` threads share.
class job {
 public:
  virtual ~job() = default;
  /// Returns when there is nothing more for this worker. They are numbered as they join, from 0.
  virtual void work(std::uint32_t worker_index) = 0;
  /// Called once, after the last worker has returned.
  virtual void finish() = 0;

  std::uint32_t workers = 1;
  /// If not, the first worker to return has seen the work run out, and no more join.
  bool needs_every_worker = false;

 private:
  friend class worker_pool;
  std::uint32_t joined_ = 0;
  std::uint32_t active_ = 0;
};

/// Jobs get their workers in the order of submission. So two jobs that each need all threads at once cannot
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
  std::deque<std::shared_ptr<job>> open_;  ///< Jobs that want another worker.
  std::atomic<bool> has_open_ = false;
};

}  // namespace cohort::cpu
