// Runs a worker's work-items on fibers, in the order that the scheduler chooses.
//
// A fiber runs the kernel's plain loop over work-items. Only when one has to wait does the next start on
// another fiber, so a kernel with no collective uses one fiber for the whole launch. Fibers switch straight
// to each other, and the thread's own stack is returned to only at the end.
#pragma once

#include <cohort/target/cpu/waiting.hpp>

#include "backends/cpu/fibers/handoff.hpp"
#include "backends/cpu/fibers/idle_fibers.hpp"
#include "backends/cpu/fibers/plain_loop.hpp"
#include "backends/cpu/fibers/scheduler.hpp"

namespace cohort::cpu {

using target::context_switch;

/// One for each worker and launch. Its calls for a work-item return a switch for that work-item to make,
/// which has fewer registers to save than they have.
class dispatcher {
 public:
  /// `checks` is null unless the run is checked.
  dispatcher(kernel_run& launch, std::uint32_t worker_index, resident_groups<fiber_group>& groups,
             idle_fibers& idle, supervisor* checks);

  /// Returns when the worker has no work-item left, or the launch has failed.
  void run();

  // For the running work-item.

  /// Takes it out of its plain loop or its handoff, so that the waits are up to date.
  group_waits& prepare_to_wait() {
    if (target::is_in_handoff()) {
      close_handoff();
    } else if (target::worker.loop == target::loop_state::running) {
      interrupt_loop();
    }
    return group().waits;
  }
  /// Runs others until it may go on.
  context_switch suspend();
  /// The same, when those who run next are likely to stop for the same `reason`.
  context_switch suspend_with_handoff(const stop_reason& reason);
  /// For one that has left its plain loop.
  context_switch end_work_item();
  /// For one that has yielded in a checked run.
  void watch_spin(const check::poll& read) { checks_->watch_spin(group(), read); }

 private:
  fiber_group& group() const { return scheduler_.group(); }

  [[noreturn]] static void run_loops();
  void begin_loop(std::uint32_t item);
  void interrupt_loop();
  context_switch end_loop();
  void close_handoff() { handoff_.close(group(), idle_); }

  context_switch leave_waiting(next_step step, fiber_context& own);
  context_switch leave_ended(next_step step);
  context_switch start_here(std::uint32_t item);
  context_switch make_or_return(context_switch to) const;

  const kernel_run& launch_;
  scheduler scheduler_;
  supervisor* const checks_;
  idle_fibers& idle_;
  plain_loop loop_;
  handoff handoff_;
  fiber_context starting_{};  ///< Outlives the switch that points to it.
  /// Sanitizers and the race detector must know of every switch, so then the dispatcher makes them itself.
  const bool makes_switches_;
  const bool uses_handoffs_;
};

/// Null unless the thread is running a kernel on fibers.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local dispatcher* this_dispatcher = nullptr;

}  // namespace cohort::cpu
