// Starting the compiler's program, and hearing from it.
#pragma once

#include "backends/cuda/specialise/cache_file.hpp"

namespace cohort::cuda {

/// It is no child of the program, whose wait() and SIGCHLD never see it. It goes on if nobody listens.
class compiler_process {
 public:
  explicit compiler_process(const job_batch& batch);

  /// Waits for it. If the process is gone, the reply says so.
  compiler_reply next_reply() const;

 private:
  file_descriptor replies_;
  int refusal_ = 0;  ///< An errno.
};

}  // namespace cohort::cuda
