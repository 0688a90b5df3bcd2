// All unsettled commands of the process, whatever their queue.
#pragma once

#include <condition_variable>
#include <unordered_set>

#include "runtime/commands/command.hpp"
#include "runtime/modules.hpp"
#include "support/fork.hpp"
#include "support/thread_census.hpp"

namespace cohort::runtime {

/// A thread that sleeps until a command settles. Each has its own signal, so that no other is woken.
struct command::waiter {
  std::condition_variable settled;
  waiter* next;
  bool is_counted;  ///< It is a thread of the program, or runs a ready command.
};

/// The command whose host task this thread is in.
inline constinit thread_local command* running_command = nullptr;

class command_graph {
 public:
  /// Guards the edges of all commands and the lists of all queues. Nothing slow happens under it.
  fork_safe_mutex mutex{{pause_for_fork, resume_after_fork, leave_all_to_parent}};

  /// Takes the lock in order to submit, which has to wait while another thread forks.
  std::unique_lock<std::mutex> lock_for_submission();
  /// Under the lock, once `next` follows all that it has to.
  void admit(const std::shared_ptr<command>& next, ready_commands& ready);
  /// Admits and dispatches a task of the runtime.
  void run_after(const std::shared_ptr<command>& task, const command_list& earlier);

  /// That of the next command.
  std::uint64_t next_serial() const { return next_serial_.load(std::memory_order_relaxed); }
  bool has_work_since(std::uint64_t serial);
  /// Keeps `object` until every command from `serial` up to now has settled.
  void keep_for_work_since(std::uint64_t serial, const std::shared_ptr<void>& object);
  /// Whether anything is under way that will end without the program's help.
  bool is_device_busy();

  /// Waits for all commands so far, but for those that wait for the caller's host task or host accessors.
  /// If a module is `closing`, others' host tasks are left out too, unless that module's work waits for them.
  void wait_for_all(const module_span* closing);
  void wait_for_write_backs();
  /// For when the process exits.
  void release_all_holds();

 private:
  friend command;

  using in_order_of_admission = intrusive_list<command, &command::in_graph_>;

  // These under the lock.
  void meet_dependency(command& waiting, ready_commands& ready);
  /// Returns what was kept for it alone.
  std::vector<std::shared_ptr<void>> retire(command& settled);
  static std::vector<std::shared_ptr<void>> pass_on_kept(command& settled);
  std::size_t& ready_count_for(const command& ready);
  bool is_deadlocked(parked_threads& parked_before);
  bool has_hold_of_caller() const;
  /// These and all that wait for them.
  static std::unordered_set<const command*> all_from(std::vector<const command*> unseen);
  command_list work_apart_from_callers(const module_span* closing) const;

  static void pause_for_fork();
  static void resume_after_fork();
  static void leave_all_to_parent();

  in_order_of_admission work_;
  in_order_of_admission holds_;
  std::atomic<std::uint64_t> next_serial_ = 1;

  // Those that are ready or running.
  std::size_t ready_program_tasks_ = 0;
  std::size_t ready_others_ = 0;
  std::unordered_set<command*> ready_write_backs_;
  std::atomic<bool> has_ready_write_backs_ = false;

  std::size_t counted_waiters_ = 0;
  std::atomic<int> forks_under_way_ = 0;
  std::uint64_t too_slow_for_fork_ = 0;  ///< The oldest command when a fork last gave up waiting.
};

inline command_graph& the_graph() { return process_wide<command_graph>(); }

}  // namespace cohort::runtime
