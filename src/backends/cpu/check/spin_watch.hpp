// Tells a spin-wait that can never end from one that is merely long.
//
// A worker samples the atomic reads at which its work-items yield. It is stalled while no work-item ends and
// every sampled address holds what it held before. Time counts only while all workers are stalled.
#pragma once

#include <atomic>
#include <cohort/target/common/types.hpp>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace cohort::check {

/// What the workers of one launch know of each other.
struct spin_board {
  static constexpr std::uint64_t busy = 0;
  static constexpr std::uint64_t absent = UINT64_MAX;

  spin_board(std::uint32_t workers, bool needs_every_worker);

  std::vector<std::atomic<std::uint64_t>> stalled_at;  ///< When each was last seen to be stalled.
  std::atomic<std::uint64_t> advances = 0;
};

struct poll {
  const void* address;  ///< Null for a fence.
  std::size_t bytes;
  target::memory_scope scope;
  std::span<const std::uintptr_t> stack;  ///< With the registers: all that the work-item holds.

  std::uint64_t value() const;
};

class spin_watch {
 public:
  spin_watch(spin_board& board, std::uint32_t worker_index);
  spin_watch(const spin_watch&) = delete;
  spin_watch& operator=(const spin_watch&) = delete;
  ~spin_watch();

  void note_progress();
  /// The worker has nothing to run until others reach a root barrier.
  void note_idle();
  /// Returns whether the launch has made no progress for too long.
  bool is_endless(const poll& read);
  /// The same, for a work-item that a timer has interrupted. It allocates nothing.
  bool is_in_endless_cycle(std::size_t work_item, std::span<const std::uintptr_t> stack);
  static constexpr long tick_nanoseconds = 10'000'000;

 private:
  bool has_new_value(const poll& read);
  bool has_seen_state(const poll& read);
  bool are_all_stalled(std::uint64_t now) const;
  bool add_stall(std::uint64_t now, std::uint64_t length);

  spin_board& board_;
  std::atomic<std::uint64_t>& stalled_at_;
  std::unordered_map<const void*, std::uint64_t> values_;
  std::vector<std::uint64_t> states_;
  std::uint64_t advances_seen_ = 0;
  std::uint64_t last_sample_ = 0;
  std::uint64_t stalled_for_ = 0;

  // The states in which the timer has found one work-item, since it last polled.
  std::size_t interrupted_item_ = 0;
  std::size_t cycle_length_ = 0;
  std::uint64_t cycle_[256];
};

}  // namespace cohort::check
