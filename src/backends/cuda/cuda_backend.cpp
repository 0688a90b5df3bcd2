#include "backends/cuda/cuda_backend.hpp"

#include <algorithm>

#include "backends/cuda/gpus.hpp"
#include "support/text.hpp"

namespace cohort::cuda {
namespace {

using severity = runtime::unusable_device::severity;

class cuda_backend final : public runtime::backend {
 public:
  cuda_backend()
      : backend({.name = "cuda",
                 .platform_name = "Cohort CUDA",
                 .id = sycl::backend::ext_oneapi_cuda,
                 .image_format = target::image_format::cuda_fatbin,
                 .device_types = {sycl::info::device_type::gpu},
                 .typical_architecture = "sm_90",
                 .most_portable_architecture = "sm_70"}) {}

  std::string why_cannot_run(const runtime::device& candidate, const std::string& architectures) override {
    const int own = std::ranges::find(find_gpus().gpus, &candidate, &gpu::handle)->architecture;
    if (runs_on(architectures, own)) return {};
    return text(candidate.selector, " is ", candidate.facts.name, " (sm_", own, "), but this program ",
                architectures.empty() ? "was built without GPU code" : "has code only for " + architectures,
                ". ", how_to_build_for(own));
  }

  std::string hardware_in_sight() override {
    static const bool has_file = has_gpu_file();
    return has_file && !are_gpus_hidden() ? "an NVIDIA GPU" : "";
  }

 private:
  runtime::device_search find_devices() override {
    const gpu_search& search = find_gpus();
    if (search.gpus.empty()) return {{}, {{search.why_none.reason, severity_of(search.why_none)}}};
    runtime::device_search found;
    found.devices.resize(search.gpus.back().index + 1);
    for (const gpu& each : search.gpus) found.devices[each.index] = each.handle;
    for (const auto& [index, failure] : search.failures)
      found.unusable.push_back({failure, severity::fault, index});
    return found;
  }

  severity severity_of(const driver_failure& why_none) {
    if (are_gpus_hidden()) return severity::absent;
    if (why_none.is_fault) return severity::fault;
    return hardware_in_sight().empty() ? severity::absent : severity::warning;
  }
};

}  // namespace

std::unique_ptr<runtime::backend> make_backend() { return std::make_unique<cuda_backend>(); }

}  // namespace cohort::cuda
