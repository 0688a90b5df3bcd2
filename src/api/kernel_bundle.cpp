#include <algorithm>
#include <sycl/kernel_bundle.hpp>

#include "runtime/kernel_text.hpp"
#include "support/text.hpp"

namespace sycl {
namespace {

bool holds(const std::vector<device>& members, const device& wanted) {
  return std::ranges::find(members, wanted) != members.end();
}

bool holds_all(const std::vector<device>& members, const std::vector<device>& wanted) {
  return std::ranges::all_of(wanted, [&](const device& each) { return holds(members, each); });
}

const detail::bundle& first_of(const std::vector<detail::shared_bundle>& parts) {
  if (parts.empty()) throw exception(errc::invalid, "the list of kernel bundles is empty: give at least one");
  return *parts.front();
}

}  // namespace

bool detail::bundle::has(const kernel_id& name) const {
  return has_image &&
         std::ranges::any_of(devices, [&](const device& each) { return is_compatible({name}, each); });
}

detail::shared_bundle detail::make_bundle(const context& owner, const std::vector<device>& devices,
                                          bool has_image) {
  if (devices.empty() || !holds_all(owner.get_devices(), devices)) {
    throw exception(errc::invalid,
                    "a kernel bundle needs devices of its context: take them from get_devices");
  }
  std::vector<device> distinct;
  for (const device& each : devices) {
    if (!holds(distinct, each)) distinct.push_back(each);
  }
  return std::make_shared<bundle>(bundle{owner, std::move(distinct), has_image, {}});
}

detail::shared_bundle detail::merge_bundles(const std::vector<shared_bundle>& parts,
                                            const std::vector<device>& devices) {
  shared_bundle merged = make_bundle(first_of(parts).owner, devices, false);
  for (const shared_bundle& part : parts) {
    if (part->owner != merged->owner)
      throw exception(errc::invalid, "the kernel bundles have different contexts: get them all for one");
    if (!holds_all(part->devices, devices))
      throw exception(errc::invalid, "a kernel bundle lacks one of the devices: get it for all of them");
    merged->has_image = merged->has_image || part->has_image;
    merged->constants.add(part->constants);
  }
  return merged;
}

detail::shared_bundle detail::join_bundles(const std::vector<shared_bundle>& parts) {
  std::vector<device> of_any;
  for (const shared_bundle& part : parts)
    of_any.insert(of_any.end(), part->devices.begin(), part->devices.end());
  return merge_bundles(parts, of_any);
}

std::vector<device> detail::common_devices(const std::vector<shared_bundle>& parts) {
  std::vector<device> common = first_of(parts).devices;
  for (const shared_bundle& part : parts)
    std::erase_if(common, [&](const device& each) { return !holds(part->devices, each); });
  return common;
}

void detail::throw_not_in_bundle(errc code, kernel_record& kernel) {
  throw cohort::error(code, "the kernel bundle does not have kernel ", cohort::runtime::kernel_name(kernel),
                      ". Give its id to get_kernel_bundle");
}

backend kernel::get_backend() const noexcept { return bundle_->owner.get_backend(); }
context kernel::get_context() const { return bundle_->owner; }

kernel_bundle<bundle_state::executable> kernel::get_kernel_bundle() const {
  return detail::as_bundle<bundle_state::executable>(bundle_);
}

}  // namespace sycl
