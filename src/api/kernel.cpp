#include <algorithm>
#include <map>
#include <mutex>
#include <sycl/kernel_bundle.hpp>

#include "runtime/kernel_text.hpp"
#include "runtime/launch_check.hpp"
#include "runtime/modules.hpp"
#include "support/fork.hpp"
#include "support/text.hpp"

namespace sycl {

namespace runtime = cohort::runtime;
using detail::handle_access;

namespace {

struct kernel_list {
  kernel_list() {
    runtime::when_module_closes([this](const runtime::module_span& closing) {
      const std::lock_guard lock(mutex);
      std::erase_if(records, [&](const auto* record) { return closing.holds(record); });
      std::erase_if(names, [&](const auto& named) { return closing.holds(named.first); });
    });
  }

  cohort::fork_safe_mutex mutex;
  std::vector<detail::kernel_record*> records;
  std::map<const detail::kernel_record*, std::string> names;  ///< Those that have been asked for.
};

kernel_list& all_kernels() { return cohort::process_wide<kernel_list>(); }

bool does_work_group_fit(detail::kernel_record& kernel, const device& target, std::size_t size,
                         std::size_t local_bytes) {
  if (size == 0) throw exception(errc::invalid, "the work-group is empty: give a size of at least 1");
  if (size > detail::limits_of(kernel, target).work_group_size) return false;
  runtime::device& runner = *handle_access::state(target);
  const std::size_t declared = runner.resources_of(kernel).local_memory_bytes;
  return declared <= runner.facts.local_mem_size && local_bytes <= runner.facts.local_mem_size - declared;
}

}  // namespace

bool detail::register_kernel(kernel_record* record) {
  const std::lock_guard lock(all_kernels().mutex);
  all_kernels().records.push_back(record);
  return true;
}

std::vector<kernel_id> get_kernel_ids() {
  std::vector<kernel_id> names;
  const std::lock_guard lock(all_kernels().mutex);
  for (detail::kernel_record* record : all_kernels().records)
    names.push_back(handle_access::wrap<kernel_id>(record));
  return names;
}

bool is_compatible(const std::vector<kernel_id>& names, const device& target) {
  return std::ranges::all_of(names, [&](const kernel_id& name) {
    return detail::limits_of(*handle_access::state(name), target).work_group_size != 0;
  });
}

void detail::throw_not_for_own_kernels(const char* descriptor) {
  throw cohort::error(errc::invalid, descriptor,
                      " is only for built-in and imported kernels, and Cohort has none");
}

std::string info::kernel::attributes::read(detail::kernel_record& kernel) {
  const detail::kernel_demands& demands = kernel.demands;
  std::string spelled;
  if (demands.work_group_size[0] != 0) {
    spelled = cohort::text("reqd_work_group_size(", demands.work_group_size[2], ',',
                           demands.work_group_size[1], ',', demands.work_group_size[0], ')');
  }
  if (demands.sub_group_size == 0) return spelled;
  return cohort::text(spelled, spelled.empty() ? "" : " ", "reqd_sub_group_size(", demands.sub_group_size,
                      ')');
}

std::size_t info::kernel_device_specific::private_mem_size::read(detail::kernel_record& kernel,
                                                                 const sycl::device& target) {
  runtime::device& runner = *handle_access::state(target);
  if (const auto bytes = runner.resources_of(kernel).private_memory_bytes) return *bytes;
  if (!runner.is_host) runner.refuse("the query of a kernel's private memory");
  throw exception(errc::feature_not_supported,
                  "the CPU does not know a kernel's private memory. Compile with -fstack-usage to see it");
}

std::uint32_t detail::required_sub_group_size(const kernel_record& kernel, const device& target) {
  return handle_access::state(target)->required_sub_group_size(kernel);
}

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
  if (!does_work_group_fit(kernel, target, work_group_size, local_memory_bytes)) return 0;
  return handle_access::state(target)->resident_groups(kernel, work_group_size, local_memory_bytes);
}

std::size_t detail::largest_cluster(kernel_record& kernel, const device& target, std::size_t work_group_size,
                                    std::size_t local_memory_bytes) {
  runtime::device& runner = *handle_access::state(target);
  if (!does_work_group_fit(kernel, target, work_group_size, local_memory_bytes) || !runner.has_clusters())
    return 0;
  return runner.largest_cluster_of(kernel, work_group_size, local_memory_bytes);
}

detail::kernel_record& detail::find_kernel(const char* signature) {
  const std::string name = runtime::name_in_signature(signature);
  const std::lock_guard lock(all_kernels().mutex);
  for (kernel_record* const record : all_kernels().records) {
    if (runtime::kernel_name(*record) == name) return *record;
  }
  throw cohort::error(errc::invalid, "the program has no kernel named ", name,
                      ". Give that name to a parallel_for or single_task");
}

const char* kernel_id::get_name() const noexcept {
  const std::lock_guard lock(all_kernels().mutex);
  return all_kernels().names.try_emplace(state_, runtime::kernel_name(*state_)).first->second.c_str();
}

}  // namespace sycl
