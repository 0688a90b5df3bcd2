#include <sycl/context.hpp>

#include "runtime/discovery.hpp"

namespace sycl {

context::context(const std::vector<device>& members, async_handler on_error, const property_list& properties)
    : handle({}, std::make_shared<cohort::runtime::context>(
                     cohort::runtime::context{members, std::move(on_error), properties})) {
  if (members.empty()) throw exception(errc::invalid, "a context needs at least one device");
  for (const device& each : members) {
    if (each.get_platform() == get_platform()) continue;
    throw exception(errc::invalid, "a context's devices must be of one platform: make a context for each");
  }
}

context::context(const std::vector<device>& members, const property_list& properties)
    : context(members, async_handler{}, properties) {}
context::context(const device& member, async_handler on_error, const property_list& properties)
    : context(std::vector{member}, std::move(on_error), properties) {}
context::context(const device& member, const property_list& properties)
    : context(std::vector{member}, properties) {}
context::context(const platform& whole, async_handler on_error, const property_list& properties)
    : context(whole.get_devices(), std::move(on_error), properties) {}
context::context(const platform& whole, const property_list& properties)
    : context(whole.get_devices(), properties) {}
context::context(async_handler on_error, const property_list& properties)
    : context(device(), std::move(on_error), properties) {}
context::context(const property_list& properties) : context(device(), properties) {}

backend context::get_backend() const noexcept { return state_->devices.front().get_backend(); }
platform context::get_platform() const { return state_->devices.front().get_platform(); }
std::vector<device> context::get_devices() const { return state_->devices; }
const property_list& context::properties() const { return state_->properties; }

}  // namespace sycl
