#include <algorithm>
#include <map>
#include <mutex>
#include <sycl/context.hpp>

#include "api/discovery/discovery.hpp"
#include "support/fork.hpp"

namespace sycl {
namespace {

struct default_contexts {
  cohort::fork_safe_mutex mutex;
  std::map<const cohort::runtime::platform*, context> by_platform;
};

}  // namespace

platform::platform() : platform(default_selector_v) {}
platform platform::select(const detail::device_score& score) { return device::select(score).get_platform(); }

backend platform::get_backend() const noexcept { return state_->backend; }
std::string platform::query(info::platform::name) const { return state_->name; }
std::string platform::query(info::platform::vendor) const { return "Cohort"; }
std::string platform::query(info::platform::version) const { return COHORT_VERSION; }

std::vector<device> platform::get_devices(info::device_type type) const {
  if (type == info::device_type::automatic) {
    cohort::runtime::device* const own = cohort::runtime::gpu_of_this_rank();
    const bool has_own = own != nullptr && own->platform == state_;
    return {has_own ? detail::handle_access::wrap<device>(own) : get_devices().front()};
  }
  std::vector<device> members;
  for (cohort::runtime::device* const each : cohort::runtime::visible_devices()) {
    if (each->platform == state_ && (type == info::device_type::all || type == each->facts.device_type))
      members.push_back(detail::handle_access::wrap<device>(each));
  }
  return members;
}

bool platform::has(aspect wanted) const {
  return std::ranges::all_of(get_devices(), [wanted](const device& each) { return each.has(wanted); });
}

std::vector<platform> platform::get_platforms() {
  std::vector<platform> platforms;
  for (const device& each : device::get_devices()) {
    if (std::ranges::count(platforms, each.get_platform()) == 0) platforms.push_back(each.get_platform());
  }
  return platforms;
}

context platform::khr_get_default_context() const {
  auto& defaults = cohort::process_wide<default_contexts>();
  const std::lock_guard lock(defaults.mutex);
  context& shared = defaults.by_platform.try_emplace(state_, *this).first->second;
  // A library that was loaded since may have brought code for more GPUs.
  if (shared.get_devices().size() < get_devices().size()) shared = context(*this);
  return shared;
}

}  // namespace sycl
