#include "runtime/device_globals.hpp"

#include <atomic>
#include <sycl/detail/device_global_fwd.hpp>

#include "runtime/modules.hpp"
#include "support/fork.hpp"
#include "support/text.hpp"

namespace cohort::runtime {
namespace {

struct variable_table {
  variable_table() {
    when_module_closes([this](const module_span& closing) {
      const std::lock_guard lock(mutex);
      std::erase_if(by_start, [&](const auto& each) { return closing.holds(each.second.on_host); });
    });
  }

  fork_safe_mutex mutex;
  std::map<std::uintptr_t, device_global> by_start;
};

/// In a program that has none, a copy takes no lock.
constinit std::atomic<bool> are_there_any = false;

}  // namespace

void register_device_global(const void* on_host, std::size_t bytes) {
  auto& table = process_wide<variable_table>();
  const std::lock_guard lock(table.mutex);
  const auto start = reinterpret_cast<std::uintptr_t>(on_host);
  if (table.by_start.contains(start)) return;
  const auto* const first = static_cast<const std::byte*>(on_host);
  const std::byte* last = first + bytes;
  while (last != first && last[-1] == std::byte{0}) --last;
  table.by_start.emplace(start, device_global{on_host, bytes, {first, last}});
  are_there_any = true;
}

const device_global* device_global_holding(const void* address) {
  if (!are_there_any) return nullptr;
  auto& table = process_wide<variable_table>();
  const std::lock_guard lock(table.mutex);
  const auto next = table.by_start.upper_bound(reinterpret_cast<std::uintptr_t>(address));
  if (next == table.by_start.begin()) return nullptr;
  const auto& [start, found] = *std::prev(next);
  return reinterpret_cast<std::uintptr_t>(address) - start < found.bytes ? &found : nullptr;
}

device_global_copies::device_global_copies(device& owner) : owner_(owner) {
  when_module_closes([this](const module_span& closing) {
    const std::lock_guard lock(mutex_);
    std::erase_if(copies_, [&](const auto& copy) {
      if (!closing.holds(copy.first)) return false;
      owner_.release(sycl::usm::alloc::device, copy.second);
      return true;
    });
  });
}

void* device_global_copies::address_for(const void* address) {
  const device_global* const variable = device_global_holding(address);
  if (variable == nullptr) return const_cast<void*>(address);
  const std::lock_guard lock(mutex_);
  auto copy = copies_.find(variable->on_host);
  if (copy == copies_.end()) {
    void* const memory = owner_.allocate(sycl::usm::alloc::device, variable->bytes);
    if (memory == nullptr) {
      throw error(sycl::errc::memory_allocation, owner_.facts.name, " has no room for a device_global of ",
                  variable->bytes, " bytes. Free some memory, or make it smaller");
    }
    const std::vector<std::byte>& initial = variable->initial_value;
    owner_.zero_now(memory, variable->bytes);
    if (!initial.empty()) owner_.copy_now(memory, initial.data(), initial.size());
    copy = copies_.emplace(variable->on_host, static_cast<std::byte*>(memory)).first;
  }
  return copy->second +
         (static_cast<const std::byte*>(address) - static_cast<const std::byte*>(variable->on_host));
}

}  // namespace cohort::runtime

void* sycl::detail::part_of_device_global(const void* variable, std::size_t bytes, std::size_t unit,
                                          std::size_t count, std::size_t start) {
  const std::size_t size = bytes / unit;
  if (start > size || count > size - start) {
    throw cohort::error(errc::invalid, "a copy of ", count, unit == 1 ? " bytes" : " elements", " from ",
                        start, " on overruns a device_global of ", size, ". Copy fewer");
  }
  cohort::runtime::register_device_global(variable, bytes);
  return static_cast<std::byte*>(const_cast<void*>(variable)) + start * unit;
}
