#include "runtime/memory/deferred_release.hpp"

#include <list>
#include <map>
#include <utility>

#include "runtime/commands/command_graph.hpp"
#include "runtime/commands/device_backlog.hpp"
#include "runtime/host_threads.hpp"

namespace cohort::runtime {
namespace {

using namespace std::chrono_literals;

/// Work that runs no kernel for this long, or one kernel for ever, is taken to wait for the caller.
constexpr auto longest_patience = 10s;

struct allowance {
  std::size_t bytes = std::size_t{128} << 20;
  std::chrono::nanoseconds patience = 100ms;
};

struct pending_frees {
  static void start_afresh() {
    auto& pending = process_wide<pending_frees>();
    pending.by_owner.clear();
    pending.total = 0;
  }

  fork_safe_mutex mutex{{.in_child = start_afresh}};
  std::map<const device*, std::size_t> by_owner;
  allowance allowed;
  std::atomic<std::size_t> total = 0;
  std::atomic<std::uint64_t> releases = 0;
};

/// The CPU device's memory is the host's.
const device* account_of(const device* owner) {
  return owner != nullptr && !owner->is_host ? owner : nullptr;
}

/// If the work stands still, it may be waiting for this very thread, and the allowance gives way.
void wait_for_allowance(pending_frees& pending) {
  while (pending.total > allowance{}.bytes) {
    std::unique_lock<std::mutex> lock(pending.mutex);
    const allowance allowed = pending.allowed;
    lock.unlock();
    const std::uint64_t before = pending.releases;
    const auto has_moved = [&] { return pending.total <= allowed.bytes || pending.releases != before; };
    if (pending.total <= allowed.bytes) return;
    if (poll_until(has_moved, allowed.patience)) continue;
    poll_until([&] { return has_moved() || !the_graph().is_device_busy(); }, longest_patience);
    if (has_moved()) continue;
    lock.lock();
    pending.allowed = {2 * pending.total, std::min<std::chrono::nanoseconds>(2 * allowed.patience, 1s)};
  }
}

/// Releases blocks that have to wait for a GPU. One task takes them all, so only one thread waits.
class background_release {
 public:
  void add(const usm_block& block) {
    std::unique_lock<std::mutex> lock(mutex_);
    blocks_.emplace_back(block);
    if (std::exchange(is_running_, true)) return;
    lock.unlock();
    start();
  }

 private:
  struct entry {
    explicit entry(const usm_block& given) : block(given), notice(given.owner, given.bytes) {}
    usm_block block;
    pending_free notice;
  };

  void start() {
    the_graph().run_after(command::on_host([this] { release_batch(); }), {});
  }

  void release_batch() {
    std::list<entry> batch;
    std::unique_lock<std::mutex> lock(mutex_);
    batch.swap(blocks_);
    lock.unlock();
    device_backlog::drain_all();
    for (; !batch.empty(); batch.pop_front())
      batch.front().block.owner->release(batch.front().block.kind, batch.front().block.start);
    lock.lock();
    is_running_ = !blocks_.empty();
    if (!is_running_) return;
    lock.unlock();
    start();
  }

  static void start_afresh() {
    process_wide<background_release>().blocks_.clear();
    process_wide<background_release>().is_running_ = false;
  }

  fork_safe_mutex mutex_{{.in_child = start_afresh}};
  std::list<entry> blocks_;
  bool is_running_ = false;
};

void release_without_waiting(const usm_block& block) {
  if (!block.owner->is_host || device_backlog::is_any_busy())
    return process_wide<background_release>().add(block);
  block.owner->release(block.kind, block.start);
}

/// Destroyed by whichever thread settles the last command that might use it.
class kept_block {
 public:
  explicit kept_block(const usm_block& block) : block_(block), notice_(block.owner, block.bytes) {}
  ~kept_block() { release_without_waiting(block_); }

 private:
  usm_block block_;
  pending_free notice_;
};

}  // namespace

pending_free::pending_free(const device* owner, std::size_t bytes)
    : owner_(account_of(owner)), bytes_(bytes), generation_(fork_generation()) {
  auto& pending = process_wide<pending_frees>();
  const std::lock_guard lock(pending.mutex);
  pending.by_owner[owner_] += bytes;
  pending.total += bytes;
}

pending_free::~pending_free() {
  if (generation_ != fork_generation()) return;
  auto& pending = process_wide<pending_frees>();
  const std::lock_guard lock(pending.mutex);
  pending.by_owner[owner_] -= bytes_;
  pending.total -= bytes_;
  if (pending.total == 0) pending.allowed = {};
  ++pending.releases;
}

bool allocate_with_retry(const device* owner, std::size_t bytes, const std::function<bool()>& attempt) {
  auto& pending = process_wide<pending_frees>();
  wait_for_allowance(pending);
  while (true) {
    const std::uint64_t before = pending.releases;
    if (attempt()) return true;
    if (owner != nullptr && bytes > owner->facts.global_mem_size) return false;
    const auto has_moved = [&] { return pending.releases != before; };
    {
      const std::lock_guard lock(pending.mutex);
      if (pending.by_owner[account_of(owner)] == 0 && !has_moved()) return false;
    }
    while (!poll_until(has_moved, longest_patience)) {
      if (!the_graph().is_device_busy() && !has_moved()) return false;
    }
  }
}

usm_block allocate_block(device& owner, sycl::usm::alloc kind, std::size_t bytes) {
  usm_block block{&owner, kind, nullptr, bytes, the_graph().next_serial()};
  allocate_with_retry(&owner, bytes, [&block] {
    block.start = block.owner->allocate(block.kind, block.bytes);
    return block.start != nullptr;
  });
  return block;
}

void release_in_background(const usm_block& block) {
  if (!the_graph().has_work_since(block.first_user)) return release_without_waiting(block);
  the_graph().keep_for_work_since(block.first_user, std::make_shared<kept_block>(block));
}

void release_after_use(const usm_block& block) {
  if (block.owner->is_host || the_graph().has_work_since(block.first_user))
    return release_in_background(block);
  // A driver's own release waits too, and another library may want the memory next.
  device_backlog::drain_users_of(*block.owner, block.kind);
  block.owner->release(block.kind, block.start);
}

}  // namespace cohort::runtime
