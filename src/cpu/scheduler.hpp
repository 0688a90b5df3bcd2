// Runs work-groups on one thread.
//
// A fiber runs the kernel's plain loop over work-items. Only when one has to wait does the next start on
// another fiber, so a kernel with no collective uses one fiber for the whole launch. Fibers switch straight
// to each other, mostly by relay (target::relay_state), without a call to the scheduler. The thread's own
// stack is returned to only at the end.
#pragma once

#include <cohort/target/cpu/waiting.hpp>
#include <string>

#include "cpu/fiber.hpp"
#include "cpu/kernel_run.hpp"
#include "cpu/resident_group.hpp"
#include "cpu/stack_pool.hpp"

namespace cohort::cpu {

using target::handover;
using target::stop_reason;

inline std::uint32_t current_item() { return static_cast<std::uint32_t>(target::worker.item); }

class scheduler {
 public:
  void run(kernel_run& launch, std::uint32_t seat);

  // For the running work-item.
  resident_group& group() { return *group_; }
  /// Takes the work-item out of its plain loop or its relay, so that the waits are up to date.
  work_group& prepare_to_wait() {
    if (target::is_in_relay()) {
      close_relay();
    } else if (target::worker.loop == target::loop_state::running) {
      interrupt_loop();
    }
    return group_->waits;
  }
  /// Chooses who runs until the work-item may go on.
  handover suspend();
  /// The same, when those who run next are likely to stop for the same `reason`.
  handover suspend_with_relay(const stop_reason& reason);
  /// For a work-item that is not part of a plain loop.
  handover end_work_item();
  bool has_root_sync() const { return launch_->kernel->demands.root_sync; }
  /// Ends the launch. Work-items that are under way are dropped without unwinding.
  /// `describe` makes the message, so that no string is left on the dropped stack.
  template <class Describe>
  [[noreturn, gnu::cold, gnu::noinline]] void fail(sycl::errc code, const Describe& describe) {
    record_failure(code, describe());
    return_to_thread();
  }

 private:
  /// The work-items that are lined up: see target::relay_state.
  struct relay {
    std::uint32_t first;
    bool starts_them;
  };

  friend void fiber_main();
  [[noreturn]] void run_loops();
  void begin_loop(std::uint32_t item);
  void interrupt_loop();
  handover end_loop();

  bool claim_groups();
  bool begin_next_group();
  void admit(resident_group& group, std::size_t linear_id);
  void enter(resident_group& group);
  void end_group();

  void open_relay(next_step step, std::uint32_t followers, const stop_reason& reason);
  void close_relay();

  handover take_step(next_step step, fiber_context& own);
  handover reuse_fiber(next_step step);
  fiber_context take_idle_fiber();

  next_step find_next();
  next_step find_in_other_group();
  void note_stall();
  bool try_resume(resident_group& group);
  void announce_arrival();
  void announce_departure();
  void check_for_departure(const resident_group& waiting);

  static constexpr const char* out_of_stacks =
      ": no address space for the work-items' stacks. Raise `ulimit -v`";
  void record_failure(sycl::errc code, const std::string& what);
  target::group_record* timeline_record() const;
  void stamp_first_end();

  kernel_run* launch_ = nullptr;
  resident_group* group_ = nullptr;
  std::vector<resident_group> resident_;
  std::size_t unfinished_ = 0;
  std::size_t claimed_next_ = 0;
  std::size_t claimed_end_ = 0;
  std::uint32_t loop_first_ = 0;  ///< Where the running plain loop began.
  std::uint32_t idle_turns_ = 0;
  relay relay_{};
  stack_pool stacks_;
  /// Fibers that wait for a work-item to start. The last are the likeliest to be in the cache.
  std::vector<fiber_context> idle_fibers_;
  fiber_context starting_{};  ///< Outlives the handover that points to it.
};

[[gnu::tls_model("initial-exec")]] inline constinit thread_local scheduler* this_scheduler = nullptr;

}  // namespace cohort::cpu
