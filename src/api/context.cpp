#include <algorithm>
#include <sycl/context.hpp>

#include "runtime/context.hpp"

namespace sycl {
namespace {

namespace runtime = cohort::runtime;
using detail::handle_access;

std::vector<runtime::device*> unwrap(const std::vector<device>& members) {
  if (members.empty()) throw exception(errc::invalid, "a context needs at least one device");
  std::vector<runtime::device*> states;
  for (const device& each : members) {
    states.push_back(handle_access::state(each));
    if (states.back()->platform == states.front()->platform) continue;
    throw exception(errc::invalid, "a context's devices must be of one platform: make a context for each");
  }
  return states;
}

}  // namespace

context::context(const std::vector<device>& members, async_handler on_error, const property_list& properties)
    : handle({}, std::make_shared<runtime::context>(
                     runtime::context{unwrap(members), std::move(on_error), properties})) {}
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

backend context::get_backend() const noexcept { return state_->devices.front()->platform->backend; }
platform context::get_platform() const {
  return handle_access::wrap<platform>(state_->devices.front()->platform);
}

std::vector<device> context::get_devices() const {
  std::vector<device> members;
  members.reserve(state_->devices.size());
  for (runtime::device* const each : state_->devices) members.push_back(handle_access::wrap<device>(each));
  return members;
}

std::vector<memory_scope> context::query(detail::all_scopes) const {
  const auto weakest = std::ranges::max(
      state_->devices, {}, [](const runtime::device* each) { return each->facts.lacks_system_scope; });
  return detail::all_scopes::read(weakest->facts);
}

const property_list& context::properties() const { return state_->properties; }

}  // namespace sycl
