#include "runtime/host_threads.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <ctime>
#include <deque>
#include <system_error>
#include <utility>

#include "support/affinity.hpp"
#include "support/fork.hpp"

namespace cohort::runtime {
namespace {

using namespace std::chrono_literals;
using clock = std::chrono::steady_clock;

constexpr std::size_t fewest_threads = 4;
constexpr clock::duration idle_lifetime = 5s;
constexpr clock::duration standstill = 100ms;

constinit std::atomic<int> threads_clearing_up = 0;
constinit thread_local bool is_clearing_up = false;

class task_pool;
constinit thread_local task_pool* own_pool = nullptr;
/// The thread has posted a task while it cleared up after its last, and counts as idle in order to take it.
constinit thread_local bool takes_next_task = false;

class task_pool {
 public:
  task_pool(std::mutex& mutex, std::size_t usual_threads) : mutex_(mutex), usual_threads_(usual_threads) {}

  /// Under the lock.
  void post(std::function<void()> task) {
    tasks_.push_back(std::move(task));
    // A chain of tasks stays on one thread, since waking another costs more than a short task.
    if (own_pool == this && is_clearing_up && tasks_.size() == 1 && !std::exchange(takes_next_task, true)) {
      ++idle_;
      return;
    }
    try {
      find_thread();
    } catch (const std::system_error&) {
      tasks_.pop_back();
      throw;
    }
  }

  void hand_on_next_task() {
    const std::lock_guard lock(mutex_);
    --idle_;
    if (!tasks_.empty()) find_thread();
  }

 private:
  void find_thread() {
    if (idle_ != 0) posted_.notify_one();
    if (idle_ >= tasks_.size()) return;
    try {
      if (threads_ < usual_threads_) return add_thread();
      if (!is_watched_) start_runtime_thread([this] { watch(); });
      is_watched_ = true;
    } catch (const std::system_error&) {
      if (threads_ == 0) throw;  // Otherwise one that exists gets to the task in time.
    }
  }

  void add_thread() {
    start_runtime_thread([this] { serve(); });
    ++threads_;
    ++idle_;
  }

  void serve() {
    own_pool = this;
    const std::uint32_t generation = fork_generation();
    std::unique_lock lock(mutex_);
    while (posted_.wait_for(lock, idle_lifetime, [this] { return !tasks_.empty(); })) {
      std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      --idle_;
      ++started_;
      lock.unlock();
      const clock::time_point start = clock::now();
      task();
      task = nullptr;
      end_clearing_up();
      if (generation != fork_generation()) return;  // The task forked, and the other tasks are the parent's.
      lock.lock();
      if (!std::exchange(takes_next_task, false)) ++idle_;
      longest_task_ = tasks_.empty() ? clock::duration{} : std::max(longest_task_, clock::now() - start);
    }
    --idle_;
    --threads_;
  }

  /// Adds threads, ever faster, for as long as tasks queue behind others of which none ends.
  void watch() {
    std::unique_lock lock(mutex_);
    std::size_t added = 0;
    bool is_computing = false;
    while (tasks_.size() > idle_) {
      // Tasks that are known to be long get their time. So do those that compute, which more threads slow.
      clock::duration patience = standstill;
      if (added == 0) patience = std::clamp<clock::duration>(2 * longest_task_, standstill, 1s);
      if (added != 0 && is_computing) patience = 4 * standstill;
      const std::uint64_t expected = started_ + idle_;
      const std::clock_t cpu_time = std::clock();
      lock.unlock();
      std::this_thread::sleep_for(patience);
      const std::chrono::duration<double> used{static_cast<double>(std::clock() - cpu_time) / CLOCKS_PER_SEC};
      is_computing = used > patience / 2;
      lock.lock();
      if (started_ != expected || idle_ != 0) {
        added = 0;
        continue;
      }
      try {
        for (std::size_t more = std::min(tasks_.size(), 1 + added / 3); more > 0; --more, ++added)
          add_thread();
      } catch (const std::system_error&) {
        added = 0;  // The system may have room later.
      }
    }
    is_watched_ = false;
  }

  std::mutex& mutex_;
  const std::size_t usual_threads_;
  std::condition_variable posted_;
  std::deque<std::function<void()>> tasks_;
  std::size_t threads_ = 0;
  std::size_t idle_ = 0;
  std::uint64_t started_ = 0;
  clock::duration longest_task_{};  ///< Since no task was queued.
  bool is_watched_ = false;
};

struct task_pools {
  /// The parent's pools are left as they are: to destroy a task would run the program's destructors.
  static void start_afresh() {
    process_wide<task_pools>().of_program = process_wide<task_pools>().of_runtime = nullptr;
    threads_clearing_up = is_clearing_up ? 1 : 0;
  }

  fork_safe_mutex mutex{{.in_child = start_afresh}};
  task_pool* of_program = nullptr;
  task_pool* of_runtime = nullptr;
};

void post(task_pool* task_pools::* which, std::size_t usual_threads, std::function<void()> task) {
  auto& pools = process_wide<task_pools>();
  const std::lock_guard lock(pools.mutex);
  if (pools.*which == nullptr) pools.*which = new task_pool(pools.mutex, usual_threads);
  (pools.*which)->post(std::move(task));
}

}  // namespace

void run_program_task(std::function<void()> task) {
  post(&task_pools::of_program, std::max(fewest_threads, process_processors().size()), std::move(task));
}

void run_runtime_task(const std::function<void()>& task) {
  try {
    post(&task_pools::of_runtime, fewest_threads, task);
  } catch (const std::system_error&) {
    task();
  }
}

void begin_clearing_up() {
  if (is_runtime_thread && !std::exchange(is_clearing_up, true)) ++threads_clearing_up;
}

void end_clearing_up() {
  if (std::exchange(is_clearing_up, false)) --threads_clearing_up;
}

void prepare_to_block() {
  if (std::exchange(takes_next_task, false)) own_pool->hand_on_next_task();
}

bool is_other_thread_clearing_up() { return threads_clearing_up > (is_clearing_up ? 1 : 0); }

}  // namespace cohort::runtime
