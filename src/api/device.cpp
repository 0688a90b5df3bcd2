#include <algorithm>
#include <sycl/device.hpp>

#include "api/discovery/device_choice.hpp"
#include "api/discovery/discovery.hpp"
#include "support/text.hpp"

namespace sycl {

namespace runtime = cohort::runtime;
using detail::handle_access;

namespace {

/// A selector cannot be asked about a GPU that is missing. So the standard ones, which it may wrap, leave
/// word.
enum class wish { unknown, best_device, cpu };
constinit thread_local wish selector_wish = wish::unknown;

}  // namespace

device::device() : device(default_selector_v) {}

backend device::get_backend() const noexcept { return state_->platform->backend; }
platform device::get_platform() const { return handle_access::wrap<platform>(state_->platform); }
const detail::device_facts& device::facts() const { return state_->facts; }

std::uint32_t device::location_range(khr::execution_locations level) const {
  return state_->location_range(level);
}

std::size_t device::query(info::device::printf_buffer_size) const { return state_->printf_buffer_bytes(); }

std::size_t device::query(ext::codeplay::experimental::cuda::info::device::max_cluster_group_size) const {
  return state_->has_clusters() ? state_->largest_cluster() : 0;
}

device device::query(info::device::parent_device) const {
  throw exception(errc::invalid, "this device has no parent: Cohort makes no sub-devices");
}

bool device::query(info::device::preferred_interop_user_sync) const {
  if (!facts().profile.empty()) return facts().preferred_interop_user_sync;
  throw exception(errc::invalid, "preferred_interop_user_sync is only for OpenCL devices");
}

std::string device::query(info::device::profile) const {
  if (!facts().profile.empty()) return facts().profile;
  throw exception(errc::invalid, "only OpenCL devices have a profile. Ask for aspects");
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
  if (type == info::device_type::all || type == info::device_type::gpu) runtime::mention_unusable_gpus();
  return found;
}

device device::select(const detail::device_score& score) {
  const std::vector<runtime::device*> candidates = runtime::visible_devices();
  const runtime::device* const own = runtime::gpu_of_this_rank();
  runtime::device* best = nullptr;
  int best_score = -1;
  selector_wish = wish::unknown;
  for (runtime::device* const candidate : candidates) {
    const int points = score(handle_access::wrap<device>(candidate));
    if (points < 0 || points < best_score || (points == best_score && candidate != own)) continue;
    best = candidate;
    best_score = points;
  }
  if (best != nullptr) {
    if (selector_wish == wish::best_device && best->is_host) runtime::refuse_broken_gpus();
    if (selector_wish != wish::cpu) runtime::mention_unusable_gpus();
    return handle_access::wrap<device>(best);
  }

  std::string message = "the device selector accepts none of:";
  for (const runtime::device* const candidate : candidates) message += " [" + candidate->facts.name + "]";
  if (selector_wish != wish::cpu && std::ranges::none_of(candidates, &runtime::device::is_gpu)) {
    message += ". There is no GPU among them: " + runtime::why_no_gpu();
  } else if (const std::string& chosen = runtime::the_device_choice().variables; !chosen.empty()) {
    message += ". " + chosen + " hides the others; unset it to see them";
  }
  throw exception(errc::runtime, message);
}

int default_selector_v(const device& candidate) {
  selector_wish = wish::best_device;
  return candidate.is_gpu() ? 2 : 1;
}

int cpu_selector_v(const device& candidate) {
  selector_wish = wish::cpu;
  return candidate.is_cpu() ? 1 : -1;
}

int gpu_selector_v(const device& candidate) { return candidate.is_gpu() ? 1 : -1; }
int accelerator_selector_v(const device& candidate) { return candidate.is_accelerator() ? 1 : -1; }

detail::device_score aspect_selector(const std::vector<aspect>& required, const std::vector<aspect>& denied) {
  return [required, denied](const device& candidate) {
    const auto has = [&](aspect each) { return candidate.has(each); };
    if (!std::ranges::all_of(required, has) || std::ranges::any_of(denied, has)) return -1;
    const bool excludes_gpus =
        std::ranges::count(required, aspect::cpu) != 0 || std::ranges::count(denied, aspect::gpu) != 0;
    return excludes_gpus ? cpu_selector_v(candidate) : default_selector_v(candidate);
  };
}

}  // namespace sycl
