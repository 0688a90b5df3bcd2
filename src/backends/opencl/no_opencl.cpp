// For a runtime that was built without OpenCL's headers.
#include "backends/opencl/opencl_backend.hpp"

namespace cohort::opencl {

runtime::device_search find_devices() {
  return {{},
          {{"this Cohort was built without OpenCL. Install opencl-c-headers, and build it again",
            runtime::unusable_device::severity::absent}}};
}

}  // namespace cohort::opencl
