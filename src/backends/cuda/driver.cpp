#include "backends/cuda/driver.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <cstdlib>

#include "backends/cuda/call_stack.hpp"
#include "runtime/process/module_lifetime.hpp"
#include "support/text.hpp"

namespace cohort::cuda {

constinit driver_functions driver{};

namespace {

constexpr int oldest_version = 12000;

template <class... Parameters>
void disable(CUresult (*&function)(Parameters...)) {
  function = [](Parameters...) { return CUDA_ERROR_NOT_INITIALIZED; };
}

void leave_to_parent() {
#define COHORT_DISABLE(name) disable(driver.name);
  COHORT_DRIVER_FUNCTIONS(COHORT_DISABLE)
#undef COHORT_DISABLE
  disable(driver.cuEventElapsedTime);
  disable(driver.cuMemAdvise);
  disable(driver.cuMemPrefetchAsync);
  disable(driver.cuStreamUpdateCaptureDependencies);
  disable(driver.cuStreamGetCaptureInfo_v2);
  disable(driver.cuCtxRecordEvent);
  driver.is_of_parent = true;
}

/// Returns a function that the library lacks, or null. Each such function is left to fail.
const char* find_functions(void* library) {
  const char* missing = nullptr;
  const auto find = [&]<class Function>(Function& function, const char* symbol) {
    function = reinterpret_cast<Function>(dlsym(library, symbol));
    if (function != nullptr) return true;
    disable(function);
    return false;
  };
#define COHORT_QUOTE(symbol) #symbol
#define COHORT_FIND(name) \
  if (!find(driver.name, COHORT_QUOTE(name))) missing = COHORT_QUOTE(name);
  COHORT_DRIVER_FUNCTIONS(COHORT_FIND)
  if (!find(driver.cuEventElapsedTime, "cuEventElapsedTime_v2")) COHORT_FIND(cuEventElapsedTime)
  COHORT_FIND(cuStreamUpdateCaptureDependencies)
  COHORT_FIND(cuStreamGetCaptureInfo_v2)
#undef COHORT_FIND
#undef COHORT_QUOTE
  // These are only hints.
  find(driver.cuMemAdvise, "cuMemAdvise");
  find(driver.cuMemPrefetchAsync, "cuMemPrefetchAsync");
  driver.can_record_context = find(driver.cuCtxRecordEvent, "cuCtxRecordEvent");
  return missing;
}

}  // namespace

std::optional<driver_failure> load_driver() {
  void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return driver_failure{text("no NVIDIA driver was found (", dlerror(), ')'), false};
  const char* const missing = find_functions(library);
  // This comes first, since the driver's age is of no interest where there is no GPU.
  const CUresult started = driver.cuInit(0);
  if (started == CUDA_ERROR_NO_DEVICE) return driver_failure{no_gpu_shown, false};
  if (started == CUDA_ERROR_STUB_LIBRARY) {
    return driver_failure{
        "libcuda.so.1 is the CUDA toolkit's stub. Take its directory out of LD_LIBRARY_PATH", false};
  }
  const char* const update = ". Update it to release 525 or later";
  if (driver.cuDriverGetVersion(&driver.version) == CUDA_SUCCESS && driver.version < oldest_version) {
    return driver_failure{text("the NVIDIA driver is for ", version_text(driver.version),
                               ", but Cohort needs ", version_text(oldest_version), update),
                          true};
  }
  if (missing != nullptr) return driver_failure{text("the NVIDIA driver lacks ", missing, update), true};
  if (started != CUDA_SUCCESS) {
    return driver_failure{text("the NVIDIA driver did not start: ", error_text(started),
                               ". See what nvidia-smi says; a driver that was just updated needs a restart"),
                          true};
  }
  pthread_atfork(nullptr, nullptr, leave_to_parent);
  // cuInit has registered the driver's shutdown, which would come before the destructors of older statics.
  std::atexit(runtime::destroy_statics_now);
  return std::nullopt;
}

std::string version_text(int version) { return text("CUDA ", version / 1000, '.', version % 1000 / 10); }

std::string error_text(CUresult result) {
  const char* name = nullptr;
  const char* meaning = nullptr;
  driver.cuGetErrorName(result, &name);
  driver.cuGetErrorString(result, &meaning);
  return name == nullptr || meaning == nullptr ? text("CUDA error ", result) : text(meaning, " (", name, ')');
}

void throw_failure(CUresult result, const char* doing) {
  if (driver.is_of_parent) {
    throw support::error(
        sycl::errc::runtime, doing,
        " failed: this process was forked after the NVIDIA driver had started, which the "
        "driver does not survive. Fork before the first SYCL call, start the child with exec "
        "(in Python, the method 'spawn'), or give it the CPU with cpu_selector_v");
  }
  throw support::error(sycl::errc::runtime, doing, " failed: ", error_text(result), stack_advice(result));
}

}  // namespace cohort::cuda
