// The versions of one kernel on one GPU, each on its way from a guess to a verdict. Only launches, and the
// end of the process, move them on: no other thread calls the driver.
#pragma once

#include <deque>
#include <mutex>

#include "backends/cuda/module_table.hpp"
#include "backends/cuda/specialise/compiler_queue.hpp"
#include "backends/cuda/specialise/launch_history.hpp"
#include "backends/cuda/specialise/trial.hpp"
#include "runtime/settings.hpp"

namespace cohort::cuda {

/// Each launch then gets a version, and waits for it. That is for tests.
inline bool is_forced() { return runtime::the_settings().specialises == runtime::specialisation::forced; }

struct kernel_version {
  enum class stage {
    unmeasured,  ///< One launch of the general code is timed.
    counting,    ///< Until the launches add up to enough time.
    compiling,
    compiled,  ///< Until a launch suits it, and the GPU is idle.
    on_trial,
    kept,
    dropped
  };

  version_record record;
  stage now = stage::unmeasured;
  bool is_wanted = false;
  std::uint64_t launches = 0;
  std::optional<timed_launch> sample;
  float microseconds = 0;
  std::shared_ptr<compilation> result;
  trial measurements;
  bool has_news = false;  ///< For the cache.

  CUmodule module = nullptr;
  CUfunction function = nullptr;
  /// Numbers of work-groups that are all resident with the general code, but not with this.
  std::size_t too_many_from = 1;
  std::size_t too_many_to = 0;

  /// Work-groups that wait for each other must still all be resident.
  bool holds_too_few(launch_facts facts) const {
    const std::size_t groups =
        facts[first_grid_fact] * facts[first_grid_fact + 1] * facts[first_grid_fact + 2];
    return too_many_from <= groups && groups <= too_many_to;
  }
};

/// Its members need the GPU's context to be current.
class kernel_versions {
 public:
  struct choice {
    CUfunction function;
    kernel_version* timed_for = nullptr;  ///< If not null, the launch is to be timed, and reported.
    kernel_version* to_load = nullptr;    ///< If not null, it is better to load that, and then choose again.
  };

  struct standing {
    CUfunction function;
    bool is_final;
    bool is_on_trial = false;
  };

  /// Null if the kernel is not to be specialised.
  static std::shared_ptr<kernel_versions> of(cuda_device& gpu, const runtime::kernel_record& kernel,
                                             const std::string& symbol, const loaded_function& general);

  kernel_versions(cuda_device& gpu, const runtime::kernel_record& kernel, const loaded_function& general,
                  const target::image_source& source, compiler_job job);
  kernel_versions(const kernel_versions&) = delete;
  kernel_versions& operator=(const kernel_versions&) = delete;
  ~kernel_versions();

  const std::vector<target::launch_value>& values() const { return job_.values; }

  /// `follows_wait` says that earlier launches have probably ended.
  choice choose(launch_facts facts, bool follows_wait, std::uint64_t count);
  /// What has been found so far. It counts as no launch.
  standing standing_for(launch_facts facts);
  void report(kernel_version& version, timed_launch launch);
  /// The driver waits for every kernel of the GPU before it loads one.
  void load(kernel_version& version);
  /// For the cache's sake, once no more launches are expected.
  void conclude();

 private:
  kernel_version* version_for(launch_facts facts);
  void advance(kernel_version& version);
  void compile(kernel_version& version);
  void store(kernel_version& version);
  void drop(kernel_version& version, const std::string& why);
  void log(const kernel_version& version, const std::string& news) const;

  cuda_device& gpu_;
  const runtime::kernel_record& kernel_;
  const loaded_function general_;
  const target::image_source& source_;
  const compiler_job job_;  ///< But for the version.

  std::mutex mutex_;
  bool has_read_cache_ = false;
  std::deque<kernel_version> versions_;
  std::size_t own_versions_ = 0;  ///< Those that did not come from the cache.
  launch_history history_;
};

}  // namespace cohort::cuda
