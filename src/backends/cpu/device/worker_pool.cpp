#include "backends/cpu/device/worker_pool.hpp"

#include <memory>
#include <utility>

#include "backends/cpu/device/topology.hpp"
#include "runtime/host_threads.hpp"
#include "support/affinity.hpp"
#include "support/assert.hpp"
#include "support/text.hpp"

namespace cohort::cpu {
namespace {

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
  }
  try {
    for (; started_ < size_; ++started_) {
      support::start_runtime_thread([this, index = started_] {
        place_worker(index, size_);
        serve();
      });
    }
  } catch (const std::system_error& refusal) {
    throw support::error(sycl::errc::runtime, "could start only ", started_, " of ", size_,
                         " worker threads (", refusal.what(), "). Lower COHORT_THREADS");
  }
}

void worker_pool::submit(std::shared_ptr<job> next) {
  COHORT_ASSERT(next->workers != 0 && next->workers <= size_, "a job asks for workers that the pool has");
  const bool wants_many = next->workers > 1;
  {
    const std::lock_guard lock(mutex_);
    start_missing_threads();
    open_.push_back(std::move(next));
    has_open_ = true;
  }
  wants_many ? posted_.notify_all() : posted_.notify_one();
}

void worker_pool::serve() {
  while (true) {
    runtime::end_clearing_up();
    runtime::spin_briefly_until([this] { return has_open_.load(); });
    std::unique_lock lock(mutex_);
    posted_.wait(lock, [this] { return !open_.empty(); });
    const std::shared_ptr<job> current = open_.front();
    const auto close = [&] {
      open_.pop_front();
      has_open_ = !open_.empty();
    };
    const std::uint32_t worker_index = current->joined_++;
    ++current->active_;
    if (current->joined_ == current->workers) close();
    lock.unlock();

    current->work(worker_index);

    lock.lock();
    if (current->joined_ < current->workers && !current->needs_every_worker) {
      current->joined_ = current->workers;
      close();
    }
    const bool is_last = --current->active_ == 0 && current->joined_ == current->workers;
    lock.unlock();
    if (is_last) current->finish();
  }
}

}  // namespace cohort::cpu
