#include "api/discovery/discovery.hpp"

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <set>

#include "api/discovery/device_choice.hpp"
#include "runtime/images.hpp"
#include "runtime/settings.hpp"
#include "support/fork.hpp"
#include "support/rank.hpp"
#include "support/text.hpp"

namespace cohort::runtime {
namespace {

using severity = unusable_device::severity;

struct printed_messages {
  fork_safe_mutex mutex;
  std::set<std::string> all;
};

/// What becomes of each device that the environment allows, but for the CPU.
struct survey {
  std::vector<device*> usable;
  std::vector<unusable_device> unusable;

  std::string reasons() const {
    std::vector<std::string_view> all;
    all.reserve(unusable.size());
    for (const unusable_device& each : unusable) all.emplace_back(each.reason);
    return joined(all, "; ");
  }
};

/// The architectures of the code that the program has for a back end. Nothing if it has no code.
std::optional<std::string> code_for(const backend& owner) {
  const char* const format = owner.description.image_format;
  return format == nullptr ? std::string() : architectures_of_images(format);
}

/// It starts the driver.
void add_devices(survey& found, backend& owner, const std::optional<std::string>& code) {
  const device_choice& choice = the_device_choice();
  const device_search& search = owner.devices();
  for (const unusable_device& each : search.unusable) {
    if (!each.index || choice.allows(owner, *each.index)) found.unusable.push_back(each);
  }
  for (std::uint32_t index = 0; index < search.devices.size(); ++index) {
    device* const each = search.devices[index];
    if (each == nullptr || !choice.allows(owner, index, each->facts.device_type)) continue;
    std::string why_not = owner.why_cannot_run(*each, code.value_or(""));
    if (why_not.empty() && !code) {
      why_not =
          text(each->selector, " is ", each->facts.name, ", but this program has no code of the format ",
               owner.description.image_format, ". Rebuild it with some");
    }
    if (why_not.empty()) {
      found.usable.push_back(each);
    } else {
      found.unusable.push_back({why_not, severity::warning});
    }
  }
}

std::vector<backend*> allowed_accelerators() {
  const device_choice& choice = the_device_choice();
  std::vector<backend*> allowed = choice.accelerators;
  std::erase_if(allowed, [&](const backend* each) { return !choice.allows(*each); });
  return allowed;
}

/// Its unusable devices are only those that the machine has.
survey survey_accelerators() {
  const device_choice& choice = the_device_choice();
  survey found;
  for (backend* const each : choice.accelerators) {
    if (!choice.allows(*each)) continue;
    // With no code, starting the driver would only cost time.
    if (const std::optional<std::string> code = code_for(*each)) {
      add_devices(found, *each, code);
    } else if (const std::string hardware = each->hardware_in_sight(); !hardware.empty()) {
      found.unusable.push_back(
          {text("this machine has ", hardware,
                ", but this program was built without GPU code. Rebuild it here with cohort++, or elsewhere "
                "with --gpu=",
                each->description.typical_architecture, " or the like"),
           severity::warning});
    }
  }
  std::erase_if(found.unusable, [](const unusable_device& each) { return each.level == severity::absent; });
  return found;
}

/// For a program that demands a device, and so is told all.
std::string why_none_of(const std::vector<backend*>& allowed) {
  survey found;
  std::vector<std::string> offered;
  std::string lack_of_code;
  for (backend* const each : allowed) {
    const std::optional<std::string> code = code_for(*each);
    add_devices(found, *each, code);
    for (const device* const member : each->devices().devices) {
      if (member != nullptr) offered.push_back(member->selector);
    }
    const std::string& typical = each->description.typical_architecture;
    if (!code && !typical.empty() && lack_of_code.empty())
      lack_of_code =
          text(". This program also has no GPU code: build it with cohort++ --gpu=", typical, ", say");
  }
  if (offered.empty()) {
    return text(found.unusable.empty() ? "no device was found" : found.reasons(), ". ",
                simulated_gpu_setting(the_device_choice()), " lets the CPU pose as a GPU", lack_of_code);
  }
  if (!found.unusable.empty()) return found.reasons();
  return "that names no GPU of this machine. Use one of: " + joined(offered, ", ");
}

std::string why_filter_leaves_nothing(const device_choice& choice) {
  std::vector<std::string> accelerators;
  accelerators.reserve(choice.accelerators.size());
  for (const backend* const each : choice.accelerators)
    accelerators.push_back(each->description.selector_names.front() + ":N");
  std::vector<std::string> host = choice.host->description.selector_names;
  for (std::string& name : host) name += ":cpu";
  return text("that leaves no device. Cohort has ", joined(accelerators, ", "), ", and the CPU as ",
              alternatives(host), ". Name one of those, or unset it");
}

}  // namespace

std::vector<device*> visible_devices() {
  const device_choice& choice = the_device_choice();
  // Among equals the first is chosen, and no other way to the CPU is better than Cohort's own.
  std::vector<device*> devices;
  std::vector<device*> cpus;
  if (choice.allows(*choice.host, 0)) cpus.push_back(choice.host->devices().devices.front());
  for (device* const each : survey_accelerators().usable)
    (each->facts.device_type == sycl::info::device_type::cpu ? cpus : devices).push_back(each);
  devices.insert(devices.end(), cpus.begin(), cpus.end());
  if (!devices.empty()) return devices;
  const std::vector<backend*> allowed = allowed_accelerators();
  throw error(sycl::errc::runtime, choice.variables, ": ",
              allowed.empty() ? why_filter_leaves_nothing(choice) : why_none_of(allowed));
}

// Ranks on one machine take its GPUs in turn.
device* gpu_of_this_rank() {
  const std::optional<rank> self = placed_rank();
  if (!self) return nullptr;
  std::vector<device*> gpus = survey_accelerators().usable;
  std::erase_if(gpus, [](const device* each) { return !each->is_gpu(); });
  return gpus.empty() ? nullptr : gpus[self->on_machine % gpus.size()];
}

void mention_unusable_gpus() {
  const survey found = survey_accelerators();
  if (found.unusable.empty()) return;
  const std::string message = found.usable.empty()
                                  ? text("only the CPU can be used: ", found.reasons(),
                                         ". COHORT_DEVICE=cpu chooses it without this message")
                                  : text("not every GPU can be used: ", found.reasons());
  auto& printed = process_wide<printed_messages>();
  const std::lock_guard lock(printed.mutex);
  if (printed.all.insert(message).second) std::fprintf(stderr, "cohort: %s.\n", message.c_str());
}

void refuse_broken_gpus() {
  const survey found = survey_accelerators();
  if (!found.usable.empty() ||
      std::ranges::count(found.unusable, severity::fault, &unusable_device::level) == 0)
    return;
  throw error(sycl::errc::runtime, "this program has GPU code, but ", found.reasons(),
              ". To run on the CPU instead, set COHORT_DEVICE=cpu");
}

std::string why_no_gpu() {
  const device_choice& choice = the_device_choice();
  const std::string simulation = simulated_gpu_setting(choice);
  if (const std::string& because = the_settings().cpu_only_because; !because.empty())
    return text(because, " works only on the CPU, and hides every GPU. ", simulation,
                " lets the CPU pose as one");
  // A back end whose devices are in use, and are no GPUs, explains nothing.
  std::vector<backend*> suspects = allowed_accelerators();
  for (const device* const used : survey_accelerators().usable)
    std::erase_if(suspects, [&](const backend* each) {
      return each->platform.image_format == used->platform->image_format &&
             each->platform.backend == used->platform->backend;
    });
  if (!suspects.empty()) return why_none_of(suspects);
  return text(choice.variables, " hides every GPU. Unset it, or use ", simulation);
}

}  // namespace cohort::runtime
