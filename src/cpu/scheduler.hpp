// Runs work-groups on one thread.
//
// A fiber runs the kernel's plain loop over work-items. Only when one has to wait does the next start on
// another fiber, so a kernel with no collective uses one fiber for the whole launch. Fibers switch straight
// to each other; the thread's own stack is returned to only at the end.
#pragma once

#include <string>

#include "cpu/fiber.hpp"
#include "cpu/kernel_run.hpp"
#include "cpu/resident_group.hpp"
#include "cpu/stack_pool.hpp"

namespace cohort::cpu {

using target::scheduler::handover;

inline std::uint32_t current_item() { return static_cast<std::uint32_t>(target::worker.item); }

class scheduler {
 public:
  void run(kernel_run& launch, std::uint32_t seat);

  // For the running work-item.
  resident_group& group() { return *group_; }
  /// Takes the work-item out of its plain loop, before it waits.
  work_group& prepare_to_wait() {
    if (target::worker.loop == target::loop_state::running) interrupt_loop();
    return group_->waits;
  }
  /// Chooses who runs until the work-item may go on.
  [[gnu::always_inline]] handover suspend() {
    fiber& own = group_->fibers[current_item()];
    const next_step step = find_next();
    if (step.action != next_step::resume || &group_->fibers[step.item] != &own)
      return {context_of(step), &own.context};
    target::worker.item = target::item_index{step.item};
    return {};
  }
  bool has_root_sync() const { return launch_->kernel->demands.root_sync; }
  /// Ends the launch. Work-items that are under way are dropped without unwinding.
  /// `describe` makes the message, so that no string is left on the dropped stack.
  template <class Describe>
  [[noreturn, gnu::cold, gnu::noinline]] void fail(sycl::errc code, const Describe& describe) {
    record_failure(code, describe());
    leave();
  }

 private:
  friend void fiber_main();
  void run_items();
  void run_recorded_loop(target::group_record& record);
  bool begin_next_group();
  void admit(resident_group& group, std::size_t linear_id);
  void enter(resident_group& group);
  void end_group();
  void interrupt_loop() {
    if (!group_->is_tracked) track();
    target::worker.loop = target::loop_state::interrupted;
    target::worker.end = target::worker.group_size;
    group_->fibers[current_item()].stack = stack_;
    group_->waits.account_for(loop_first_, current_item() + 1, 1);
  }
  void track();
  next_step find_next() {
    const next_step step = group_->waits.next_after(current_item());
    if (step.action != next_step::none) [[likely]]
      return step;
    note_stall();
    return find_in_other_group();
  }
  next_step find_in_other_group();
  void note_stall();
  bool try_resume(resident_group& group);
  void announce_arrival();
  void check_for_departure(const resident_group& waiting);
  /// Makes the step's work-item the current one, and returns its fiber.
  void* context_of(next_step step) {
    target::worker.item = target::item_index{step.item};
    if (step.action == next_step::start) return new_fiber();
    const fiber& next = group_->fibers[step.item];
    stack_ = next.stack;
    target::worker.loop = target::loop_state::interrupted;
    return next.context;
  }
  void* new_fiber() {
    void* const stack = stacks_.take();
    if (stack == nullptr) fail(sycl::errc::memory_allocation, [] { return out_of_stacks; });
    stack_ = stack;
    return make_fiber(stack, stack_pool::stack_bytes);
  }
  static constexpr const char* out_of_stacks =
      ": no address space for the work-items' stacks. Raise `ulimit -v`";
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
  void* discarded_ = nullptr;  ///< Where the context of a fiber that has ended goes.
};

[[gnu::tls_model("initial-exec")]] inline constinit thread_local scheduler* this_scheduler = nullptr;

}  // namespace cohort::cpu
