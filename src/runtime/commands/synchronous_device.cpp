#include "runtime/commands/synchronous_device.hpp"

#include "runtime/commands/queue.hpp"
#include "runtime/device_globals.hpp"
#include "runtime/host_threads.hpp"
#include "support/text.hpp"

namespace cohort::runtime {
namespace {

using sycl::detail::operation;
using sycl::detail::operation_kind;

/// Gives a kernel with reductions its memory, for as long as the result lives.
std::shared_ptr<void> provide_scratch(device& runner, const sycl::detail::kernel_launch& launch,
                                      std::size_t groups) {
  if (launch.scratch == nullptr) return nullptr;
  constexpr std::size_t alignment = device::allocation_alignment;
  const std::size_t counter_bytes =
      (sycl::detail::reduction_scratch::counter_bytes(groups) + alignment - 1) / alignment * alignment;
  const std::size_t bytes = counter_bytes + 2 * groups * launch.partial_bytes;
  void* const memory = runner.allocate(sycl::usm::alloc::device, bytes);
  if (memory == nullptr) {
    throw error(sycl::errc::memory_allocation, runner.facts.name, " lacks ", bytes,
                " bytes for a reduction's partial results. Use fewer work-groups, or free some memory");
  }
  std::shared_ptr<void> owner(memory,
                              [&runner](void* start) { runner.release(sycl::usm::alloc::device, start); });
  runner.zero_now(memory, counter_bytes);
  *launch.scratch = {static_cast<std::uint32_t*>(memory), static_cast<std::byte*>(memory) + counter_bytes};
  return owner;
}

}  // namespace

class synchronous_device::submitter final : public executor {
 public:
  explicit submitter(synchronous_device& runner) : runner_(runner) {}
  void start(std::shared_ptr<command> ready) override { runner_.add(std::move(ready)); }
  void drain() override {}  // A command has run by the time it settles.

 private:
  synchronous_device& runner_;
};

std::unique_ptr<executor> synchronous_device::make_executor(queue_options,
                                                            const std::shared_ptr<error_log>&) {
  return std::make_unique<submitter>(*this);
}

void synchronous_device::add(std::shared_ptr<command> ready) {
  std::unique_lock<std::mutex> lock(mutex_);
  if (std::exchange(generation_, fork_generation()) != fork_generation()) ready_.clear();  // The parent's.
  ready_.push_back(std::move(ready));
  if (ready_.size() > 1) return;
  lock.unlock();
  run_runtime_task([this] { run_oldest(); });
}

// One command to a task, since the thread may have kept for itself a transfer that this command made ready.
void synchronous_device::run_oldest() {
  std::unique_lock<std::mutex> lock(mutex_);
  const std::shared_ptr<command> oldest = ready_.front();
  lock.unlock();
  oldest->begin_running();
  try {
    run(oldest->work, oldest->plan);
  } catch (...) {
    oldest->owner->errors->add(std::current_exception());
  }
  lock.lock();
  ready_.pop_front();
  const bool has_more = !ready_.empty();
  lock.unlock();
  oldest->settle();
  if (has_more) run_runtime_task([this] { run_oldest(); });
}

void synchronous_device::run(const operation& work, const launch_plan& plan) {
  if (work.kind == operation_kind::kernel) {
    const std::shared_ptr<void> scratch = provide_scratch(*this, work.launch, plan.group_count());
    return run_kernel(work.launch, work.payload.get(), plan);
  }
  if (work.kind != operation_kind::copy && work.kind != operation_kind::fill) return;
  if (work.bytes != 0) write(work, work.destination, work.source, work.bytes);
  for (const sycl::detail::strided_rows& rows : work.rows) {
    for (std::size_t row = 0; row < rows.count; ++row) {
      write(work, rows.destination + row * rows.destination_pitch, rows.source + row * rows.source_pitch,
            rows.bytes);
    }
  }
}

void synchronous_device::write(const operation& work, void* destination, const void* source,
                               std::size_t bytes) {
  if (work.kind == operation_kind::fill)
    return fill_now(destination, work.payload.get(), work.pattern_bytes, bytes);
  // The host's object is the variable only for the host's code.
  if (platform->image_format != nullptr &&
      (device_global_holding(destination) != nullptr || device_global_holding(source) != nullptr))
    refuse("copies of a device_global");
  copy_now(destination, source, bytes);
}

}  // namespace cohort::runtime
