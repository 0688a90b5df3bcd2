// State that all threads share, kept whole across fork(). A child has only the thread that forked.
#pragma once

#include <cstdint>
#include <mutex>

namespace cohort::inline support {

/// Each runs while no fork_safe_mutex is held.
struct fork_actions {
  void (*before)() = nullptr;
  void (*in_parent)() = nullptr;
  void (*in_child)() = nullptr;
};

/// No other thread holds it when the process forks. It must last as long as the process.
class fork_safe_mutex : public std::mutex {
 public:
  explicit fork_safe_mutex(fork_actions actions = {});

 private:
  friend struct fork_handlers;
  const fork_actions actions_;
  fork_safe_mutex* next_;
};

/// How many forks lie between this process and the one that loaded the runtime.
std::uint32_t fork_generation();

template <class T>
inline T& process_wide();

/// A child would wait for ever on a static variable that another thread was initialising.
template <class T>
inline T& made_at_load = process_wide<T>();

template <class T>
[[gnu::noinline]] T* make_process_wide() {
  static_cast<void>(&made_at_load<T>);
  return new T;
}

/// The only T. It is never destroyed, since static destructors and other threads may use it during exit.
template <class T>
[[gnu::always_inline]] inline T& process_wide() {
  static T* const only = make_process_wide<T>();
  return *only;
}

}  // namespace cohort::inline support
