// Memory orders, scopes, address spaces and fences.
#pragma once

#include <cohort/target/target.hpp>

namespace sycl {

using cohort::target::memory_order;
inline constexpr auto memory_order_relaxed = memory_order::relaxed;
inline constexpr auto memory_order_acquire = memory_order::acquire;
inline constexpr auto memory_order_release = memory_order::release;
inline constexpr auto memory_order_acq_rel = memory_order::acq_rel;
inline constexpr auto memory_order_seq_cst = memory_order::seq_cst;

using cohort::target::memory_scope;
inline constexpr auto memory_scope_work_item = memory_scope::work_item;
inline constexpr auto memory_scope_sub_group = memory_scope::sub_group;
inline constexpr auto memory_scope_work_group = memory_scope::work_group;
inline constexpr auto memory_scope_device = memory_scope::device;
inline constexpr auto memory_scope_system = memory_scope::system;

namespace access {
enum class address_space : int {
  global_space,
  local_space,
  constant_space,
  private_space,
  generic_space,
  ext_intel_global_device_space,
  ext_intel_global_host_space
};
enum class fence_space : int { local_space, global_space, global_and_local };
}  // namespace access

COHORT_IN_KERNEL inline void atomic_fence(memory_order order, memory_scope scope) {
  cohort::target::fence(order, scope);
}

}  // namespace sycl
