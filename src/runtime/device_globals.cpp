#include "runtime/device_globals.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <sycl/detail/device_global_fwd.hpp>

#include "runtime/modules.hpp"
#include "runtime/text.hpp"

namespace cohort::runtime {
namespace {

constinit std::mutex mutex;
/// Null in a program that has none, whose copies then take no lock. Never freed: static destructors may copy.
constinit std::atomic<std::map<std::uintptr_t, device_global>*> by_start = nullptr;

void forget(const module_span& closing) {
  const std::lock_guard lock(mutex);
  std::erase_if(*by_start.load(), [&](const auto& each) { return closing.holds(each.second.on_host); });
}

}  // namespace

void register_device_global(const void* on_host, std::size_t bytes) {
  const std::lock_guard lock(mutex);
  if (by_start == nullptr) {
    by_start = new std::map<std::uintptr_t, device_global>;
    when_module_closes(forget);
  }
  const auto start = reinterpret_cast<std::uintptr_t>(on_host);
  if (by_start.load()->contains(start)) return;
  const auto* const first = static_cast<const std::byte*>(on_host);
  const std::byte* last = first + bytes;
  while (last != first && last[-1] == std::byte{0}) --last;
  by_start.load()->emplace(start, device_global{on_host, bytes, {first, last}});
}

const device_global* device_global_holding(const void* address) {
  const auto* const all = by_start.load();
  if (all == nullptr) return nullptr;
  const std::lock_guard lock(mutex);
  const auto next = all->upper_bound(reinterpret_cast<std::uintptr_t>(address));
  if (next == all->begin()) return nullptr;
  const auto& [start, found] = *std::prev(next);
  return reinterpret_cast<std::uintptr_t>(address) - start < found.bytes ? &found : nullptr;
}

}  // namespace cohort::runtime

void* sycl::detail::part_of_device_global(const void* variable, std::size_t bytes, std::size_t unit,
                                          std::size_t count, std::size_t start) {
  const std::size_t size = bytes / unit;
  if (start > size || count > size - start) {
    throw cohort::runtime::error(errc::invalid, "a copy of ", count, unit == 1 ? " bytes" : " elements",
                                 " from ", start, " on overruns a device_global of ", size, ". Copy fewer");
  }
  cohort::runtime::register_device_global(variable, bytes);
  return static_cast<std::byte*>(const_cast<void*>(variable)) + start * unit;
}
