#include <sycl/interop.hpp>

#include "runtime/commands/queue.hpp"
#include "runtime/discovery.hpp"
#include "support/text.hpp"

namespace sycl {
namespace {

namespace runtime = cohort::runtime;

runtime::device& as_gpu(runtime::device& candidate) {
  if (candidate.backend == backend::ext_oneapi_cuda) return candidate;
  throw cohort::error(errc::backend_mismatch, candidate.facts.name,
                      " has no CUDA objects. Compare get_backend() with backend::ext_oneapi_cuda first");
}

}  // namespace

CUstream_st* detail::cuda_stream_of(runtime::queue& owner) {
  as_gpu(owner.target);
  return static_cast<CUstream_st*>(owner.get_executor().share_stream());
}

CUstream_st* detail::cuda_handle(const queue& q) { return cuda_stream_of(*handle_access::state(q)); }
int detail::cuda_handle(const device& target) {
  return as_gpu(*handle_access::state(target)).native_device();
}

CUctx_st* detail::cuda_handle(const context& owner) {
  const std::vector<device> members = owner.get_devices();
  runtime::device& gpu = as_gpu(*handle_access::state(members.front()));
  if (members.size() == 1) return static_cast<CUctx_st*>(gpu.native_context());
  // A rank's default context holds every GPU, but its queues are on its own.
  runtime::device* const own = runtime::gpu_of_this_rank();
  for (const device& each : members) {
    if (handle_access::state(each) == own) return static_cast<CUctx_st*>(own->native_context());
  }
  throw exception(errc::invalid, "each GPU has a CUDA context of its own: ask a context of one device");
}

backend interop_handle::get_backend() const noexcept { return owner_->target.backend; }
int interop_handle::cuda_device() const { return as_gpu(owner_->target).native_device(); }

CUctx_st* interop_handle::cuda_context() const {
  return static_cast<CUctx_st*>(as_gpu(owner_->target).native_context());
}

unsigned long long interop_handle::cuda_address(const void* address) const {
  as_gpu(owner_->target);
  return reinterpret_cast<std::uintptr_t>(address);
}

}  // namespace sycl
