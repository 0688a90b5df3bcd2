#include "runtime/executor.hpp"

#include "runtime/device.hpp"
#include "support/assert.hpp"

namespace cohort::runtime {

std::pair<std::uint64_t, std::uint64_t> device_event::times() { source.refuse("profiling"); }

std::shared_ptr<device_event> executor::start_directly(const sycl::detail::operation&, launch_plan&, bool) {
  COHORT_ASSERT(false, "an executor that can start directly overrides start_directly");
  return nullptr;
}

bool executor::is_drained() {
  throw sycl::exception(sycl::errc::feature_not_supported,
                        "this queue's back end cannot tell whether it is empty. Ask an event for its status");
}

std::uintptr_t executor::native_queue() {
  throw sycl::exception(sycl::errc::feature_not_supported,
                        "this queue's back end has no native queue. Submit the work through SYCL");
}

}  // namespace cohort::runtime
