// Turns commands into jobs for the worker pool.
#pragma once

#include "backends/cpu/device/worker_pool.hpp"
#include "runtime/device.hpp"

namespace cohort::cpu {

class cpu_executor final : public runtime::executor {
 public:
  explicit cpu_executor(worker_pool& pool) : pool_(pool) { pool.start_threads(); }

  void start(std::shared_ptr<runtime::command> ready) override;
  /// A command on the CPU has run by the time it settles.
  void drain() override {}

 private:
  worker_pool& pool_;
};

}  // namespace cohort::cpu
