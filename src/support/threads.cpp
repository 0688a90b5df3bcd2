#include "support/threads.hpp"

#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <filesystem>
#include <thread>

#include "support/affinity.hpp"
#include "support/fork.hpp"
#include "support/signals.hpp"

namespace cohort::inline support {
namespace {

struct own_threads {
  fork_safe_mutex mutex{{.in_child = [] { process_wide<own_threads>().ids.clear(); }}};
  std::set<pid_t> ids;
};

constinit thread_local std::uint64_t agent = 0;

}  // namespace

void start_runtime_thread(std::function<void()> body) {
  const std::vector<std::uint32_t>& processors = process_processors();
  const outside_signals_blocked for_new_thread;
  std::thread([body = std::move(body), &processors] {
    is_runtime_thread = true;
    bind_this_thread(processors);
    std::fesetenv(FE_DFL_ENV);
    auto& own = process_wide<own_threads>();
    std::unique_lock<std::mutex> lock(own.mutex);
    own.ids.insert(gettid());
    lock.unlock();
    body();
    lock.lock();
    own.ids.erase(gettid());
  }).detach();
}

std::vector<pid_t> threads_of_process() {
  std::vector<pid_t> threads;
  std::error_code failure;
  for (std::filesystem::directory_iterator each("/proc/self/task", failure), end; each != end;
       each.increment(failure)) {
    threads.push_back(std::stoi(each->path().filename()));
  }
  return failure ? std::vector<pid_t>() : threads;
}

std::set<pid_t> runtime_threads() {
  auto& own = process_wide<own_threads>();
  const std::lock_guard lock(own.mutex);
  return own.ids;
}

std::uint64_t this_agent() {
  static constinit std::atomic<std::uint64_t> agents = 0;
  if (agent == 0) agent = ++agents;
  return agent;
}

void become_new_agent() { agent = 0; }

}  // namespace cohort::inline support
