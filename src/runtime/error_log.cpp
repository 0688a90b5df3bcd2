#include "runtime/error_log.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <utility>

#include "runtime/settings.hpp"
#include "support/fork.hpp"

namespace cohort::runtime {
namespace {

constinit std::atomic<bool> process_failed = false;

// This runs after atexit handlers and static destructors, so changing the status cuts none of them short.
[[gnu::destructor(101)]] void set_exit_status() {
  if (!process_failed) return;
  std::fflush(nullptr);
  _exit(1);
}

/// Errors are rare, so one lock serves all logs.
struct all_logs {
  fork_safe_mutex mutex{{.in_child = [] { process_failed = false; }}};
};

}  // namespace

std::string message_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& known) {
    return known.what();
  } catch (...) {
    return "an exception that is no std::exception";
  }
}

void fail_process() { process_failed = true; }

void fail_process(const std::string& message) {
  fail_process();
  std::fprintf(stderr, "cohort: %s\n", message.c_str());
}

std::unique_lock<std::mutex> error_log::lock() {
  std::unique_lock<std::mutex> locked(process_wide<all_logs>().mutex);
  if (std::exchange(generation_, fork_generation()) != fork_generation()) {  // The parent reports its own.
    errors_.clear();
    is_printed_.clear();
  }
  return locked;
}

void error_log::add(std::exception_ptr error) {
  const auto locked = lock();
  if (!handler_) fail_process("asynchronous error: " + message_of(error));
  errors_.push_back(std::move(error));
  is_printed_.push_back(false);
  has_pending_ = true;
}

void error_log::add_printed(std::exception_ptr error) {
  const auto locked = lock();
  if (!handler_) process_failed = true;
  errors_.push_back(std::move(error));
  is_printed_.push_back(true);
  has_pending_ = true;
}

bool error_log::has_handler() {
  const auto locked = lock();
  return static_cast<bool>(handler_);
}

std::vector<std::exception_ptr> error_log::take() {
  const auto locked = lock();
  is_printed_.clear();
  has_pending_ = false;
  return std::exchange(errors_, {});
}

void error_log::deliver() {
  if (!has_pending_) return;
  const std::vector<std::exception_ptr> errors = take();
  if (errors.empty()) return;
  if (!handler_) {
    fail_process("stopping, because the queue has no async_handler. Give it one to handle such errors");
    std::fflush(nullptr);
    std::terminate();
  }
  handler_(sycl::detail::factory::make<sycl::exception_list>(errors.data(), errors.size()));
}

void error_log::close() {
  sycl::async_handler released;  // Its captures are destroyed outside the lock.
  const auto locked = lock();
  print_pending();
  released.swap(handler_);
}

void error_log::print_uncollected() {
  const auto locked = lock();
  print_pending();
}

// Under the lock, so that the process cannot exit between taking an error and printing it.
void error_log::print_pending() {
  if (!handler_) return;
  has_pending_ = false;
  const std::vector<std::exception_ptr> errors = std::exchange(errors_, {});
  const std::vector<bool> is_printed = std::exchange(is_printed_, {});
  for (std::size_t i = 0; i < errors.size(); ++i) {
    if (is_printed[i]) continue;
    fail_process("asynchronous error that was never collected (call wait_and_throw): " +
                 message_of(errors[i]));
  }
  // Under --check a report has failed the process already.
  if (std::ranges::find(is_printed, true) != is_printed.end() && !the_settings().checks_memory)
    fail_process("a report above was never collected by the async handler (call wait_and_throw)");
}

}  // namespace cohort::runtime
