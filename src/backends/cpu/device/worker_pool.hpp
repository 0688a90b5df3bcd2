// The threads that run kernels and copies on the CPU.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "support/fork.hpp"

namespace cohort::cpu {

/// Work that up to `workers` threads share.
class job {
 public:
  virtual ~job() = default;
  /// Returns when there is nothing more for this worker. No two have the same index, which is below
  /// `workers`.
  virtual void work(std::uint32_t worker_index) = 0;
  /// Called once, after the last worker has returned.
  virtual void finish() = 0;

  std::uint32_t workers = 1;
  /// The others come only if it turns out to be long, or if the last jobs of its `kind` did.
  std::uint32_t workers_at_first = UINT32_MAX;
  const void* kind = nullptr;
  /// If not, the first worker to return has seen the work run out, and no more join.
  bool needs_every_worker = false;

 private:
  friend class worker_pool;
  std::uint32_t invited_ = 0;
  std::uint32_t joined_ = 0;
  std::vector<bool> has_index_;
  std::chrono::steady_clock::time_point long_from_;
  std::uint32_t active_ = 0;
};

/// Jobs get their workers in the order of submission. So two jobs that each need all threads at once cannot
/// end up with half each. Only as many workers stay awake as recent jobs have used, and one more, who calls
/// in the rest for a job that has run long.
class worker_pool {
 public:
  explicit worker_pool(std::uint32_t threads);

  std::uint32_t size() const { return size_; }
  /// Both throw if the system refuses the threads.
  void start_threads();
  void submit(const std::shared_ptr<job>& next);

 private:
  /// Of a kind of job. One long run may be chance, but each in a row earns twice the trust.
  struct habit {
    std::uint8_t eager_runs = 0;  ///< How many more get all their workers at once.
    std::uint8_t next_grant = 0;
  };

  void start_missing_threads();
  void serve(std::uint32_t own_index);

  // These under the lock.
  std::shared_ptr<job> await_job(std::unique_lock<std::mutex>& lock);
  void invite(const std::shared_ptr<job>& wanting, std::uint32_t workers);
  void widen_long_jobs();
  void wake(std::uint32_t wanted_awake);
  void note_lists();
  habit& habit_of(const job& of_kind);

  const std::uint32_t size_;
  std::uint32_t started_ = 0;
  std::uint32_t generation_ = support::fork_generation();  ///< Of the process that has those threads.
  std::mutex& mutex_;
  std::condition_variable posted_;
  std::deque<std::shared_ptr<job>> open_;     ///< Jobs that want another worker.
  std::deque<std::shared_ptr<job>> watched_;  ///< Running jobs that could use more workers than were invited.
  std::uint32_t looking_ = 0;                 ///< Workers that are awake, and have no job.
  std::uint32_t sleeping_ = 0;
  std::uint32_t wake_ups_ = 0;  ///< That no sleeper has taken yet.
  std::array<std::uint32_t, 8> recent_demands_{};
  std::size_t demands_ = 0;
  std::array<habit, 251> habits_{};  ///< By a hash of the kind.
  /// When a worker that is looking has something to do.
  std::atomic<std::chrono::steady_clock::time_point> next_duty_{std::chrono::steady_clock::time_point::max()};
};

}  // namespace cohort::cpu
