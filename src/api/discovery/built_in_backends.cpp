#include "api/discovery/built_in_backends.hpp"

#include "backends/cpu/device/cpu_device.hpp"
#include "backends/cuda/cuda_backend.hpp"
#include "backends/opencl/opencl_backend.hpp"

namespace cohort::runtime {

const built_in_backends& the_built_in_backends() {
  static const auto* const all = new built_in_backends{
      .accelerators = {cuda::make_backend().release(), opencl::make_backend().release()},
      .host = cpu::make_backend().release(),
      .foreign_selector_names = {"level_zero", "hip", "offload", "esimd_emulator"}};
  return *all;
}

}  // namespace cohort::runtime
