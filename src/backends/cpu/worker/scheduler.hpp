// Runs work-groups on one thread.
//
// A fiber runs the kernel's plain loop over work-items. Only when one has to wait does the next start on
// another fiber, so a kernel with no collective uses one fiber for the whole launch. Fibers switch straight
// to each other, mostly by handoff (target::handoff_state), without a call to the scheduler. The thread's own
// stack is returned to only at the end.
//
// Where the plugin has compiled the kernel to vector code, one fiber runs that instead.
#pragma once

#include <cohort/target/cpu/waiting.hpp>
#include <csignal>
#include <memory>

#include "backends/cpu/fibers/resident_group.hpp"
#include "backends/cpu/fibers/wait_report.hpp"
#include "backends/cpu/launch/kernel_run.hpp"
#include "backends/cpu/stacks/fiber.hpp"
#include "backends/cpu/stacks/sanitizers.hpp"
#include "backends/cpu/stacks/stack_pool.hpp"
#include "backends/cpu/vector/absent_lanes.hpp"
#include "backends/cpu/vector/vector_layout.hpp"

namespace cohort::cpu {

using target::context_switch;
using target::stop_reason;

inline std::uint32_t current_item() { return static_cast<std::uint32_t>(target::worker.item); }

class scheduler {
 public:
  void run(kernel_run& launch, std::uint32_t seat);

  // For the running work-item.
  resident_group& group() { return *group_; }
  /// Takes the work-item out of its plain loop or its handoff, so that the waits are up to date.
  work_group& prepare_to_wait() {
    if (target::is_in_handoff()) {
      close_handoff();
    } else if (target::worker.loop == target::loop_state::running) {
      interrupt_loop();
    }
    return group_->waits;
  }
  /// Chooses who runs until the work-item may go on.
  context_switch suspend();
  /// The same, when those who run next are likely to stop for the same `reason`.
  context_switch suspend_with_handoff(const stop_reason& reason);
  /// For a work-item that is not part of a plain loop.
  context_switch end_work_item();
  bool has_root_sync() const { return launch_->kernel->demands.root_sync; }
  void require_root_sync(call_site site);
  absent_lanes& absences() { return absences_; }
  const stack_pool& stacks() const { return stacks_; }
  check::spin_watch* spins() { return spins_.get(); }
  /// For a work-item that has yielded in a checked run. Ends the launch if it spins in vain.
  void watch_spin(const check::poll& read);
  /// Ends the launch. Work-items that are under way are dropped without unwinding.
  /// `describe` makes the evidence, so that no string is left on the dropped stack.
  template <class Describe>
  [[noreturn, gnu::cold, gnu::noinline]] void fail(const check::rule& broken, const Describe& describe) {
    check::call_chain = 0;
    if (!launch_->has_failed.exchange(true)) launch_->found.add({&broken, group_->linear_id, describe()});
    return_to_thread();
  }
  /// The same from a signal handler. It allocates nothing.
  [[noreturn]] void fail_in_handler(const check::rule& broken, const siginfo_t& cause);

 private:
  struct interruption {
    const check::rule* broken;  ///< Null if there has been none.
    std::uint32_t item;
    const void* address;
    bool has_address;
    check::frame_array frames;
  };

  /// The work-items that are lined up: see target::handoff_state.
  struct handoff {
    std::uint32_t first;
    bool starts_them;
  };

  void choose_modes(std::uint32_t seat);
  void admit_first_groups(std::uint32_t seat);
  void run_fibers();
  void clear_up();

  friend void fiber_main();
  [[noreturn]] void run_loops();
  void begin_loop(std::uint32_t item);
  void interrupt_loop();
  context_switch end_loop();

  [[noreturn]] void run_vectors();
  void run_resident_vectors();
  void start_vectors(resident_group& group);
  void advance_vectors(resident_group& group);
  std::uint64_t run_phase(resident_group& group);
  const target::compiled_stop& common_stop(resident_group& group);

  bool claim_groups();
  bool begin_next_group();
  void admit(resident_group& group, std::size_t linear_id);
  void enter(resident_group& group);
  void supervise(resident_group& group);
  void track(resident_group& group);
  void end_group();

  void open_handoff(next_step step, std::uint32_t followers, const stop_reason& reason);
  void close_handoff();

  context_switch take_step(next_step step, fiber_context& own);
  context_switch reuse_fiber(next_step step);
  context_switch deliver(context_switch to);
  void switch_with_notes(context_switch to);
  fiber_context take_idle_fiber();

  next_step find_next();
  next_step find_in_other_group();
  next_step find_at_random();
  next_step first_at_random();
  next_step take_at_random(std::uint32_t sub_group);
  void note_stall();
  bool try_resume(resident_group& group);
  void note_idle_turn();

  void announce_arrival(stop_kind kind, call_site site);
  void announce_departure();
  bool may_pass_root(resident_group& group);

  void report_interruption();
  void report_unguarded_overflow();
  void record_lack_of_stacks();
  target::group_record* timeline_record() const;
  void stamp_start();
  void stamp_first_end();

  kernel_run* launch_ = nullptr;
  resident_group* group_ = nullptr;
  std::vector<resident_group> resident_;
  std::size_t unfinished_ = 0;
  std::size_t claimed_next_ = 0;
  std::size_t claimed_end_ = 0;
  std::uint32_t loop_first_ = 0;  ///< Where the running plain loop began.
  std::uint32_t idle_turns_ = 0;
  handoff handoff_{};
  stack_pool stacks_;
  /// Fibers that wait for a work-item to start. The last are the likeliest to be in the cache.
  std::vector<fiber_context> idle_fibers_;
  fiber_context starting_{};  ///< Outlives the context_switch that points to it.

  vector_layout layout_;
  absent_lanes absences_;

  bool is_supervised_ = false;  ///< Checked or seeded.
  /// Sanitizers and the race detector must know of every switch, so then the scheduler makes them itself.
  bool makes_switches_ = false;
  bool uses_handoffs_ = true;
  std::unique_ptr<dice> dice_;
  std::unique_ptr<check::spin_watch> spins_;
  sanitizer_notes sanitizers_{stacks_};
  interruption interruption_{};
};

[[gnu::tls_model("initial-exec")]] inline constinit thread_local scheduler* this_scheduler = nullptr;

}  // namespace cohort::cpu
