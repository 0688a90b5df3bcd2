#include "runtime/discovery.hpp"

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <set>

#include "backends/cpu/device/cpu_device.hpp"
#include "backends/cuda/gpus.hpp"
#include "runtime/device_globals.hpp"
#include "runtime/settings.hpp"
#include "support/fork.hpp"
#include "support/rank.hpp"
#include "support/text.hpp"

namespace cohort::runtime {
namespace {

using cuda::obstacle;

/// The --gpu values of the images that have been loaded so far, and what has been said on stderr.
struct record {
  fork_safe_mutex mutex;
  std::set<std::string> architectures;
  std::set<std::string> messages;
};

record& the_record() { return process_wide<record>(); }

/// Empty if the program has no GPU code.
std::string program_architectures() {
  const std::lock_guard lock(the_record().mutex);
  std::string list;
  for (const std::string& each : the_record().architectures) list += (list.empty() ? "" : ",") + each;
  return list;
}

bool wants_gpus(const settings& chosen) {
  return (chosen.device == device_choice::any || chosen.device == device_choice::cuda) &&
         chosen.filter.may_accept_gpu();
}

bool machine_has_gpu() {
  static const bool has_file = cuda::has_gpu_file();
  return has_file;
}

/// What becomes of each GPU that the environment allows.
struct gpu_survey {
  std::vector<device*> usable;
  std::vector<obstacle> obstacles;
};

gpu_survey survey_with_driver(const settings& chosen, const std::string& code) {
  const cuda::gpu_search& search = cuda::find_gpus();
  if (search.gpus.empty()) return {{}, {{search.why_none, search.is_driver_broken}}};
  const auto is_allowed = [&](std::uint32_t index) {
    return chosen.cuda_index.value_or(index) == index && chosen.filter.accepts_gpu(index);
  };
  gpu_survey found;
  for (const auto& [index, failure] : search.failures) {
    if (is_allowed(index)) found.obstacles.push_back({failure, true});
  }
  for (const cuda::gpu& each : search.gpus) {
    if (!is_allowed(each.index)) continue;
    if (cuda::runs_on(code, each.architecture)) {
      found.usable.push_back(each.handle);
    } else {
      const std::string has = code.empty() ? "was built without GPU code" : "has code only for " + code;
      found.obstacles.push_back(
          {text(each.handle->selector, " is ", each.handle->facts.name, " (sm_", each.architecture,
                "), but this program ", has, ". ", cuda::how_to_build_for(each.architecture)),
           false});
    }
  }
  return found;
}

/// Its obstacles are only those that keep the program from a GPU that is there.
gpu_survey survey() {
  const settings& chosen = the_settings();
  if (!wants_gpus(chosen)) return {};
  const std::string code = program_architectures();
  if (code.empty()) {  // Starting the driver would only cost time.
    if (cuda::are_gpus_hidden() || !machine_has_gpu()) return {};
    return {{},
            {{"this machine has an NVIDIA GPU, but this program was built without GPU code. Rebuild it here "
              "with cohort++, or elsewhere with --gpu=sm_90 or the like",
              false}}};
  }
  const cuda::gpu_search& search = cuda::find_gpus();
  if (search.gpus.empty() && (cuda::are_gpus_hidden() || !(search.is_driver_broken || machine_has_gpu())))
    return {};
  return survey_with_driver(chosen, code);
}

std::string reasons_of(const std::vector<obstacle>& obstacles) {
  std::string reasons;
  for (const obstacle& each : obstacles) reasons += (reasons.empty() ? "" : "; ") + each.reason;
  return reasons;
}

std::string why_no_usable_gpu(const settings& chosen) {
  const std::string code = program_architectures();
  std::string reasons = reasons_of(survey_with_driver(chosen, code).obstacles);
  if (cuda::find_gpus().gpus.empty()) {
    return text(
        reasons, ". COHORT_DEVICE=sim:nvidia lets the CPU pose as a GPU",
        code.empty() ? ". This program also has no GPU code: build it with cohort++ --gpu=sm_90, say" : "");
  }
  if (!reasons.empty()) return reasons;
  std::string offered;
  for (const cuda::gpu& each : cuda::find_gpus().gpus)
    offered += (offered.empty() ? "" : ", ") + each.handle->selector;
  return "that names no GPU of this machine. Use one of: " + offered;
}

}  // namespace

const platform& platform_of(const device& member) {
  static constexpr platform cpu{sycl::backend::ext_cohort_cpu, "Cohort CPU"};
  static constexpr platform cuda{sycl::backend::ext_oneapi_cuda, "Cohort CUDA"};
  return member.backend == cpu.backend ? cpu : cuda;
}

std::vector<device*> visible_devices() {
  const settings& chosen = the_settings();
  std::vector<device*> devices = survey().usable;
  if (chosen.device != device_choice::cuda && chosen.filter.accepts_cpu())
    devices.push_back(&cpu::the_cpu_device());
  if (!devices.empty()) return devices;
  throw error(sycl::errc::runtime, chosen.device_text, ": ",
              wants_gpus(chosen) ? why_no_usable_gpu(chosen)
                                 : "that leaves no device. Cohort has cuda:N, and the CPU as opencl:cpu or "
                                   "native_cpu:cpu. Name one of those, or unset it");
}

// Ranks on one machine take its GPUs in turn.
device* gpu_of_this_rank() {
  const std::optional<rank> self = placed_rank();
  if (!self) return nullptr;
  const std::vector<device*> gpus = survey().usable;
  return gpus.empty() ? nullptr : gpus[self->on_machine % gpus.size()];
}

void mention_unusable_gpus() {
  const gpu_survey found = survey();
  if (found.obstacles.empty()) return;
  const std::string message = found.usable.empty()
                                  ? text("only the CPU can be used: ", reasons_of(found.obstacles),
                                         ". COHORT_DEVICE=cpu chooses it without this message")
                                  : text("not every GPU can be used: ", reasons_of(found.obstacles));
  const std::lock_guard lock(the_record().mutex);
  if (the_record().messages.insert(message).second) std::fprintf(stderr, "cohort: %s.\n", message.c_str());
}

void refuse_broken_gpus() {
  const gpu_survey found = survey();
  if (!found.usable.empty() || std::ranges::none_of(found.obstacles, &obstacle::is_fault)) return;
  throw error(sycl::errc::runtime, "this program has GPU code, but ", reasons_of(found.obstacles),
              ". To run on the CPU instead, set COHORT_DEVICE=cpu");
}

std::string why_no_gpu() {
  const settings& chosen = the_settings();
  if (!chosen.cpu_only_because.empty()) {
    return chosen.cpu_only_because +
           " works only on the CPU, and hides every GPU. COHORT_DEVICE=sim:nvidia lets the CPU pose as one";
  }
  if (wants_gpus(chosen)) return why_no_usable_gpu(chosen);
  return chosen.device_text + " hides every GPU. Unset it, or use COHORT_DEVICE=sim:nvidia";
}

extern "C" void __cohort_register_image(const target::image* image) {
  for (const target::image_variable* each = image->variables; each != nullptr && each->slot != nullptr;
       ++each)
    register_device_global(each->on_host, each->bytes);
  if (std::string_view(image->format) != target::image_format::cuda_fatbin) return;
  const std::lock_guard lock(the_record().mutex);
  the_record().architectures.emplace(image->architectures);
}

}  // namespace cohort::runtime
