// The state behind sycl::queue: the order of its commands.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "runtime/commands/access_order.hpp"
#include "runtime/commands/command.hpp"
#include "runtime/commands/device_backlog.hpp"
#include "runtime/context.hpp"
#include "runtime/error_log.hpp"

namespace cohort::runtime {

/// Counts a queue's async_frees, for pools that keep the memory. It outlives the queue.
struct free_count {
  std::atomic<std::uint64_t> submitted = 0;
  std::atomic<std::uint64_t> ended = 0;  ///< As far as a wait has shown.
};

class queue : public std::enable_shared_from_this<queue> {
 public:
  queue(std::shared_ptr<const runtime::context> owner, device& runner, const sycl::async_handler& on_error,
        const sycl::property_list& given);
  ~queue();

  /// Throws if the device cannot run `action`.
  std::shared_ptr<command> submit(sycl::detail::operation&& action, const command_list& dependencies,
                                  const std::vector<buffer_use>& buffers = {});
  /// The two halves of submit(). Only the first throws for the action, and it changes nothing in the queue.
  std::shared_ptr<command> make_command(sycl::detail::operation&& action);
  void enqueue(const std::shared_ptr<command>& next, const command_list& dependencies,
               const std::vector<buffer_use>& buffers);
  /// With nothing to wait for on the host, a device that orders its own work takes a kernel at once, and the
  /// graph need not know of it. No result if that is not so, and perhaps a null one unless it `wants_event`.
  std::optional<std::shared_ptr<command>> submit_directly(sycl::detail::operation& action, bool wants_event);
  /// Likewise for `use(executor)`, which may put anything behind the queue's commands. False if it was not
  /// called.
  template <class Use>
  bool use_directly(const Use& use) {
    if (!options.in_order || !get_executor().can_start_directly() || !begin_direct_start()) return false;
    const auto end = [](queue* self) { self->end_direct_start(); };
    const std::unique_ptr<queue, decltype(end)> under_way(this);
    use(get_executor());
    return true;
  }
  void wait();
  /// Whether every command has ended.
  bool is_empty() { return is_settled() && backlog_->is_drained(); }
  /// Waits for the settled commands to end.
  void drain();
  /// For a host task whose turn has come in an in-order queue: waits for all that was submitted before it.
  void drain_before_task();

  executor& get_executor() const { return *backlog_->runner; }

  const std::shared_ptr<const runtime::context> context;
  device& target;
  const sycl::property_list properties;
  const queue_options options;
  const std::shared_ptr<error_log> errors;
  std::shared_ptr<observation> observed;
  const std::shared_ptr<free_count> frees = std::make_shared<free_count>();
  std::atomic<bool> is_recording = false;
  std::weak_ptr<draft_graph> recording;  ///< Under the lock of all graphs.

 private:
  friend command;
  friend class command_graph;
  static constexpr std::size_t usual_max_unsettled = 16384;

  /// Checks a kernel's launch. One of no work-items becomes no action at all.
  launch_plan prepare(sycl::detail::operation& action);
  bool is_settled();
  bool begin_direct_start();
  void end_direct_start();
  void note_device_work(const sycl::detail::operation& work);

  // These under the graph's lock.
  void wait_for_room(std::unique_lock<std::mutex>& lock);
  void follow_earlier_in_queue(const std::shared_ptr<command>& next);
  void forget(command& settled);
  void leave_to_parent(command& unsettled);

  const std::shared_ptr<device_backlog> backlog_;
  const std::uint32_t generation_;
  intrusive_list<command, &command::in_queue_> unsettled_;
  /// Threads that found nothing unsettled, and have yet to hand their kernels to the device.
  std::atomic<int> direct_starts_ = 0;
  std::size_t max_unsettled_ = usual_max_unsettled;
  bool has_been_full_ = false;  ///< Since it was last empty.
  bool has_moved_since_full_ = false;
  bool has_work_in_parent_ = false;
  /// The latest barrier, first as a command and then, once settled, as its device event.
  std::shared_ptr<command> barrier_;
  std::shared_ptr<device_event> barrier_end_;
};

}  // namespace cohort::runtime
