// A GPU's allocations, and the memory that its streams pass on to each other.
#include <algorithm>
#include <cohort/target/cuda/root_state.hpp>

#include "backends/cuda/cuda_device.hpp"
#include "support/text.hpp"

namespace cohort::cuda {
namespace {

/// A pointer to the start of an allocation proves less if it is also the end of another. A byte between them
/// can take a page of 2 MiB, which is a thirty-second of this.
constexpr std::size_t least_padded_bytes = 64 << 20;

}  // namespace

CUcontext cuda_device::context_for_host_memory() {
  if (is_open()) return context();
  for (const gpu& each : find_gpus().gpus) {
    auto* const other = static_cast<cuda_device*>(each.handle);
    if (other->is_open()) return other->context();
  }
  return context();
}

void* cuda_device::allocate(sycl::usm::alloc kind, std::size_t bytes) {
  require_own_driver();
  if (kind == sycl::usm::alloc::host) {
    const context_scope scope(context_for_host_memory());
    void* memory = nullptr;
    const unsigned flags = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
    return driver.cuMemHostAlloc(&memory, bytes, flags) == CUDA_SUCCESS ? memory : nullptr;
  }
  const context_scope scope(context());
  const std::lock_guard lock(mutex_);
  CUdeviceptr address = 0;
  const auto succeeds = [&] {
    if (kind == sycl::usm::alloc::device) {
      return (bytes >= least_padded_bytes && bytes < SIZE_MAX &&
              driver.cuMemAlloc(&address, bytes + 1) == CUDA_SUCCESS) ||
             driver.cuMemAlloc(&address, bytes) == CUDA_SUCCESS;
    }
    // The driver would grant more than the card has, and paging that can hang it.
    const std::size_t free = free_bytes();
    unpromised_bytes_ = std::max(unpromised_bytes_, free - std::min(free, managed_bytes_));
    return bytes <= std::min(free, unpromised_bytes_) &&
           driver.cuMemAllocManaged(&address, bytes, CU_MEM_ATTACH_GLOBAL) == CUDA_SUCCESS;
  };
  if (!succeeds() && !(stack_.yield_to_allocation(bytes) && succeeds())) return nullptr;
  void* const memory = reinterpret_cast<void*>(address);
  allocations.add(memory, bytes);
  const promise made = promises_[memory] = {bytes, std::min(bytes, unpromised_bytes_)};
  unpromised_bytes_ -= made.counted_bytes;
  if (kind == sycl::usm::alloc::shared) {
    managed_bytes_ += bytes;
    results.add_shared_allocation(memory, bytes);
  }
  return memory;
}

// A free fails only once the context is lost, which the queue reports, or the driver has shut down.
void cuda_device::release(sycl::usm::alloc kind, void* address) {
  if (driver.is_of_parent) return;
  const context_scope scope(kind == sycl::usm::alloc::host ? context_for_host_memory() : context());
  if (kind == sycl::usm::alloc::host) {
    driver.cuMemFreeHost(address);
    return;
  }
  std::unique_lock lock(mutex_);
  const promise kept = promises_.extract(address).mapped();
  unpromised_bytes_ += kept.counted_bytes;
  if (kind == sycl::usm::alloc::shared) managed_bytes_ -= kept.bytes;
  lock.unlock();
  allocations.remove(address);
  if (kind == sycl::usm::alloc::shared) results.remove_shared_allocation(address);
  driver.cuMemFree(device_address(address));
}

std::uint64_t cuda_device::free_memory() {
  require_own_driver();
  const context_scope scope(context());
  return free_bytes();
}

bool cuda_device::can_access_peer(const device& peer, bool with_atomics) const {
  if (peer.platform != platform) return false;
  const auto has = [&](CUdevice_P2PAttribute which) {
    int answer = 0;
    check(driver.cuDeviceGetP2PAttribute(&answer, which, handle_,
                                         static_cast<const cuda_device&>(peer).handle_),
          "asking about the link between two GPUs");
    return answer != 0;
  };
  return has(CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED) &&
         (!with_atomics || has(CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED));
}

void cuda_device::allow_peer_access(device& peer, bool is_allowed) {
  require_own_driver();
  CUcontext other = static_cast<cuda_device&>(peer).context();
  const context_scope scope(context());
  const CUresult result =
      is_allowed ? driver.cuCtxEnablePeerAccess(other, 0) : driver.cuCtxDisablePeerAccess(other);
  // The program's CUDA libraries share these contexts, and may have done it first.
  if (result == CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED || result == CUDA_ERROR_PEER_ACCESS_NOT_ENABLED)
    return;
  check(result, "changing a GPU's access to another");
}

void* cuda_device::borrow(spare kind) {
  std::unique_lock lock(mutex_);
  if (auto node = spares_.extract(kind)) return node.mapped();
  lock.unlock();
  constexpr std::size_t reports_at_once = 256;  // Pinning memory is slow, however little.
  const std::size_t reports = kind == spare::fault_report ? reports_at_once : 0;
  void* memory = nullptr;
  switch (kind) {
    case spare::fault_report:
      memory = allocate(sycl::usm::alloc::host, reports * sizeof(target::fault_report));
      break;
    case spare::staging: memory = allocate(sycl::usm::alloc::host, staging_bytes); break;
    case spare::root_memory: {
      const std::size_t most_groups =
          std::size_t{attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR)} * facts.max_compute_units;
      memory = allocate(sycl::usm::alloc::device,
                        sizeof(target::root_counters) + 2 * most_groups * target::max_root_value_bytes);
    }
  }
  if (memory == nullptr) {
    throw support::error(sycl::errc::memory_allocation, facts.name,
                         " has no memory left for a queue's own use, or an earlier kernel failed. Free some");
  }
  for (std::size_t i = 1; i < reports; ++i) give_back(kind, static_cast<target::fault_report*>(memory) + i);
  return memory;
}

void cuda_device::give_back(spare kind, void* memory) {
  const std::lock_guard lock(mutex_);
  spares_.emplace(kind, memory);
}

void cuda_device::copy_now(void* destination, const void* source, std::size_t bytes) {
  const context_scope scope(context());
  check(driver.cuMemcpyAsync(device_address(destination), device_address(source), bytes, nullptr), "a copy");
  check(driver.cuStreamSynchronize(nullptr), "a copy");
}

void cuda_device::zero_now(void* destination, std::size_t bytes) {
  const context_scope scope(context());
  check(driver.cuMemsetD8Async(device_address(destination), 0, bytes, nullptr), "a fill");
  check(driver.cuStreamSynchronize(nullptr), "a fill");
}

}  // namespace cohort::cuda
