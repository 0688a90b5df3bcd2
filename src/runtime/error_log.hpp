// A queue's asynchronous errors. None is lost: one that no handler collects is printed, and fails the
// process.
#pragma once

#include <atomic>
#include <exception>
#include <mutex>
#include <sycl/exception.hpp>
#include <vector>

namespace cohort::runtime {

class error_log {
 public:
  explicit error_log(sycl::async_handler handler) : handler_(std::move(handler)) {}
  error_log(const error_log&) = delete;
  error_log& operator=(const error_log&) = delete;

  /// With no handler to wait for, this prints at once.
  void add(std::exception_ptr error);
  /// For an error that is on standard error already.
  void add_printed(std::exception_ptr error);
  /// Gives the errors so far to the handler. With none, it terminates, as SYCL's default handler must.
  void deliver();
  bool has_handler();
  bool has_pending() const { return has_pending_; }
  void print_uncollected();
  /// For when the queue is gone: prints what is left, lets go of the handler, and prints later errors at
  /// once.
  void close();

 private:
  std::vector<std::exception_ptr> take();
  void print_pending();
  std::unique_lock<std::mutex> lock();

  sycl::async_handler handler_;
  std::uint32_t generation_ = 0;  ///< Of the process whose errors these are.
  std::atomic<bool> has_pending_ = false;
  std::vector<std::exception_ptr> errors_;
  std::vector<bool> is_printed_;  ///< For each of them.
};

std::string message_of(const std::exception_ptr& error);

/// Makes the exit status 1.
void fail_process();
/// Prints `message` and makes the exit status 1.
void fail_process(const std::string& message);

}  // namespace cohort::runtime
