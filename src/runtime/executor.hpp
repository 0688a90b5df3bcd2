// How a device takes a queue's commands, and tells when they have ended.
#pragma once

#include <cstdint>
#include <memory>
#include <sycl/detail/handle.hpp>
#include <sycl/detail/operation.hpp>
#include <utility>
#include <vector>

namespace cohort::runtime {

struct launch_plan;

/// The end of a command that a device is running on its own. Any thread may call any member, several at once.
class device_event {
 public:
  explicit device_event(const device& runner) : source(runner) {}
  virtual ~device_event() = default;

  /// Returns once the command has ended, and the host can see what it wrote. If it failed, the error is then
  /// in its queue's log. Never throws.
  virtual void wait() = 0;
  /// Whether wait() would return at once. It may be called under the graph's lock, so it must not block.
  virtual bool is_done() = 0;
  /// Start and end on the host's clock. Only after wait(), and on a profiling queue. The default refuses.
  virtual std::pair<std::uint64_t, std::uint64_t> times();
  /// Waits, and copies from the memory of `source`, if it can do both sooner than one after the other.
  virtual bool copy_to_host_after(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) { return false; }

  const device& source;
};

using device_events = std::vector<std::shared_ptr<device_event>>;

/// Runs one queue's commands on a device. Any thread may call any member, several at once.
class executor {
 public:
  virtual ~executor() = default;

  /// Takes a command whose predecessors have all settled, and that is no host task. It must not block, since
  /// it may be called from submit. Now or later, it either
  ///  - calls the command's begin_running, runs it, and calls settle(); or
  ///  - gives it to the device, and calls settle(its event). The device must then itself put it behind the
  ///    events in its `after`, and behind all earlier commands if the queue is in order or it is a barrier.
  /// An exception from this call goes to the queue's log, and settles the command.
  virtual void start(std::shared_ptr<command> ready) = 0;

  /// Whether start() can make the device wait for `event`, which may be of any back end. The host waits for
  /// all others before it calls start(), and takes them out of `after`.
  virtual bool can_wait_for(const device_event& /*event*/) const { return false; }

  /// Waits for all commands that have settled with an event. Their errors are then in the queue's log.
  virtual void drain() = 0;
  /// Whether they have all ended, and then as drain(). It must not block. It is asked only of an executor
  /// that has given an event. The default refuses.
  virtual bool is_drained();

  /// A short cut for a kernel, or a graph, of an in-order queue that waits for nothing. If the first says so,
  /// the second puts it behind all earlier commands, and drain() covers it. It gives an event if asked to,
  /// and may throw.
  virtual bool can_start_directly() const { return false; }
  virtual std::shared_ptr<device_event> start_directly(const sycl::detail::operation& kernel,
                                                       launch_plan& plan, bool wants_event);

  /// Whether start() takes a native_command, whose task gives work to native_queue(). If not, that runs as a
  /// host task.
  virtual bool takes_native_commands() const { return false; }

  /// For get_native: the driver's stream, which all later commands then use. The default refuses.
  virtual std::uintptr_t native_queue();
};

}  // namespace cohort::runtime
