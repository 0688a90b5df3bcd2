#include "runtime/commands/placeholders.hpp"

#include <map>

#include "support/fork.hpp"

namespace cohort::runtime {
namespace {

using address_map = std::multimap<std::pair<std::uint32_t, const device*>, std::byte*>;

struct published {
  fork_safe_mutex mutex;
  address_map addresses;
};

}  // namespace

std::shared_ptr<void> publish_placeholders(const std::vector<buffer_use>& uses, const device& runner) {
  auto& all = process_wide<published>();
  std::vector<address_map::iterator> entries;
  for (const buffer_use& use : uses) {
    if (!use.is_placeholder) continue;
    const std::lock_guard lock(all.mutex);
    entries.push_back(all.addresses.emplace(
        std::pair(use.accessor_serial, use.is_for_host ? nullptr : &runner), use.place.start + use.begin));
  }
  if (entries.empty()) return nullptr;
  return {nullptr, [&all, entries = std::move(entries)](void*) {
            const std::lock_guard lock(all.mutex);
            for (const auto each : entries) all.addresses.erase(each);
          }};
}

std::byte* find_placeholder(std::uint32_t accessor_serial, const device* runner) {
  auto& all = process_wide<published>();
  const std::lock_guard lock(all.mutex);
  const auto found = all.addresses.find({accessor_serial, runner});
  return found == all.addresses.end() ? nullptr : found->second;
}

}  // namespace cohort::runtime
