// One submitted command group, and its place in the graph of dependencies.
//
// A command is *settled* once the host has nothing more to do for it: it has run, or a GPU holds it in a
// stream. Successors wait on the host only that long, and are then ordered by its device event.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "runtime/device.hpp"

namespace cohort::runtime {

sycl::detail::operation host_operation(std::function<void()> task);

/// Guards the edges of all commands and the lists of all queues. Nothing slow happens under it.
struct graph_lock {
  std::mutex mutex;
  std::condition_variable settled;
};
graph_lock& the_graph();

/// While a command's captures are destroyed, it has not settled yet, so nothing may wait for it.
inline constinit thread_local bool is_destroying_captures = false;

class command {
 public:
  /// A command that is complete already.
  command() : stage_(stage::settled) {}
  command(std::shared_ptr<queue> home, sycl::detail::operation&& action)
      : owner(std::move(home)), work(std::move(action)) {}

  /// A task for a host thread that belongs to no queue. It must not throw.
  static std::shared_ptr<command> on_host(std::function<void()> task);
  /// Stands for a host accessor of this thread. It does nothing, and only once it has been released.
  static std::shared_ptr<command> hold();
  static void release(const std::shared_ptr<command>& held);

  // These two under the graph's lock.
  static void follow(const std::shared_ptr<command>& later, const std::shared_ptr<command>& earlier);
  bool is_ready() const { return unsettled_predecessors_ == 0; }

  /// Starts a command whose predecessors have all settled, and then any that this makes ready.
  static void dispatch(std::shared_ptr<command> ready);

  /// For executors. `end` is null if the command has run already.
  void begin_running();
  void settle(std::shared_ptr<device_event> end = nullptr);

  /// Throws errc::accessor if a host accessor of the calling thread stays in the command's way.
  void wait();
  /// The same, but for a hold it waits only for what came before, and for other threads' holds.
  void wait_apart_from_own_holds();
  sycl::info::event_command_status status();
  std::vector<std::shared_ptr<command>> predecessors() const;
  /// Delivers the errors of its own queue, and of the queues of all that it came after.
  void deliver_errors() const;
  /// These wait first.
  std::uint64_t start_time();
  std::uint64_t end_time();

  const std::shared_ptr<queue> owner;  ///< Null for those of `on_host` and `hold`.
  sycl::detail::operation work;
  launch_plan plan;
  /// What the device must still finish before this command. Complete by the time it is dispatched.
  std::vector<std::shared_ptr<device_event>> after;
  std::uint64_t submit_time = 0;
  /// If this command only finishes off a kernel, that kernel, whose times its event gives.
  std::shared_ptr<command> profiled;

 private:
  friend queue;
  enum class stage { waiting, running, settled };

  static void start(std::shared_ptr<command> ready);
  void run_host_task();
  void note_earlier_queue(const std::weak_ptr<queue>& earlier);
  bool is_profiling() const;
  bool is_held_by_caller() const { return holder_ == std::this_thread::get_id(); }
  bool waits_for_caller() const;

  std::atomic<stage> stage_ = stage::waiting;
  std::atomic<std::thread::id> holder_;
  std::shared_ptr<device_event> end_;
  std::size_t unsettled_predecessors_ = 0;
  std::vector<std::weak_ptr<command>> predecessors_;
  std::vector<std::shared_ptr<command>> successors_;
  std::vector<std::weak_ptr<queue>> earlier_queues_;  ///< Other than its own.
  std::list<std::shared_ptr<command>>::iterator place_in_queue_;
  std::uint64_t start_time_ = 0;
  std::uint64_t end_time_ = 0;
};

}  // namespace cohort::runtime
