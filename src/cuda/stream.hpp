// A CUDA stream, and the ends of the commands in it.
//
// Recording an event costs a fifteenth of a launch, and most events are dropped unseen. So a command's end is
// recorded only when it is asked about, or when the stream moves on while somebody still holds it.
#pragma once

#include <atomic>
#include <cohort/target/cuda/root_state.hpp>
#include <memory>
#include <mutex>

#include "cuda/cuda_device.hpp"
#include "runtime/error_log.hpp"

namespace cohort::cuda {

class stream_event;

class stream : public std::enable_shared_from_this<stream> {
 public:
  stream(cuda_device& gpu, std::shared_ptr<runtime::error_log> errors, bool profiling);
  stream(const stream&) = delete;
  stream& operator=(const stream&) = delete;
  ~stream();

  /// Calls `enqueue(CUstream)` with the stream to itself, after making it wait for `after`. Throws if it
  /// does.
  template <class Enqueue>
  std::shared_ptr<stream_event> add(const std::vector<std::shared_ptr<runtime::device_event>>& after,
                                    const Enqueue& enqueue) {
    const context_scope scope(context_);
    const std::vector<CUevent> foreign = foreign_events(after);
    CUstream handle = open();
    const std::lock_guard lock(mutex_);
    std::shared_ptr<stream_event> end = begin_command(foreign);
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
    enqueue(handle);
  }

  bool ends_with(const runtime::device_event* event);
  void synchronize();

  /// Inside add(): lets a kernel report a fault, and gives a root-synchronised one zeroed counters.
  void prepare(target::launch_info& info, const runtime::kernel_record& kernel);
  void provide(sycl::detail::reduction_scratch& scratch, std::size_t groups, std::size_t partial_bytes);

  /// It takes one of the driver's streams only when it is first used.
  CUstream open() { return is_open() ? handle_.load() : take_handle(); }
  bool is_open() const { return handle_ != nullptr; }

 private:
  friend stream_event;
  std::vector<CUevent> foreign_events(
      const std::vector<std::shared_ptr<runtime::device_event>>& events) const;
  std::shared_ptr<stream_event> begin_command(const std::vector<CUevent>& foreign);
  CUstream take_handle();
  shared_event record_now() { return record_event(handle_, profiling_); }
  void record_tail();
  /// Logs what went wrong on the device, if anything did.
  void report(CUresult waited);

  cuda_device& gpu_;
  CUcontext context_;
  const std::shared_ptr<runtime::error_log> errors_;
  const bool profiling_;
  std::atomic<CUstream> handle_ = nullptr;
  target::fault_report* fault_;
  std::byte* root_memory_ = nullptr;
  /// Each is larger than the one before, which a kernel may still be using.
  std::vector<cuda_device::scratch_block> scratch_;

  std::mutex mutex_;
  std::weak_ptr<stream_event> tail_;
  bool has_lost_context_ = false;
};

class stream_event final : public runtime::device_event {
 public:
  explicit stream_event(std::shared_ptr<stream> owner) : stream_(std::move(owner)) {}

  void wait() override;
  bool is_done() override;
  std::pair<std::uint64_t, std::uint64_t> times() override;

 private:
  friend stream;
  /// Null if the context is lost.
  CUevent recorded();

  const std::shared_ptr<stream> stream_;
  shared_event end_;

  // For profiling.
  gpu_clock::anchor anchor_{};
  std::uint64_t enqueue_time_ = 0;
  shared_event start_;
  std::optional<std::pair<std::uint64_t, std::uint64_t>> times_;
};

}  // namespace cohort::cuda
