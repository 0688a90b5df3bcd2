#include "backends/cuda/load_failure.hpp"

#include "runtime/kernel_text.hpp"
#include "support/text.hpp"

namespace cohort::cuda {

void check_loaded(CUresult result, const runtime::kernel_record& kernel, const cuda_device& gpu) {
  const auto refuse = [&](const auto&... why) {
    return support::error(sycl::errc::kernel_not_supported, "kernel ", runtime::kernel_name(kernel),
                          " cannot run on ", gpu.facts.name, ": ", why...);
  };
  switch (result) {
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
      // Machine code needs only the toolkit's major release in the driver, and PTX the minor one too.
      throw refuse("the NVIDIA driver, which is for ", version_text(driver.version),
                   ", refuses its code for ", cuda_code_of(kernel)->image->architectures,
                   ", as it does that of a newer toolkit: ", error_text(result),
                   ". Update the driver, or compile with --gpu=sm_", gpu.architecture(),
                   " and a toolkit of CUDA ", driver.version / 1000, " (--cuda-path)");
    case CUDA_ERROR_JIT_COMPILATION_DISABLED:
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
      throw refuse("it was built for ", cuda_code_of(kernel)->image->architectures,
                   ", and the NVIDIA driver cannot compile PTX here: ", error_text(result), ". ",
                   how_to_build_for(gpu.architecture()));
    default: check(result, "loading the program's GPU code");
  }
}

}  // namespace cohort::cuda
