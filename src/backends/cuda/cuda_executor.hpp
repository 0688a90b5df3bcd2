// Puts one queue's commands into CUDA streams: one if it is in order, else several, so that they can overlap.
#pragma once

#include <atomic>

#include "backends/cuda/stream.hpp"

namespace cohort::cuda {

class cuda_executor final : public runtime::executor {
 public:
  cuda_executor(cuda_device& gpu, runtime::queue_options options,
                const std::shared_ptr<runtime::error_log>& errors);

  void start(std::shared_ptr<runtime::command> ready) override;
  /// A stream can wait for an event of any GPU of the driver.
  bool can_wait_for(const runtime::device_event& event) const override {
    return event.source.platform == gpu_.platform;
  }
  bool can_start_directly() const override { return true; }
  std::shared_ptr<runtime::device_event> start_directly(const sycl::detail::operation& kernel,
                                                        runtime::launch_plan& plan,
                                                        bool wants_event) override;
  void drain() override;
  bool is_drained() override;
  bool takes_native_commands() const override { return true; }
  std::uintptr_t native_queue() override;

  /// The only one of an in-order queue.
  stream& first_stream() { return *streams_.front(); }

 private:
  stream& choose_stream(const runtime::command& ready);
  runtime::device_events ends_of_streams();
  bool would_block(const runtime::command& ready);
  void enqueue(runtime::command& ready);

  cuda_device& gpu_;
  std::vector<std::shared_ptr<stream>> streams_;
  std::atomic<std::size_t> next_stream_ = 0;
  std::atomic<bool> is_shared_ = false;  ///< The program has the first stream, so only that is used.
};

}  // namespace cohort::cuda
