// One submitted command group, and its place in the graph of dependencies.
//
// A command is *settled* once the host has nothing more to do for it: it has run, or a device holds it in a
// stream. Successors wait on the host only that long, and are then ordered by its device event.
#pragma once

#include <atomic>
#include <csignal>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/commands/error_trail.hpp"
#include "runtime/device.hpp"
#include "support/intrusive_list.hpp"

namespace cohort::runtime {

using command_list = std::vector<std::shared_ptr<command>>;

sycl::detail::operation host_operation(std::function<void()> task);

/// While a command's captures are destroyed, it has not settled yet, so nothing may wait for it.
inline constinit thread_local bool is_destroying_captures = false;

/// Commands whose predecessors have all settled. Adding one allocates nothing, so none can be lost.
class ready_commands {
 public:
  void add(command& ready);
  /// Outside the graph's lock: starts them, and then any that this makes ready.
  void dispatch() noexcept;

 private:
  command* first_ = nullptr;
  command* last_ = nullptr;
};

class command {
 public:
  /// A command that is complete already.
  command() : stage_(stage::settled) {}
  /// One that its device holds already.
  command(std::shared_ptr<queue> home, std::shared_ptr<device_event> end)
      : owner(std::move(home)), stage_(stage::settled), end_(std::move(end)) {}
  command(std::shared_ptr<queue> home, sycl::detail::operation&& action)
      : owner(std::move(home)), work(std::move(action)) {}

  /// A task of the runtime, which belongs to no queue.
  static std::shared_ptr<command> on_host(std::function<void()> task);
  /// Does nothing, and so stands for all that it follows.
  static std::shared_ptr<command> join();
  /// Stands for a host accessor of this thread. It does nothing, and only once it has been released.
  static std::shared_ptr<command> hold();
  static void release(const std::shared_ptr<command>& held);

  /// Under the graph's lock, before the graph admits `later`.
  static void follow(const std::shared_ptr<command>& later, const std::shared_ptr<command>& earlier);

  /// For executors. `end` is null if the command has run already.
  void begin_running();
  void settle(std::shared_ptr<device_event> end = nullptr) noexcept;
  /// For executors, in place of a start that would block. `start` is as for postpone_start, but may throw.
  void start_later(std::function<void(bool is_awaited)> start);

  /// Throws if it is certain that the command can never end.
  void wait();
  /// For the maker of a hold: waits for `earlier`, apart from the maker's own holds.
  void wait_for_access(command_list earlier);
  sycl::info::event_command_status status();
  command_list predecessors() const;
  /// Delivers the errors of its own queue, and of the queues of all that it came after.
  void deliver_errors() const;
  /// These wait first.
  std::uint64_t start_time();
  std::uint64_t end_time();

  bool is_unsettled_hold() const { return is_hold() && stage_ != stage::settled; }
  /// Whether it was unsettled when the process was forked, and so runs only in the parent.
  bool is_left_to_parent() const { return is_left_to_parent_; }
  /// Throws errc::runtime if it is.
  void require_in_this_process() const;

  const std::shared_ptr<queue> owner;  ///< Null for those of `on_host`, `join` and `hold`.
  sycl::detail::operation work;
  launch_plan plan;
  /// What devices must still finish before this command. An executor gets only those that it can wait for.
  device_events after;
  std::uint64_t submit_time = 0;
  /// If this command only finishes off a kernel, that kernel, whose times its event gives.
  std::shared_ptr<command> profiled;
  /// If it is the last of a graph's, the first, at which its event starts.
  std::shared_ptr<command> first_of_graph;
  /// If it was recorded in place of being run.
  std::shared_ptr<graph_node> node;
  /// For a host task: the signals that its submitter had blocked.
  std::unique_ptr<sigset_t> blocked_signals;
  /// For a host task: lets it look up the placeholders that it has required.
  std::shared_ptr<void> placeholders;
  /// For one that writes back a buffer whose last handle was in a host task. Once it is ready, every wait
  /// of the program includes it.
  bool is_write_back = false;
  /// For a task of the runtime: who is about to wait for it, and so may as well run it. Such a task waits for
  /// `after` itself.
  std::uint64_t awaited_by = 0;

 private:
  friend queue;
  friend ready_commands;
  friend class command_graph;
  enum class stage { waiting, running, settled };
  struct waiter;

  bool is_hold() const { return maker_ != 0; }
  bool is_program_task() const { return owner && work.kind == sycl::detail::operation_kind::host_task; }
  bool is_for_device() const { return owner && !is_program_task(); }
  bool is_profiling() const;

  /// Under the graph's lock.
  void inherit_from(const command& settled);
  void wait_until_settled();

  /// Calls `step`. If that throws, the error is reported and the command settles.
  template <class Step>
  void attempt(const Step& step) noexcept;
  void start();
  /// Moves to the front of `after` the events that the command's device cannot wait for, and counts them.
  void sort_out_host_waits();
  std::span<const std::shared_ptr<device_event>> host_waits() const { return {after.data(), host_waits_}; }
  void run_on_host_thread(bool waits_for_device);
  void run_here();

  std::atomic<stage> stage_ = stage::waiting;
  std::shared_ptr<device_event> end_;
  std::uint64_t start_time_ = 0;
  std::uint64_t end_time_ = 0;
  command* next_ready_ = nullptr;
  std::uint32_t host_waits_ = 0;
  bool is_left_to_parent_ = false;

  // For a hold.
  std::uint64_t maker_ = 0;
  std::atomic<bool> is_granted_ = false;
  std::atomic<bool> is_released_ = false;

  // The rest is guarded by the graph's lock.
  std::size_t unmet_dependencies_ = 1;  ///< Unsettled predecessors, its own admission, and a hold's release.
  std::vector<std::weak_ptr<command>> predecessors_;
  command_list successors_;
  waiter* waiters_ = nullptr;

  error_trail earlier_errors_;
  /// Of predecessors on other GPU queues, whose errors show only after they have settled.
  std::vector<std::weak_ptr<error_log>> earlier_device_logs_;

  // From its admission until it settles.
  std::shared_ptr<command> self_;
  std::uint64_t serial_ = 0;
  list_links<command> in_graph_;
  list_links<command> in_queue_;
  /// By the serial of the first command that might use it: see command_graph::keep_for_work_since.
  std::unique_ptr<std::multimap<std::uint64_t, std::shared_ptr<void>>> kept_;
};

}  // namespace cohort::runtime
