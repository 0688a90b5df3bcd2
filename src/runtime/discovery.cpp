#include "runtime/discovery.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "cpu/cpu_device.hpp"
#include "cuda/gpus.hpp"
#include "runtime/device_globals.hpp"
#include "runtime/rank.hpp"
#include "runtime/settings.hpp"
#include "runtime/text.hpp"

namespace cohort::runtime {
namespace {

constexpr int no_gpu_code = std::numeric_limits<int>::max();

/// Images hold PTX too, so code for one architecture runs on any later one.
constinit std::atomic<int> oldest_architecture = no_gpu_code;

std::vector<device*> usable_gpus() {
  std::vector<device*> usable;
  if (oldest_architecture == no_gpu_code) return usable;  // Starting the driver would only cost time.
  for (const cuda::gpu& each : cuda::find_gpus().gpus) {
    if (each.architecture >= oldest_architecture) usable.push_back(each.handle);
  }
  return usable;
}

/// Ranks on one machine take its GPUs in turn.
std::vector<device*> share_of(std::vector<device*> gpus) {
  const std::optional<rank> self = rank_sharing_machine();
  if (!self || gpus.empty()) return gpus;
  return {gpus[self->on_machine % gpus.size()]};
}

std::string why_no_usable_gpu() {
  const cuda::gpu_search& search = cuda::find_gpus();
  if (search.gpus.empty()) {
    return text(search.why_none, ". COHORT_DEVICE=sim:nvidia lets the CPU pose as a GPU");
  }
  const cuda::gpu& first = search.gpus.front();
  const std::string has = oldest_architecture == no_gpu_code
                              ? "was built without GPU code"
                              : text("has code only for sm_", oldest_architecture.load(), " and later");
  return text("found ", first.handle->facts.name, ", but this program ", has,
              ". Rebuild it with cohort++ --gpu=sm_", first.architecture);
}

std::vector<device*> chosen_gpus(const settings& chosen) {
  std::vector<device*> gpus = usable_gpus();
  if (gpus.empty()) {
    const char* const also =
        oldest_architecture == no_gpu_code && cuda::find_gpus().gpus.empty()
            ? ". This program also has no GPU code: build it with cohort++ --gpu=sm_90, say"
            : "";
    throw error(sycl::errc::runtime, "COHORT_DEVICE=", chosen.device_text, ": ", why_no_usable_gpu(), also);
  }
  if (!chosen.cuda_index) return share_of(gpus);
  const std::string wanted = text("cuda:", *chosen.cuda_index);
  std::string offered;
  for (device* gpu : gpus) {
    if (gpu->selector == wanted) return {gpu};
    offered += text(offered.empty() ? "" : ", ", gpu->selector);
  }
  throw error(sycl::errc::runtime, "COHORT_DEVICE=", chosen.device_text,
              " names no GPU that this program can use. Use one of: ", offered);
}

}  // namespace

const platform& platform_of(const device& member) {
  static constexpr platform cpu{sycl::backend::ext_cohort_cpu, "Cohort CPU"};
  static constexpr platform cuda{sycl::backend::ext_oneapi_cuda, "Cohort CUDA"};
  return member.backend == cpu.backend ? cpu : cuda;
}

std::vector<device*> visible_devices() {
  const settings& chosen = the_settings();
  if (chosen.device == device_choice::cuda) return chosen_gpus(chosen);
  std::vector<device*> devices;
  if (chosen.device == device_choice::any) devices = share_of(usable_gpus());
  devices.push_back(&cpu::the_cpu_device());
  return devices;
}

std::string why_no_gpu() {
  if (const std::string& cause = the_settings().cpu_only_because; !cause.empty())
    return cause +
           " works only on the CPU, and hides every GPU. COHORT_DEVICE=sim:nvidia lets the CPU pose as one";
  if (the_settings().device == device_choice::cpu) {
    return "COHORT_DEVICE=cpu hides every GPU. Unset it, or use COHORT_DEVICE=sim:nvidia";
  }
  return why_no_usable_gpu();
}

int oldest_architecture_in(const target::gpu_image& image) {
  int oldest = no_gpu_code;
  for (const char* at = image.architectures; (at = std::strchr(at, '_')) != nullptr;)
    oldest = std::min(oldest, static_cast<int>(std::strtol(++at, nullptr, 10)));
  return oldest;
}

extern "C" void __cohort_register_gpu_image(const target::gpu_image* image) {
  for (const target::gpu_variable* each = image->variables; each != nullptr && each->slot != nullptr; ++each)
    register_device_global(each->on_host, each->bytes);
  oldest_architecture = std::min(oldest_architecture.load(), oldest_architecture_in(*image));
}

}  // namespace cohort::runtime
