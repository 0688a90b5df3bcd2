#include <algorithm>
#include <map>
#include <mutex>
#include <sycl/context.hpp>

#include "runtime/discovery.hpp"

namespace sycl {

platform::platform() : platform(default_selector_v) {}
platform platform::select(const detail::device_score& score) { return device::select(score).get_platform(); }

backend platform::get_backend() const noexcept { return state_->backend; }
std::string platform::query(info::platform::name) const { return state_->name; }
std::string platform::query(info::platform::vendor) const { return "Cohort"; }
std::string platform::query(info::platform::version) const { return COHORT_VERSION; }

std::vector<device> platform::get_devices(info::device_type type) const {
  const bool wants_default = type == info::device_type::automatic;
  std::vector<device> members = device::get_devices(wants_default ? info::device_type::all : type);
  std::erase_if(members, [this](const device& each) { return each.get_platform() != *this; });
  if (wants_default) members.erase(members.begin() + 1, members.end());
  return members;
}

bool platform::has(aspect wanted) const {
  return std::ranges::all_of(get_devices(), [wanted](const device& each) { return each.has(wanted); });
}

std::vector<platform> platform::get_platforms() {
  std::vector<platform> platforms;
  for (const device& each : device::get_devices()) {
    if (platforms.empty() || platforms.back() != each.get_platform())
      platforms.push_back(each.get_platform());
  }
  return platforms;
}

context platform::khr_get_default_context() const {
  static std::mutex mutex;
  static auto* const defaults = new std::map<backend, context>;  // Static destructors may still make queues.
  const std::lock_guard lock(mutex);
  return defaults->try_emplace(get_backend(), *this).first->second;
}

}  // namespace sycl
