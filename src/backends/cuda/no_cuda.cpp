// Takes the place of the CUDA back end where the CUDA toolkit was not found.
#include "backends/cuda/gpus.hpp"

namespace cohort::cuda {

const gpu_search& find_gpus() {
  static const auto* const search =
      new gpu_search{{}, "Cohort was built without CUDA; install the CUDA toolkit and build Cohort again"};
  return *search;
}

}  // namespace cohort::cuda
