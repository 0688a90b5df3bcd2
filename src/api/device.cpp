#include <algorithm>
#include <sycl/device.hpp>

#include "runtime/discovery.hpp"
#include "runtime/settings.hpp"
#include "runtime/text.hpp"

namespace sycl {

namespace runtime = cohort::runtime;
using detail::handle_access;

device::device() : device(default_selector_v) {}

backend device::get_backend() const noexcept { return state_->backend; }
platform device::get_platform() const {
  return handle_access::wrap<platform>(&runtime::platform_of(*state_));
}
const detail::device_facts& device::facts() const { return state_->facts; }

std::uint32_t device::location_range(khr::execution_locations level) const {
  return state_->location_range(level);
}

std::size_t device::query(info::device::printf_buffer_size) const { return state_->printf_buffer_bytes(); }

device device::query(info::device::parent_device) const {
  throw exception(errc::invalid, "this device has no parent: Cohort makes no sub-devices");
}

bool device::query(info::device::preferred_interop_user_sync) const {
  throw exception(errc::invalid,
                  "preferred_interop_user_sync is only for OpenCL devices, and Cohort has none");
}

std::string device::query(info::device::profile) const {
  throw exception(errc::invalid, "only OpenCL devices have a profile, and Cohort has none. Ask for aspects");
}

void device::throw_indivisible() {
  throw exception(
      errc::feature_not_supported,
      "Cohort makes no sub-devices. To use part of the CPU, set COHORT_THREADS or an affinity mask");
}

bool device::has(aspect wanted) const {
  return std::ranges::find(facts().aspects, wanted) != facts().aspects.end();
}

std::vector<device> device::get_devices(info::device_type type) {
  if (type == info::device_type::automatic) return {device()};
  std::vector<device> found;
  for (runtime::device* each : runtime::visible_devices()) {
    if (type == info::device_type::all || type == each->facts.device_type)
      found.push_back(handle_access::wrap<device>(each));
  }
  return found;
}

device device::select(const detail::device_score& score) {
  const std::vector<device> candidates = get_devices();
  const device* best = nullptr;
  int best_score = -1;
  for (const device& candidate : candidates) {
    if (const int points = score(candidate); points > best_score) {
      best = &candidate;
      best_score = points;
    }
  }
  if (best != nullptr) return *best;

  std::string message = "the device selector accepts none of:";
  for (const device& candidate : candidates) message += " [" + candidate.facts().name + "]";
  if (std::ranges::none_of(candidates, &device::is_gpu)) {
    message += ". There is no GPU among them: " + runtime::why_no_gpu();
  } else if (const std::string& chosen = runtime::the_settings().device_text; !chosen.empty()) {
    message += ". COHORT_DEVICE=" + chosen + " hides the others; unset it to see them";
  }
  throw exception(errc::runtime, message);
}

int default_selector_v(const device& candidate) { return candidate.is_gpu() ? 2 : 1; }
int cpu_selector_v(const device& candidate) { return candidate.is_cpu() ? 1 : -1; }
int gpu_selector_v(const device& candidate) { return candidate.is_gpu() ? 1 : -1; }
int accelerator_selector_v(const device& candidate) { return candidate.is_accelerator() ? 1 : -1; }

detail::device_score aspect_selector(const std::vector<aspect>& required, const std::vector<aspect>& denied) {
  return [required, denied](const device& candidate) {
    const auto has = [&](aspect each) { return candidate.has(each); };
    return std::ranges::all_of(required, has) && std::ranges::none_of(denied, has)
               ? default_selector_v(candidate)
               : -1;
  };
}

}  // namespace sycl
