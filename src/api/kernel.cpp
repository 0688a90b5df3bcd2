#include <map>
#include <mutex>
#include <sycl/kernel_bundle.hpp>

#include "runtime/launch_check.hpp"
#include "runtime/text.hpp"

namespace sycl {

namespace runtime = cohort::runtime;

detail::kernel_limits detail::limits_of(kernel_record& kernel, const device& target) {
  try {
    return runtime::require_support(*handle_access::state(target), kernel);
  } catch (const exception& refusal) {
    if (refusal.code() != errc::kernel_not_supported) throw;
    return {0, 0};
  }
}

std::size_t detail::resident_groups(kernel_record& kernel, const device& target, std::size_t work_group_size,
                                    std::size_t local_memory_bytes) {
  if (work_group_size == 0)
    throw exception(errc::invalid, "the work-group is empty: give a size of at least 1");
  runtime::device& runner = *handle_access::state(target);
  if (work_group_size > limits_of(kernel, target).work_group_size) return 0;
  if (local_memory_bytes > runner.facts.local_mem_size - runner.resources_of(kernel).local_memory_bytes)
    return 0;
  return runner.resident_groups(kernel, work_group_size, local_memory_bytes);
}

void detail::throw_unknown_kernel(const char* signature) {
  throw runtime::error(errc::invalid, "the program has no kernel named ",
                       runtime::name_in_signature(signature),
                       ". Give that name to a parallel_for or single_task");
}

const char* kernel_id::get_name() const noexcept {
  static std::mutex mutex;
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): SYCL makes this noexcept.
  static auto* const names = new std::map<const detail::kernel_record*, std::string>;
  const std::lock_guard lock(mutex);
  return names->try_emplace(state_, runtime::kernel_name(*state_)).first->second.c_str();
}

}  // namespace sycl
