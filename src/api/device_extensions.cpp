// What oneAPI's extensions add to a device: its architecture, facts of its hardware, and peers.
#include <ostream>
#include <set>
#include <sycl/device.hpp>

#include "runtime/commands/device_backlog.hpp"
#include "support/fork.hpp"
#include "support/text.hpp"

namespace sycl {
namespace {

using ext::oneapi::experimental::architecture;

struct enabled_peers {
  cohort::fork_safe_mutex mutex;
  std::set<std::pair<const cohort::runtime::device*, const cohort::runtime::device*>> pairs;
};

}  // namespace

std::ostream& operator<<(std::ostream& out, backend which) {
  switch (which) {
    case backend::ext_cohort_cpu: return out << "ext_cohort_cpu";
    case backend::ext_oneapi_cuda: return out << "ext_oneapi_cuda";
    case backend::opencl: return out << "opencl";
    case backend::ext_oneapi_level_zero: return out << "ext_oneapi_level_zero";
    case backend::ext_oneapi_hip: return out << "ext_oneapi_hip";
  }
  return out << "backend " << static_cast<int>(which);
}

void device::require(aspect needed) const {
  if (has(needed)) return;
  throw cohort::error(errc::feature_not_supported, facts().name,
                      " cannot answer this: it lacks aspect::", cohort::runtime::aspect_name(needed),
                      ". Ask has() first");
}

std::uint64_t device::query(ext::intel::info::device::free_memory) const { return state_->free_memory(); }

architecture device::query(ext::oneapi::experimental::info::device::architecture) const {
  const architecture own{facts().architecture};
  return own > architecture::nvidia_gpu_sm_121 &&
                 ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category::nvidia_gpu)
             ? architecture::unknown
             : own;
}

bool device::ext_oneapi_architecture_is(architecture which) const {
  return get_info<ext::oneapi::experimental::info::device::architecture>() == which;
}

bool device::ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category category) const {
  return cohort::target::family_of(facts().architecture) == static_cast<std::uint32_t>(category);
}

bool device::ext_oneapi_can_access_peer(const device& peer, ext::oneapi::peer_access kind) const {
  return peer == *this ||
         state_->can_access_peer(*peer.state_, kind == ext::oneapi::peer_access::atomics_supported);
}

void device::ext_oneapi_enable_peer_access(const device& peer) const {
  if (peer == *this) return;
  if (!ext_oneapi_can_access_peer(peer)) {
    throw cohort::error(errc::feature_not_supported, state_->selector, " cannot reach the memory of ",
                        peer.state_->selector,
                        ". Ask ext_oneapi_can_access_peer first, and copy where it cannot");
  }
  auto& enabled = cohort::process_wide<enabled_peers>();
  const std::lock_guard lock(enabled.mutex);
  if (enabled.pairs.contains({state_, peer.state_})) {
    throw cohort::error(errc::invalid, state_->selector, " has access to ", peer.state_->selector,
                        " already. Enable it once");
  }
  peer.state_->has_had_peers = true;
  state_->allow_peer_access(*peer.state_, true);
  enabled.pairs.emplace(state_, peer.state_);
}

void device::ext_oneapi_disable_peer_access(const device& peer) const {
  if (peer == *this) return;
  // Kernels that have been started keep the access that they were submitted with.
  cohort::runtime::device_backlog::drain_users_of(*state_, usm::alloc::device);
  auto& enabled = cohort::process_wide<enabled_peers>();
  const std::lock_guard lock(enabled.mutex);
  if (!enabled.pairs.contains({state_, peer.state_})) {
    throw cohort::error(errc::invalid, state_->selector, " has no access to ", peer.state_->selector,
                        " to disable. Disable only what was enabled");
  }
  state_->allow_peer_access(*peer.state_, false);
  enabled.pairs.erase({state_, peer.state_});
}

}  // namespace sycl
