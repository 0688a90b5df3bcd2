// One launch as the driver takes it, but for the function.
#pragma once

#include "backends/cuda/driver.hpp"

namespace cohort::cuda {

struct launch_call {
  enum class manner {
    plain,
    early,       ///< Its work-groups may take their places before the last kernel has quite ended.
    cooperative  ///< They are all resident.
  };

  void start(CUfunction function) const {
    CUlaunchAttribute attribute{};
    if (how == manner::cooperative) {
      attribute.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
      attribute.value.cooperative = 1;
    } else {
      attribute.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
      attribute.value.programmaticStreamSerializationAllowed = 1;
    }
    const CUlaunchConfig shape{grid[0],  grid[1],     grid[2], block[0],   block[1],
                               block[2], local_bytes, stream,  &attribute, how == manner::plain ? 0U : 1U};
    check(driver.cuLaunchKernelEx(&shape, function, parameters, nullptr), "launching a kernel");
  }

  unsigned grid[3];
  unsigned block[3];
  unsigned local_bytes;
  CUstream stream;
  void** parameters;
  manner how;
};

}  // namespace cohort::cuda
