#include "cuda/driver.hpp"

#include <dlfcn.h>

#include "runtime/text.hpp"

namespace cohort::cuda {

using runtime::text;

constinit driver_functions driver{};

std::string load_driver() {
  void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return "this machine has no NVIDIA driver (libcuda.so.1)";
#define COHORT_QUOTE(symbol) #symbol
#define COHORT_LOAD(name)                                                                     \
  driver.name = reinterpret_cast<decltype(driver.name)>(dlsym(library, COHORT_QUOTE(name)));  \
  if (driver.name == nullptr) {                                                               \
    return text("the NVIDIA driver lacks " COHORT_QUOTE(name) "; update it to one for CUDA ", \
                CUDA_VERSION / 1000);                                                         \
  }
  COHORT_DRIVER_FUNCTIONS(COHORT_LOAD)
#undef COHORT_LOAD
#undef COHORT_QUOTE
  const CUresult started = driver.cuInit(0);
  return started == CUDA_SUCCESS ? "" : text("the NVIDIA driver found no GPU to use: ", error_text(started));
}

std::string error_text(CUresult result) {
  const char* name = nullptr;
  const char* meaning = nullptr;
  driver.cuGetErrorName(result, &name);
  driver.cuGetErrorString(result, &meaning);
  return name == nullptr || meaning == nullptr ? text("CUDA error ", result) : text(meaning, " (", name, ')');
}

void throw_failure(CUresult result, const char* doing) {
  throw runtime::error(sycl::errc::runtime, doing, " failed: ", error_text(result));
}

}  // namespace cohort::cuda
