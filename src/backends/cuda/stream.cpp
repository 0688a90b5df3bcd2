#include "backends/cuda/stream.hpp"

#include <algorithm>
#include <atomic>
#include <cohort/target/location.hpp>
#include <cstring>
#include <utility>

#include "support/assert.hpp"
#include "support/text.hpp"

namespace cohort::cuda {

stream::stream(cuda_device& gpu, std::shared_ptr<runtime::error_log> errors, bool profiling)
    : memory(gpu), gpu_(gpu), context_(gpu.context()), errors_(std::move(errors)), profiling_(profiling) {}

stream::~stream() {
  if (driver.is_of_parent) return;
  synchronize();
  if (is_open()) gpu_.give_back_stream(handle_);
}

CUstream stream::take_handle() {
  const std::lock_guard lock(mutex_);
  if (!is_open()) handle_ = gpu_.borrow_stream();
  return handle_;
}

std::vector<CUevent> stream::events_of_other_streams(const runtime::device_events& events) const {
  std::vector<CUevent> awaited;
  for (const auto& each : events) {
    COHORT_ASSERT(each->source.platform == gpu_.platform, "the host waits for events of other back ends");
    auto& event = static_cast<stream_event&>(*each);
    if (event.stream_.get() != this && !event.was_seen_to_end()) awaited.push_back(event.recorded());
  }
  return awaited;
}

std::shared_ptr<stream_event> stream::begin_command(const std::vector<CUevent>& awaited) {
  record_tail();
  for (CUevent event : awaited) check(driver.cuStreamWaitEvent(handle_, event, 0), "ordering two commands");
  auto end = std::make_shared<stream_event>(shared_from_this(), ++begun_);
  if (profiling_) {
    end->anchor_ = gpu_.clock.recent_anchor();
    end->enqueue_time_ = target::device_clock();
    end->start_ = record_now();
  }
  tail_ = end;
  return end;
}

void stream::record_tail() {
  COHORT_ASSERT(is_open(), "a stream has its handle before its first command");
  if (const auto tail = tail_.lock(); tail && tail->end_ == nullptr && !tail->was_seen_to_end())
    tail->end_ = record_now();
}

std::shared_ptr<stream_event> stream::add_native_work(const runtime::device_events& after,
                                                      const std::function<void()>& enqueue) {
  const context_scope scope(context_);
  const std::shared_ptr<stream_event> start = add(after, [](CUstream) {});
  enqueue();
  std::shared_ptr<stream_event> end = add({}, [](CUstream) {});
  end->anchor_ = start->anchor_;
  end->enqueue_time_ = start->enqueue_time_;
  end->start_ = start->start_;
  return end;
}

bool stream::ends_with(const runtime::device_event* event) {
  const std::lock_guard lock(mutex_);
  return tail_.lock().get() == event;
}

void stream::keep_for_command(std::shared_ptr<kernel_memory> of_graph) {
  graph_memory_[std::move(of_graph)] = begun_;
  has_run_graph_ = true;
}

CUstream stream::share() {
  is_shared_ = true;
  return open();
}

bool stream::is_captured() const {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  if (is_shared_) driver.cuStreamIsCapturing(handle_, &status);
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

void stream::synchronize() {
  if (is_idle() || driver.is_of_parent) return;
  const context_scope scope(context_);
  // Under the lock, every command that has a number is in the stream.
  std::unique_lock lock(mutex_);
  const std::uint64_t last_command = begun_;
  lock.unlock();
  end_wait(driver.cuStreamSynchronize(handle_), last_command);
}

bool stream::has_ended() {
  if (is_idle() || driver.is_of_parent) return true;
  const context_scope scope(context_);
  std::unique_lock lock(mutex_);
  const std::uint64_t last_command = begun_;
  lock.unlock();
  const CUresult state = driver.cuStreamQuery(handle_);
  if (state == CUDA_ERROR_NOT_READY) return false;
  end_wait(state, last_command);
  return true;
}

void stream::end_wait(CUresult waited, std::uint64_t last_command) {
  COHORT_ASSERT(last_command <= begun_, "only a command that has begun can end");
  report(waited, last_command);
  std::uint64_t seen = ended_;
  while (waited == CUDA_SUCCESS && seen < last_command && !ended_.compare_exchange_weak(seen, last_command)) {
  }
}

void stream::report(CUresult waited, std::uint64_t last_command) {
  // The process is exiting, and the queues were drained before. Or the work is the parent process's.
  if (waited == CUDA_ERROR_DEINITIALIZED || driver.is_of_parent) return;
  if (waited == CUDA_SUCCESS && !memory.has_fault() && !has_run_graph_) return;
  const std::lock_guard lock(mutex_);
  memory.report_fault(*errors_);
  for (const auto& [each, last_user] : graph_memory_) each->report_fault(*errors_);
  std::erase_if(graph_memory_, [&](const auto& each) { return each.second <= last_command; });
  has_run_graph_ = !graph_memory_.empty();
  if (waited != CUDA_SUCCESS && !std::exchange(has_lost_context_, true)) {
    errors_->add(std::make_exception_ptr(support::error(
        sycl::errc::kernel, "a command failed on ", gpu_.facts.name, ": ", error_text(waited),
        stack_advice(waited),
        ". This process cannot use the GPU again. Find the cause with compute-sanitizer, or in a "
        "debugger with COHORT_DEVICE=sim:nvidia")));
  }
}

CUevent stream::recorded_end(stream_event& event) {
  if (driver.is_of_parent) return nullptr;
  const context_scope scope(context_);
  const std::lock_guard lock(mutex_);
  try {
    if (event.end_ == nullptr) event.end_ = record_now();
  } catch (const sycl::exception&) {
    return nullptr;  // Waiting for the stream instead reports the cause.
  }
  return event.end_.get();
}

// Through pinned memory, since a copy to any other would hold the stream's lock until the command had ended.
bool stream::copy_to_host_after(stream_event& event, void* destination, const void* source,
                                std::size_t bytes) {
  if (bytes > cuda_device::staging_bytes || is_shared_ || driver.is_of_parent) return false;
  const auto give_back = [this](void* used) { gpu_.give_back(cuda_device::spare::staging, used); };
  const std::unique_ptr<void, decltype(give_back)> staging(gpu_.borrow(cuda_device::spare::staging),
                                                           give_back);
  const context_scope scope(context_);
  std::unique_lock lock(mutex_);
  if (event.number_ != begun_) return false;  // The copy must not wait for later commands.
  // With no event between the command and the copy, the copy starts sooner.
  const std::uint64_t copy = ++begun_;
  if (driver.cuMemcpyAsync(device_address(staging.get()), device_address(source), bytes, handle_) !=
      CUDA_SUCCESS)
    return false;
  const shared_event copied = record_now();
  if (event.end_ == nullptr) event.end_ = copied;
  lock.unlock();
  end_wait(driver.cuEventSynchronize(copied.get()), copy);
  if (ended_ < copy) return false;
  std::memcpy(destination, staging.get(), bytes);
  return true;
}

void stream_event::wait() {
  if (was_seen_to_end()) return;
  CUevent event = recorded();
  event == nullptr ? stream_->synchronize() : stream_->end_wait(driver.cuEventSynchronize(event), number_);
}

bool stream_event::is_done() {
  if (was_seen_to_end()) return true;
  if (CUevent event = recorded(); event != nullptr && driver.cuEventQuery(event) == CUDA_ERROR_NOT_READY)
    return false;
  wait();
  return true;
}

std::pair<std::uint64_t, std::uint64_t> stream_event::times() {
  require_own_driver();
  const context_scope scope(stream_->context_);
  const std::lock_guard lock(stream_->mutex_);
  if (!times_) times_ = stream_->gpu_.clock.times_of(start_, end_, anchor_, enqueue_time_);
  return *times_;
}

}  // namespace cohort::cuda
