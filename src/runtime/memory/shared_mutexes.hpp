// The mutexes of property::buffer::use_mutex, which the runtime holds while a command uses their buffers.
#pragma once

#include <mutex>
#include <vector>

#include "runtime/commands/access_order.hpp"

namespace cohort::runtime {

/// Waits until the runtime holds the mutex. Its commands share that lock, so they cannot deadlock each other.
void borrow_mutex(std::mutex& shared);
/// Any thread may call it, once for each borrow_mutex. The last call unlocks.
void return_mutex(std::mutex& shared);

/// Put a submission within its lifetime. The commands then run with the mutexes of their buffers locked,
/// start from what the program has written to the host's memory, and leave their results there.
class mutex_bracket {
 public:
  explicit mutex_bracket(const std::vector<buffer_use>& uses);
  mutex_bracket(const mutex_bracket&) = delete;
  mutex_bracket& operator=(const mutex_bracket&) = delete;
  ~mutex_bracket();

 private:
  std::vector<buffer*> guarded_;
};

}  // namespace cohort::runtime
