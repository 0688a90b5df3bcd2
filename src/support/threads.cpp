#include "support/threads.hpp"

#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <filesystem>
#include <fstream>
#include <set>
#include <thread>

#include "support/affinity.hpp"
#include "support/fork.hpp"
#include "support/signals.hpp"
#include "support/text.hpp"

extern "C" [[gnu::weak]] void* __tsan_get_current_fiber();

namespace cohort::inline support {
namespace {

struct own_threads {
  fork_safe_mutex mutex{{.in_child = [] { process_wide<own_threads>().ids.clear(); }}};
  std::set<pid_t> ids;
};

constinit thread_local std::uint64_t agent = 0;

/// NVIDIA's driver names its threads "cuda-EvtHandlr", and "cuda" with eleven hexadecimal digits.
bool is_drivers(pid_t thread) {
  std::string name;
  std::ifstream(text("/proc/self/task/", thread, "/comm")) >> name;
  return name == "cuda-EvtHandlr" || (name.size() == 15 && name.starts_with("cuda") &&
                                      name.find_first_not_of("0123456789abcdef", 4) == std::string::npos);
}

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

std::optional<std::size_t> count_program_threads() {
  auto& own = process_wide<own_threads>();
  const std::lock_guard lock(own.mutex);
  const std::vector<pid_t> all = threads_of_process();
  // A thread that ends while the list is read can hide another from it.
  if (all.empty() || all != threads_of_process()) return std::nullopt;
  std::size_t count = 0;
  for (const pid_t thread : all) {
    if (!own.ids.contains(thread) && !is_drivers(thread)) ++count;
  }
  const bool has_sanitizers_thread = &__tsan_get_current_fiber != nullptr && count > 1;
  return has_sanitizers_thread ? count - 1 : count;
}

std::uint64_t this_agent() {
  static constinit std::atomic<std::uint64_t> agents = 0;
  if (agent == 0) agent = ++agents;
  return agent;
}

void become_new_agent() { agent = 0; }

}  // namespace cohort::inline support
