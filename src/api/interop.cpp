#include <sycl/interop.hpp>

#include "api/discovery/discovery.hpp"
#include "runtime/graphs/schedule.hpp"
#include "support/text.hpp"

namespace sycl {
namespace {

namespace runtime = cohort::runtime;
using detail::native_api;

runtime::device& require_backend(native_api wanted, runtime::device& candidate) {
  if (candidate.platform->backend == wanted.id) {
    if (!candidate.is_host) return candidate;
    throw cohort::error(errc::backend_mismatch, candidate.facts.name, " only poses as a GPU, and has no ",
                        wanted.name, " objects. Beside get_backend(), test that it lacks aspect::emulated");
  }
  throw cohort::error(errc::backend_mismatch, candidate.facts.name, " has no ", wanted.name,
                      " objects. Compare get_backend() with backend::", wanted.enumerator, " first");
}

std::uintptr_t native_queue_of(native_api wanted, runtime::queue& owner) {
  require_backend(wanted, owner.target);
  return owner.get_executor().native_queue();
}

}  // namespace

std::uintptr_t detail::native_handle(native_api wanted, const queue& q) {
  runtime::queue& owner = *handle_access::state(q);
  const std::uintptr_t native = native_queue_of(wanted, owner);
  owner.target.retain_native_queue(native);
  return native;
}

std::uintptr_t detail::native_handle(native_api wanted, const device& target) {
  return require_backend(wanted, *handle_access::state(target)).native_device();
}

std::uintptr_t detail::native_handle(native_api wanted, const context& owner) {
  const runtime::context& scope = *handle_access::state(owner);
  runtime::device& first = require_backend(wanted, *scope.devices.front());
  // The devices of one OpenCL driver share theirs.
  if (scope.devices.size() == 1 || wanted.id == backend::opencl) {
    first.retain_native_context(first.native_context());
    return first.native_context();
  }
  // A rank's default context holds every GPU, but its queues are on its own.
  if (runtime::device* const own = runtime::gpu_of_this_rank(); own != nullptr && scope.has(*own))
    return own->native_context();
  throw cohort::error(errc::invalid, "each GPU has a ", wanted.name,
                      " context of its own: ask a context of one device");
}

backend interop_handle::get_backend() const noexcept { return owner_->target.platform->backend; }

std::uintptr_t interop_handle::native_queue(native_api wanted) const {
  return native_queue_of(wanted, runtime::replaying_queue != nullptr ? *runtime::replaying_queue : *owner_);
}

std::uintptr_t interop_handle::native_device(native_api wanted) const {
  return require_backend(wanted, owner_->target).native_device();
}

std::uintptr_t interop_handle::native_context(native_api wanted) const {
  return require_backend(wanted, owner_->target).native_context();
}

std::uintptr_t interop_handle::native_address(native_api wanted, const void* address) const {
  require_backend(wanted, owner_->target);
  return reinterpret_cast<std::uintptr_t>(address);
}

}  // namespace sycl
