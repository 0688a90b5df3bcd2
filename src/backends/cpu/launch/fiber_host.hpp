// Gives kernel code stacks to run on, and reports what goes wrong with them.
//
// Vector code runs on a fiber too, so that every kernel has a guard under its stack and can be dropped at any
// point.
#pragma once

#include <csignal>
#include <optional>

#include "backends/cpu/check/rules.hpp"
#include "backends/cpu/check/source_lines.hpp"
#include "backends/cpu/stacks/fiber.hpp"
#include "backends/cpu/stacks/sanitizers.hpp"
#include "backends/cpu/stacks/stack_pool.hpp"

namespace cohort::cpu {

/// One for each worker.
class fiber_host {
 public:
  /// Calls `body` on a fiber. Comes back when any fiber returns from it, throws, or calls return_to_thread.
  void run(fiber_entry body);

  // For a fiber.

  /// Another fiber that will call the same body. Ends the launch if there is no stack for it.
  fiber_context add_fiber();
  /// Switches, and tells the sanitizers.
  void switch_with_notes(const fiber_context* next, fiber_context* save);
  /// Ends the launch from a signal handler. That may have interrupted malloc, so it only notes the facts, and
  /// `run` makes the report.
  [[noreturn]] void fail_in_handler(const check::rule& broken, const siginfo_t& cause);

  const stack_pool& stacks() const { return stacks_; }
  bool has_sanitizer() const { return has_sanitizer_; }
  /// Takes back the stacks of a launch.
  void trim();

 private:
  struct signal_fault {
    const check::rule* broken;
    std::uint32_t item;
    const void* address;
    bool has_address;
    check::frame_array frames;
  };

  [[noreturn]] static void fiber_main();
  static void report(const signal_fault& fault);

  stack_pool stacks_;
  sanitizer_notes sanitizers_{stacks_};
  const bool has_sanitizer_ = sanitizer_notes::are_wanted();
  fiber_entry body_ = nullptr;
  std::optional<signal_fault> signal_fault_;
};

}  // namespace cohort::cpu
