#include "backends/opencl/opencl_backend.hpp"

#include "support/text.hpp"

namespace cohort::opencl {
namespace {

class opencl_backend final : public runtime::backend {
 public:
  opencl_backend()
      : backend({.name = "opencl",
                 .platform_name = "Cohort OpenCL",
                 .id = sycl::backend::opencl,
                 .image_format = target::image_format::spirv_units,
                 .device_types = {sycl::info::device_type::gpu, sycl::info::device_type::cpu},
                 .typical_architecture = "spirv",
                 .most_portable_architecture = "spirv"}) {}

  std::string why_cannot_run(const runtime::device& candidate, const std::string& architectures) override {
    if (!architectures.empty()) return {};
    return text(candidate.selector, " is ", candidate.facts.name,
                ", but this program was built without SPIR-V. Rebuild it with cohort++ --gpu=spirv");
  }

 private:
  runtime::device_search find_devices() override { return opencl::find_devices(); }
};

}  // namespace

std::unique_ptr<runtime::backend> make_backend() { return std::make_unique<opencl_backend>(); }

}  // namespace cohort::opencl
