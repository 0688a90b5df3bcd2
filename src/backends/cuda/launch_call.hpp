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
    CUlaunchAttribute attributes[2];
    const CUlaunchConfig shape = configuration(attributes);
    check(driver.cuLaunchKernelEx(&shape, function, parameters, nullptr), "launching a kernel");
  }

  CUlaunchConfig configuration(CUlaunchAttribute (&attributes)[2]) const {
    unsigned count = 0;
    const auto add = [&](CUlaunchAttributeID id) -> CUlaunchAttributeValue& {
      attributes[count].id = id;
      return attributes[count++].value = {};
    };
    if (how == manner::cooperative) add(CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative = 1;
    if (how == manner::early)
      add(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION).programmaticStreamSerializationAllowed = 1;
    if (cluster_size() > 1)
      add(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim = {cluster[0], cluster[1], cluster[2]};
    return {grid[0], grid[1], grid[2], block[0], block[1], block[2], local_bytes, stream, attributes, count};
  }

  unsigned cluster_size() const { return cluster[0] * cluster[1] * cluster[2]; }

  unsigned grid[3];
  unsigned block[3];
  unsigned cluster[3] = {1, 1, 1};
  unsigned local_bytes;
  CUstream stream;
  void** parameters;
  manner how;
};

}  // namespace cohort::cuda
