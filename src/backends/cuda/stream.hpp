// A CUDA stream, and the ends of the commands in it.
//
// Recording an event costs a fifteenth of a launch, and most events are dropped unseen. So a command's end is
// recorded only when it is asked about, or when the stream moves on while somebody still holds it. Commands
// are numbered, so that the driver is not asked about those that a wait has seen end.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "backends/cuda/kernel_memory.hpp"

namespace cohort::cuda {

class stream_event;

class stream : public std::enable_shared_from_this<stream> {
 public:
  stream(cuda_device& gpu, std::shared_ptr<runtime::error_log> errors, bool profiling);
  stream(const stream&) = delete;
  stream& operator=(const stream&) = delete;
  ~stream();

  /// Makes the stream wait for `after`, which are all stream_events, and then calls `enqueue(CUstream)` with
  /// the stream to itself. That may throw.
  template <class Enqueue>
  std::shared_ptr<stream_event> add(const runtime::device_events& after, const Enqueue& enqueue) {
    const context_scope scope(context_);
    const std::vector<CUevent> awaited = events_of_other_streams(after);
    CUstream handle = open();
    const std::lock_guard lock(mutex_);
    std::shared_ptr<stream_event> end = begin_command(awaited);
    enqueue(handle);
    if (profiling_) record_tail();
    return end;
  }

  template <class Enqueue>
  void add_without_event(const Enqueue& enqueue) {
    const context_scope scope(context_);
    CUstream handle = open();
    const std::lock_guard lock(mutex_);
    record_tail();
    tail_.reset();
    ++begun_;
    enqueue(handle);
  }

  /// Likewise for the program's own function, which may call Cohort, and so runs without the stream's lock.
  std::shared_ptr<stream_event> add_native_work(const runtime::device_events& after,
                                                const std::function<void()>& enqueue);

  bool ends_with(const runtime::device_event* event);
  void synchronize();
  /// Whether synchronize() would return at once. If so, it has had that effect.
  bool has_ended();

  /// Inside add(): keeps it until the command is seen to end, and then reports any fault there.
  void keep_for_command(std::shared_ptr<kernel_memory> of_graph);

  /// For the program's own CUDA work, of which the stream then knows nothing.
  CUstream share();
  /// Whether all that it was given has been seen to end.
  bool is_idle() const { return !is_shared_ && ended_ == begun_; }
  /// Inside add(): whether all earlier commands have.
  bool follows_wait() const { return ended_ + 1 == begun_; }
  /// Whether the program is recording the stream as a CUDA graph.
  bool is_captured() const;
  CUstream handle() const { return handle_; }

  kernel_memory memory;  ///< For use inside add().

 private:
  friend stream_event;
  std::vector<CUevent> events_of_other_streams(const runtime::device_events& events) const;
  std::shared_ptr<stream_event> begin_command(const std::vector<CUevent>& awaited);
  /// It takes one of the driver's streams only when it is first used.
  CUstream open() { return is_open() ? handle_.load() : take_handle(); }
  bool is_open() const { return handle_ != nullptr; }
  CUstream take_handle();
  shared_event record_now() { return record_event(handle_, profiling_); }
  void record_tail();
  /// Null if the context is lost.
  CUevent recorded_end(stream_event& event);
  bool copy_to_host_after(stream_event& event, void* destination, const void* source, std::size_t bytes);
  /// After a wait for the commands up to that number: logs what went wrong on the device, if anything did.
  void end_wait(CUresult waited, std::uint64_t last_command);
  void report(CUresult waited, std::uint64_t last_command);

  cuda_device& gpu_;
  CUcontext context_;
  const std::shared_ptr<runtime::error_log> errors_;
  const bool profiling_;
  std::atomic<CUstream> handle_ = nullptr;

  std::atomic<bool> is_shared_ = false;
  std::atomic<std::uint64_t> ended_ = 0;

  std::mutex mutex_;
  std::atomic<std::uint64_t> begun_ = 0;
  std::weak_ptr<stream_event> tail_;
  bool has_lost_context_ = false;
  std::map<std::shared_ptr<kernel_memory>, std::uint64_t> graph_memory_;  ///< With the last command of each.
  std::atomic<bool> has_run_graph_ = false;
};

class stream_event final : public runtime::device_event {
 public:
  stream_event(std::shared_ptr<stream> owner, std::uint64_t number)
      : device_event(owner->gpu_), stream_(std::move(owner)), number_(number) {}

  void wait() override;
  bool is_done() override;
  std::pair<std::uint64_t, std::uint64_t> times() override;
  bool copy_to_host_after(void* to, const void* from, std::size_t bytes) override {
    return stream_->copy_to_host_after(*this, to, from, bytes);
  }

 private:
  friend stream;
  CUevent recorded() { return stream_->recorded_end(*this); }
  bool was_seen_to_end() const { return number_ <= stream_->ended_; }

  const std::shared_ptr<stream> stream_;
  const std::uint64_t number_;
  shared_event end_;

  // For profiling.
  gpu_clock::anchor anchor_{};
  std::uint64_t enqueue_time_ = 0;
  shared_event start_;
  std::optional<std::pair<std::uint64_t, std::uint64_t>> times_;
};

}  // namespace cohort::cuda
