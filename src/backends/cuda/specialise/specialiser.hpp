// Launches each kernel as its best version, and loads versions when that can hold nothing up.
#pragma once

#include <shared_mutex>

#include "backends/cuda/launch_call.hpp"
#include "backends/cuda/specialise/cache_file.hpp"
#include "backends/cuda/specialise/kernel_versions.hpp"
#include "backends/cuda/specialise/timer_pool.hpp"

namespace cohort::cuda {

/// The code that a graph's launches would best run, as far as is known.
struct graph_choices {
  std::uint64_t launches = 1;  ///< Of the graph, which each of these stands for.
  std::vector<CUfunction> functions;
  bool may_change = false;
  bool is_on_trial = false;  ///< So more launches soon bring a verdict.
};

/// One for each GPU. Its members need that GPU's context to be current.
class specialiser {
 public:
  explicit specialiser(cuda_device& gpu) : gpu_(gpu) {}

  /// When a queue is made: does what would otherwise delay the first launches.
  void prepare();

  /// As kernel_versions::of. They are concluded at exit.
  std::shared_ptr<kernel_versions> versions_of(const runtime::kernel_record& kernel,
                                               const std::string& symbol, const loaded_function& general);

  /// `follows_wait` says that all earlier work of the stream has been seen to end. The launch counts as
  /// `count` of them.
  void launch(const loaded_function& general, const launch_call& call, bool follows_wait,
              std::uint64_t count);
  /// Adds it to `choices`, and changes nothing else.
  static CUfunction choose_for_graph(const loaded_function& general, const launch_call& call,
                                     graph_choices& choices);
  /// Asking whether the GPU is idle would spoil a capture.
  std::shared_lock<std::shared_mutex> hold_back_loads() { return std::shared_lock(gate_); }

  cache_listing cached_files;

 private:
  struct wanted_version {
    std::weak_ptr<kernel_versions> of;
    kernel_version* version;
  };

  void start(CUfunction function, const launch_call& call);
  /// False if the GPU is not idle.
  bool load_wanted();
  bool is_gpu_idle();
  bool is_time_to_try(bool follows_wait);
  void conclude();

  cuda_device& gpu_;
  /// Launches share it. So none comes between seeing the GPU idle and loading, to wait for the loader.
  std::shared_mutex gate_;
  timer_pool timers_;

  std::mutex mutex_;
  std::vector<std::weak_ptr<kernel_versions>> kernels_;
  std::vector<wanted_version> wanted_;
  std::atomic<bool> has_wanted_ = false;
  std::atomic<std::uint32_t> chances_passed_ = 0;
  std::atomic<std::uint32_t> chances_to_pass_ = 0;
};

}  // namespace cohort::cuda
