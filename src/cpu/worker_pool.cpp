#include "cpu/worker_pool.hpp"

#include <sched.h>

#include <thread>

#include "cpu/topology.hpp"
#include "runtime/host_threads.hpp"
#include "runtime/text.hpp"

namespace cohort::cpu {
namespace {

/// With one worker for each processor, each stays on its own. With fewer or more, the system knows better;
/// they still get the whole mask, in case the thread that made them was pinned.
void place_worker(std::uint32_t index, std::uint32_t workers) {
  const std::vector<processor>& processors = the_topology().processors;
  const std::size_t bound = processors.back().id + CPU_SETSIZE;
  cpu_set_t* const mask = CPU_ALLOC(bound);
  CPU_ZERO_S(CPU_ALLOC_SIZE(bound), mask);
  for (std::size_t i = 0; i < processors.size(); ++i) {
    if (workers != processors.size() || i == index) CPU_SET_S(processors[i].id, CPU_ALLOC_SIZE(bound), mask);
  }
  sched_setaffinity(0, CPU_ALLOC_SIZE(bound), mask);
  CPU_FREE(mask);
}

}  // namespace

void worker_pool::start_threads() {
  const std::lock_guard lock(mutex_);
  try {
    for (; started_ < size_; ++started_) {
      std::thread([this, index = started_] {
        runtime::is_runtime_thread = true;
        place_worker(index, size_);
        serve();
      }).detach();
    }
  } catch (const std::system_error& refusal) {
    throw runtime::error(sycl::errc::runtime, "could start only ", started_, " of ", size_,
                         " worker threads (", refusal.what(), "). Lower COHORT_THREADS");
  }
}

void worker_pool::submit(std::shared_ptr<job> next) {
  const bool wants_many = next->seats > 1;
  {
    const std::lock_guard lock(mutex_);
    open_.push_back(std::move(next));
    has_open_ = true;
  }
  wants_many ? posted_.notify_all() : posted_.notify_one();
}

void worker_pool::serve() {
  while (true) {
    runtime::spin_briefly_until([this] { return has_open_.load(); });
    std::unique_lock lock(mutex_);
    posted_.wait(lock, [this] { return !open_.empty(); });
    const std::shared_ptr<job> current = open_.front();
    const auto close = [&] {
      open_.pop_front();
      has_open_ = !open_.empty();
    };
    const std::uint32_t seat = current->taken_++;
    ++current->active_;
    if (current->taken_ == current->seats) close();
    lock.unlock();

    current->work(seat);

    lock.lock();
    if (current->taken_ < current->seats && !current->needs_every_seat) {
      current->taken_ = current->seats;
      close();
    }
    const bool is_last = --current->active_ == 0 && current->taken_ == current->seats;
    lock.unlock();
    if (is_last) current->finish();
  }
}

}  // namespace cohort::cpu
