// Every function of the driver that Cohort loads. Each fails, unless another file defines it too.
#include "cuda/driver.hpp"

namespace refusals {
#define COHORT_QUOTE(symbol) #symbol
#define COHORT_REFUSE(name)                              \
  [[gnu::weak]] CUresult name() asm(COHORT_QUOTE(name)); \
  CUresult name() { return CUDA_ERROR_NOT_SUPPORTED; }
COHORT_DRIVER_FUNCTIONS(COHORT_REFUSE)
}  // namespace refusals
