#include "runtime/backend.hpp"

#include <algorithm>
#include <utility>

#include "support/fork.hpp"
#include "support/text.hpp"

namespace cohort::runtime {
namespace {

struct backend_registry {
  fork_safe_mutex mutex;
  std::vector<backend*> backends;
  bool is_closed = false;
};

backend_description with_defaults(backend_description description) {
  if (description.selector_names.empty()) description.selector_names = {description.name};
  return description;
}

/// Left at zero, any of these would refuse every launch with a message that blames the program.
void require_facts(const device& found) {
  const sycl::detail::device_facts& facts = found.facts;
  for (const auto& [name, is_set] :
       {std::pair{"name", !facts.name.empty()},
        {"max_compute_units", facts.max_compute_units != 0},
        {"global_mem_size", facts.global_mem_size != 0},
        {"sub_group_sizes", !facts.sub_group_sizes.empty()},
        {"max_work_group_size", facts.max_work_group_size != 0},
        {"max_work_item_axes", std::ranges::min(facts.max_work_item_axes) != 0},
        {"max_work_group_axes", std::ranges::min(facts.max_work_group_axes) != 0},
        {"max_parameter_size", facts.max_parameter_size != 0}}) {
    if (!is_set)
      throw error(sycl::errc::invalid, "the back end of ", found.selector, " must set facts.", name);
  }
}

}  // namespace

backend::backend(backend_description given)
    : description(with_defaults(std::move(given))),
      platform{description.id, description.platform_name, description.image_format} {}

const device_search& backend::devices() {
  if (has_searched_) return found_;
  const std::lock_guard lock(search_mutex_);
  if (has_searched_) return found_;
  found_ = find_devices();
  for (std::size_t index = 0; index < found_.devices.size(); ++index) {
    device* const each = found_.devices[index];
    if (each == nullptr) continue;
    if (each->platform == nullptr) each->platform = &platform;
    if (each->selector.empty()) each->selector = text(description.name, ':', index);
    require_facts(*each);
    if (each->default_sub_group_size == 0)
      each->default_sub_group_size = static_cast<std::uint32_t>(each->facts.sub_group_sizes.front());
  }
  has_searched_ = true;
  return found_;
}

backend& register_backend(std::unique_ptr<backend> added) {
  auto& registry = process_wide<backend_registry>();
  const std::lock_guard lock(registry.mutex);
  if (registry.is_closed) {
    throw error(sycl::errc::invalid, "the back end ", added->description.name,
                " comes too late: register it before the program first asks for a device");
  }
  return *registry.backends.emplace_back(added.release());
}

std::vector<backend*> close_backend_registry() {
  auto& registry = process_wide<backend_registry>();
  const std::lock_guard lock(registry.mutex);
  registry.is_closed = true;
  return registry.backends;
}

}  // namespace cohort::runtime
