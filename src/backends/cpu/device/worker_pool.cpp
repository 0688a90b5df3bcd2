#include "backends/cpu/device/worker_pool.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "backends/cpu/device/topology.hpp"
#include "runtime/host_threads.hpp"
#include "support/affinity.hpp"
#include "support/assert.hpp"
#include "support/text.hpp"

namespace cohort::cpu {
namespace {

using clock = std::chrono::steady_clock;

constexpr std::chrono::microseconds long_job{20};
constexpr std::uint8_t most_eager_runs = 31;

struct pool_lock {
  support::fork_safe_mutex mutex;
};

/// With one worker for each processor, each stays on its own. With fewer or more, the system knows better.
void place_worker(std::uint32_t index, std::uint32_t workers) {
  const std::vector<processor>& processors = the_topology().processors;
  std::vector<std::uint32_t> own;
  for (std::size_t i = 0; i < processors.size(); ++i) {
    if (workers != processors.size() || i == index) own.push_back(processors[i].id);
  }
  support::bind_this_thread(own);
}

}  // namespace

worker_pool::worker_pool(std::uint32_t threads)
    : size_(threads), mutex_(support::process_wide<pool_lock>().mutex) {}

void worker_pool::start_threads() {
  const std::lock_guard lock(mutex_);
  start_missing_threads();
}

void worker_pool::start_missing_threads() {
  if (std::exchange(generation_, support::fork_generation()) != support::fork_generation()) {
    // The threads, those of them that wait, and the jobs are the parent's.
    started_ = 0;
    std::construct_at(&posted_);
    open_.clear();
    watched_.clear();
    looking_ = sleeping_ = wake_ups_ = 0;
  }
  try {
    for (; started_ < size_; ++started_) {
      support::start_runtime_thread([this, index = started_] {
        place_worker(index, size_);
        serve(index);
      });
    }
  } catch (const std::system_error& refusal) {
    throw support::error(sycl::errc::runtime, "could start only ", started_, " of ", size_,
                         " worker threads (", refusal.what(), "). Lower COHORT_THREADS");
  }
}

void worker_pool::submit(const std::shared_ptr<job>& next) {
  COHORT_ASSERT(next->workers != 0 && next->workers <= size_, "a job asks for workers that the pool has");
  next->has_index_.resize(next->workers);
  const std::lock_guard lock(mutex_);
  start_missing_threads();
  std::uint8_t& eager_runs = habit_of(*next).eager_runs;
  invite(next, eager_runs != 0 ? next->workers : std::min(next->workers_at_first, next->workers));
  if (eager_runs != 0 && next->workers_at_first < next->workers) --eager_runs;
}

worker_pool::habit& worker_pool::habit_of(const job& of_kind) {
  return habits_[reinterpret_cast<std::uintptr_t>(of_kind.kind) % habits_.size()];
}

void worker_pool::invite(const std::shared_ptr<job>& wanting, std::uint32_t workers) {
  if (wanting->joined_ == wanting->invited_) open_.push_back(wanting);
  wanting->invited_ = workers;
  recent_demands_[demands_++ % recent_demands_.size()] = workers + (workers < wanting->workers ? 1 : 0);
  note_lists();
  std::uint32_t wanted = 0;
  for (auto each = open_.begin(); each != open_.end() && wanted < size_; ++each)
    wanted += (*each)->invited_ - (*each)->joined_;
  wake(wanted);
}

void worker_pool::wake(std::uint32_t wanted_awake) {
  const std::uint32_t count = std::min(sleeping_, wanted_awake - std::min(wanted_awake, looking_));
  if (count == 0) return;
  sleeping_ -= count;
  looking_ += count;
  wake_ups_ += count;
  if (sleeping_ == 0) return posted_.notify_all();
  for (std::uint32_t i = 0; i < count; ++i) posted_.notify_one();
}

void worker_pool::note_lists() {
  next_duty_ = !open_.empty()     ? clock::time_point::min()
               : watched_.empty() ? clock::time_point::max()
                                  : watched_.front()->long_from_;
}

void worker_pool::widen_long_jobs() {
  while (!watched_.empty() && watched_.front()->long_from_ <= clock::now()) {
    const std::shared_ptr<job> running_long = std::move(watched_.front());
    watched_.pop_front();
    habit& known = habit_of(*running_long);
    known.eager_runs = known.next_grant;
    known.next_grant = (2 * known.next_grant + 1) & most_eager_runs;
    invite(running_long, running_long->workers);
  }
}

std::shared_ptr<job> worker_pool::await_job(std::unique_lock<std::mutex>& lock) {
  ++looking_;
  for (bool has_waited_long = false; widen_long_jobs(), open_.empty();) {
    const bool is_only_lookout = looking_ == 1 && !watched_.empty();
    if (!is_only_lookout && (has_waited_long || looking_ > std::ranges::max(recent_demands_))) {
      --looking_;
      ++sleeping_;
      posted_.wait(lock, [this] { return wake_ups_ != 0; });
      --wake_ups_;
      has_waited_long = false;
      continue;
    }
    lock.unlock();
    has_waited_long = !runtime::spin_briefly_until([this] { return next_duty_.load() <= clock::now(); });
    lock.lock();
  }
  --looking_;
  return open_.front();
}

void worker_pool::serve(std::uint32_t own_index) {
  while (true) {
    runtime::end_clearing_up();
    std::unique_lock lock(mutex_);
    const std::shared_ptr<job> current = await_job(lock);
    // A worker keeps its index if it can, and with that the memory that it touched in the last launch.
    std::vector<bool>& is_taken = current->has_index_;
    const auto index = own_index < current->workers && !is_taken[own_index]
                           ? own_index
                           : static_cast<std::uint32_t>(std::find(is_taken.begin(), is_taken.end(), false) -
                                                        is_taken.begin());
    is_taken[index] = true;
    ++current->active_;
    const bool needs_watching = current->joined_++ == 0 && current->invited_ < current->workers;
    if (current->joined_ == current->invited_) open_.pop_front();
    if (needs_watching || !watched_.empty()) wake(1);  // This may itself take longer than a short job.
    if (needs_watching) {
      current->long_from_ = clock::now() + long_job;
      watched_.push_back(current);
    }
    note_lists();
    lock.unlock();

    current->work(index);

    lock.lock();
    if (current->joined_ < current->workers && !current->needs_every_worker) {
      if (current->joined_ < current->invited_) open_.erase(std::ranges::find(open_, current));
      if (std::erase(watched_, current) != 0) habit_of(*current).next_grant = 0;
      current->joined_ = current->invited_ = current->workers;
      note_lists();
    }
    const bool is_last = --current->active_ == 0 && current->joined_ == current->workers;
    lock.unlock();
    if (is_last) current->finish();
  }
}

}  // namespace cohort::cpu
