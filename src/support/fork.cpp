#include "support/fork.hpp"

#include <pthread.h>

#include <atomic>

namespace cohort::inline support {
namespace {

constinit std::atomic<fork_safe_mutex*> newest = nullptr;
constinit std::uint32_t generation = 0;
/// The first of those that this thread's fork has taken.
constinit thread_local fork_safe_mutex* taken = nullptr;

}  // namespace

struct fork_handlers {
  static void run(void (*fork_actions::*action)()) {
    for (const fork_safe_mutex* each = taken; each != nullptr; each = each->next_) {
      if (each->actions_.*action != nullptr) (each->actions_.*action)();
    }
  }

  static void unlock_up_to(const fork_safe_mutex* end) {
    for (fork_safe_mutex* each = taken; each != end; each = each->next_) each->unlock();
  }

  /// It never waits for one while it holds another, so they need no order.
  static void prepare() {
    taken = newest;
    run(&fork_actions::before);
    for (fork_safe_mutex* each = taken; each != nullptr;) {
      if (each->try_lock()) {
        each = each->next_;
        continue;
      }
      unlock_up_to(each);
      each->lock();
      each->unlock();
      each = taken;
    }
  }

  static void resume_parent() {
    unlock_up_to(nullptr);
    run(&fork_actions::in_parent);
  }

  static void begin_child() {
    ++generation;
    unlock_up_to(nullptr);
    run(&fork_actions::in_child);
  }
};

fork_safe_mutex::fork_safe_mutex(fork_actions actions) : actions_(actions), next_(newest) {
  while (!newest.compare_exchange_weak(next_, this)) {
  }
  if (next_ == nullptr)
    pthread_atfork(fork_handlers::prepare, fork_handlers::resume_parent, fork_handlers::begin_child);
}

std::uint32_t fork_generation() { return generation; }

}  // namespace cohort::inline support
