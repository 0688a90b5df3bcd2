// The queues whose settled commands a GPU may still be running.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "runtime/device.hpp"

namespace cohort::runtime {

/// One for each queue.
class device_backlog : public std::enable_shared_from_this<device_backlog> {
 public:
  device_backlog(const device& target, std::unique_ptr<executor> made)
      : runner(std::move(made)), target_(target) {}

  /// After the executor has taken the work.
  void note_work(bool is_kernel);
  /// Waits for all settled commands to end.
  void drain();
  bool is_drained();

  static bool is_any_busy();
  static void drain_all();
  /// Drains those that could be using such memory of the GPU `owner`.
  static void drain_users_of(const device& owner, sycl::usm::alloc kind);

  const std::unique_ptr<executor> runner;

 private:
  const device& target_;
  std::atomic<std::uint64_t> commands_ = 0;
  std::atomic<bool> is_listed_ = false;
  std::atomic<bool> has_transfers_ = false;
};

}  // namespace cohort::runtime
