#include "runtime/host_threads.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>

namespace cohort::runtime {
namespace {

class host_threads {
 public:
  void run(std::function<void()> task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    if (idle_ >= tasks_.size()) {
      posted_.notify_one();
      return;
    }
    try {
      std::thread([this] { serve(); }).detach();
      ++threads_;
    } catch (const std::system_error&) {
      if (threads_ == 0) throw;  // Otherwise one that exists gets to the task in time.
    }
  }

 private:
  void serve() {
    is_runtime_thread = true;
    std::unique_lock lock(mutex_);
    while (true) {
      ++idle_;
      const bool has_task =
          posted_.wait_for(lock, std::chrono::seconds(5), [this] { return !tasks_.empty(); });
      --idle_;
      if (!has_task) break;
      std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();
      task = nullptr;
      lock.lock();
    }
    --threads_;
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<std::function<void()>> tasks_;
  std::size_t idle_ = 0;
  std::size_t threads_ = 0;
};

}  // namespace

void run_on_host_thread(std::function<void()> task) {
  static auto* const threads = new host_threads;
  threads->run(std::move(task));
}

}  // namespace cohort::runtime
