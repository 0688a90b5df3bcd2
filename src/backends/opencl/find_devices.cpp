// Which of the drivers' devices can run Cohort's SPIR-V.
#include <algorithm>
#include <cstdlib>
#include <map>

#include "backends/opencl/opencl_backend.hpp"
#include "backends/opencl/opencl_device.hpp"
#include "runtime/process/module_lifetime.hpp"
#include "support/text.hpp"

namespace cohort::opencl {
namespace {

using severity = runtime::unusable_device::severity;

constexpr cl_uint intel_vendor_id = 0x8086;

template <class Handle>
std::vector<Handle> handles_from(auto function, auto... question) {
  cl_uint count = 0;
  if (function(question..., 0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<Handle> handles(count);
  if (count != 0) function(question..., count, handles.data(), nullptr);
  return handles;
}

std::vector<std::string> lacks_of(cl_device_id candidate) {
  std::vector<std::string> lacks;
  if (ask_text(loader.clGetDeviceInfo, candidate, cl_device_info{CL_DEVICE_IL_VERSION}).find("SPIR-V") ==
      std::string::npos)
    lacks.emplace_back("SPIR-V");
  const std::vector<std::string> extensions = extensions_of(candidate);
  for (const char* const each :
       {"cl_intel_unified_shared_memory", "cl_intel_required_subgroup_size", "cl_khr_subgroup_ballot",
        "cl_khr_subgroup_shuffle", "cl_khr_subgroup_non_uniform_arithmetic"}) {
    if (std::ranges::count(extensions, each) == 0) lacks.emplace_back(each);
  }
  return lacks;
}

void add_devices_of(cl_platform_id platform, runtime::device_search& found) {
  std::vector<cl_device_id> fit;
  for (cl_device_id each : handles_from<cl_device_id>(
           loader.clGetDeviceIDs, platform, cl_device_type{CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU})) {
    const std::vector<std::string> lacks = lacks_of(each);
    if (lacks.empty()) {
      fit.push_back(each);
      continue;
    }
    const bool is_intels =
        ask<cl_uint>(loader.clGetDeviceInfo, each, cl_device_info{CL_DEVICE_VENDOR_ID}) == intel_vendor_id;
    const bool is_gpu = (ask<cl_device_type>(loader.clGetDeviceInfo, each, cl_device_info{CL_DEVICE_TYPE}) &
                         CL_DEVICE_TYPE_GPU) != 0;
    found.unusable.push_back(
        {text("OpenCL's ", ask_text(loader.clGetDeviceInfo, each, cl_device_info{CL_DEVICE_NAME}), " lacks ",
              joined(lacks, ", "),
              is_intels ? ". Install a newer driver of Intel's" : ", which Intel's drivers have"),
         is_intels && is_gpu ? severity::warning : severity::absent});
  }
  const std::optional<usm_functions> usm = fit.empty() ? std::nullopt : find_usm_functions(platform);
  if (!usm) return;
  auto* const driver = new opencl_platform(platform, fit, *usm);
  for (cl_device_id each : fit) found.devices.push_back(new opencl_device(*driver, each));
}

}  // namespace

runtime::device_search find_devices() {
  if (const std::optional<std::string> why_none = open_loader()) return {{}, {{*why_none, severity::absent}}};
  runtime::device_search found;
  for (cl_platform_id each : handles_from<cl_platform_id>(loader.clGetPlatformIDs))
    add_devices_of(each, found);
  // The drivers have registered their shutdown, which would come before the destructors of older statics.
  std::atexit(runtime::destroy_statics_now);
  std::multimap<std::pair<bool, bool>, runtime::device*> by_rank;
  for (runtime::device* const each : found.devices)
    by_rank.emplace(std::pair{!each->is_gpu(), static_cast<const opencl_device*>(each)->is_integrated()},
                    each);
  found.devices.clear();
  for (const auto& [rank, each] : by_rank) found.devices.push_back(each);
  if (found.devices.empty() && found.unusable.empty())
    found.unusable.push_back(
        {"OpenCL has no device. For an Intel GPU, install intel-opencl-icd", severity::absent});
  return found;
}

}  // namespace cohort::opencl
