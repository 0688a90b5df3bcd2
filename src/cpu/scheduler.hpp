// Runs work-groups on one thread.
//
// A fiber runs the kernel's plain loop over work-items. Only when one has to wait does the next start on
// another fiber, so a kernel with no collective uses one fiber for the whole launch. Fibers switch straight to
// each other; the thread's own stack is returned to only at the end.
#pragma once

#include <string>

#include "cpu/kernel_run.hpp"
#include "cpu/resident_group.hpp"
#include "cpu/stack_pool.hpp"

namespace cohort::cpu {

class scheduler {
 public:
  void run(kernel_run& launch, std::uint32_t seat);

  // For the running work-item.
  resident_group& group() { return *group_; }
  /// Takes the work-item out of its plain loop, before it waits.
  work_group& prepare_to_wait();
  /// Runs others until the work-item may go on.
  void suspend();
  bool has_root_sync() const { return launch_->kernel->demands.root_sync; }
  /// Ends the launch. Work-items that are under way are dropped without unwinding.
  /// `describe` makes the message, so that no string is left on the dropped stack.
  template <class Describe>
  [[noreturn]] void fail(sycl::errc code, const Describe& describe) {
    record_failure(code, describe());
    leave();
  }

 private:
  static void fiber_main(boost::context::detail::transfer_t from);
  void run_items();
  void run_loop();
  bool begin_next_group();
  void admit(resident_group& group, std::size_t linear_id);
  void enter(resident_group& group);
  void end_group();
  void track();
  next_step find_next();
  next_step find_in_other_group();
  void note_stall();
  bool try_resume(resident_group& group);
  void announce_arrival();
  void check_for_departure(const resident_group& waiting);
  void switch_to(next_step step, boost::context::detail::fcontext_t* save);
  void record_failure(sycl::errc code, const std::string& what);
  [[noreturn]] void leave();
  target::group_record* timeline_record() const;

  kernel_run* launch_ = nullptr;
  resident_group* group_ = nullptr;
  std::vector<resident_group> resident_;
  std::size_t unfinished_ = 0;
  std::size_t claimed_next_ = 0;
  std::size_t claimed_end_ = 0;
  std::uint32_t loop_first_ = 0;  ///< Where the running plain loop began.
  std::uint32_t idle_turns_ = 0;
  void* stack_ = nullptr;  ///< Of the running fiber.
  stack_pool stacks_;
  boost::context::detail::fcontext_t home_ = nullptr;
};

[[gnu::tls_model("initial-exec")]] inline constinit thread_local scheduler* this_scheduler = nullptr;

}  // namespace cohort::cpu
