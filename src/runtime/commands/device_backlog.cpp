#include "runtime/commands/device_backlog.hpp"

#include <set>

#include "support/fork.hpp"

namespace cohort::runtime {
namespace {

using backlog_set = std::set<std::shared_ptr<device_backlog>>;

struct busy_queues {
  /// A child cannot use its parent's streams, even to destroy them.
  static void leave_to_parent() {
    backlog_set*& inherited = process_wide<busy_queues>().all;
    if (!inherited->empty()) inherited = new backlog_set;
  }

  fork_safe_mutex mutex{{.in_child = leave_to_parent}};
  backlog_set* all = new backlog_set;
};

backlog_set busy_now() {
  auto& busy = process_wide<busy_queues>();
  const std::lock_guard lock(busy.mutex);
  return *busy.all;
}

}  // namespace

void device_backlog::note_work(bool is_kernel) {
  ++commands_;
  if (is_listed_ && (is_kernel || has_transfers_)) return;
  auto& busy = process_wide<busy_queues>();
  const std::lock_guard lock(busy.mutex);
  busy.all->insert(shared_from_this());
  is_listed_ = true;
  if (!is_kernel) has_transfers_ = true;
}

void device_backlog::drain() {
  const std::uint64_t drained = commands_;
  runner->drain();
  if (!is_listed_) return;
  auto& busy = process_wide<busy_queues>();
  const std::lock_guard lock(busy.mutex);
  // In this order, work that arrives meanwhile either is seen here or finds the queue unlisted.
  is_listed_ = false;
  if (commands_ != drained) {
    is_listed_ = true;
    return;
  }
  has_transfers_ = false;
  busy.all->erase(shared_from_this());
}

bool device_backlog::is_drained() { return !is_listed_ || runner->is_drained(); }

bool device_backlog::is_any_busy() {
  auto& busy = process_wide<busy_queues>();
  const std::lock_guard lock(busy.mutex);
  return !busy.all->empty();
}

void device_backlog::drain_all() {
  for (const auto& each : busy_now()) each->drain();
}

void device_backlog::drain_users_of(const device& owner, sycl::usm::alloc kind) {
  for (const auto& each : busy_now()) {
    // Another GPU's copies can reach device memory, but its kernels only as a peer's.
    if (&each->target_ == &owner || kind != sycl::usm::alloc::device || each->has_transfers_ ||
        owner.has_had_peers)
      each->drain();
  }
}

}  // namespace cohort::runtime
