// The jobs that wait for the compiler. A thread gives it one batch at a time.
#pragma once

#include <atomic>
#include <memory>

#include "backends/cuda/specialise/records.hpp"

namespace cohort::cuda {

struct compilation {
  std::atomic<bool> is_done = false;
  compiler_reply reply;  ///< Once it is done.
};

/// Neither of these waits for the compiler, or the disk.
std::shared_ptr<compilation> compile_later(compiler_job job, const target::image_source& source);
void store_later(const cache_place& place, version_record version);

/// From now on jobs only gather, until hand_over_jobs().
void hold_back_jobs();
/// At exit: starts the compiler on what is left, so that the next run finds it in the cache.
void hand_over_jobs();

}  // namespace cohort::cuda
