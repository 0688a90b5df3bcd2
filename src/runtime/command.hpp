// One submitted command group, and its place in the graph of dependencies.
//
// A command is *settled* once the host has nothing more to do for it: it has run, or a GPU holds it in a
// stream. Successors wait on the host only that long, and are then ordered by its device event.
#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/device.hpp"

namespace cohort::runtime {

/// Guards the edges of all commands and the lists of all queues. Nothing slow happens under it.
struct graph_lock {
  std::mutex mutex;
  std::condition_variable settled;
};
graph_lock& the_graph();

class command {
 public:
  /// A command that is complete already.
  command() : stage_(stage::settled) {}
  command(std::shared_ptr<queue> home, sycl::detail::operation&& action)
      : owner(std::move(home)), work(std::move(action)) {}

  /// Starts a command whose predecessors have all settled, and then any that this makes ready.
  static void dispatch(std::shared_ptr<command> ready);

  /// For executors. `end` is null if the command has run already.
  void begin_running();
  void settle(std::shared_ptr<device_event> end = nullptr);

  void wait();
  sycl::info::event_command_status status();
  std::vector<std::shared_ptr<command>> predecessors() const;
  /// These wait first.
  std::uint64_t start_time();
  std::uint64_t end_time();

  const std::shared_ptr<queue> owner;
  sycl::detail::operation work;
  launch_plan plan;
  /// What the device must still finish before this command. Complete by the time it is dispatched.
  std::vector<std::shared_ptr<device_event>> after;
  std::uint64_t submit_time = 0;

 private:
  friend queue;
  enum class stage { waiting, running, settled };

  static void follow(const std::shared_ptr<command>& later, const std::shared_ptr<command>& earlier);
  static void start(std::shared_ptr<command> ready);
  void run_host_task();

  std::atomic<stage> stage_ = stage::waiting;
  std::shared_ptr<device_event> end_;
  std::size_t unsettled_predecessors_ = 0;
  std::vector<std::weak_ptr<command>> predecessors_;
  std::vector<std::shared_ptr<command>> successors_;
  std::list<std::shared_ptr<command>>::iterator place_in_queue_;
  std::uint64_t start_time_ = 0;
  std::uint64_t end_time_ = 0;
};

}  // namespace cohort::runtime
