// In a build with no toolkit, this stands for all that calls the driver.
#include "backends/cuda/gpus.hpp"

namespace cohort::cuda {

const gpu_search& find_gpus() {
  static const auto* const none = new gpu_search{
      {}, {"Cohort was built without CUDA; install the CUDA toolkit and build Cohort again", false}};
  return *none;
}

}  // namespace cohort::cuda
