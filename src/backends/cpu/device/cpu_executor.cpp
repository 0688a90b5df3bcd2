#include "backends/cpu/device/cpu_executor.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "backends/cpu/check/memory/launch_memory.hpp"
#include "backends/cpu/check/memory/transfers.hpp"
#include "backends/cpu/check/report.hpp"
#include "backends/cpu/launch/aligned_block.hpp"
#include "backends/cpu/launch/kernel_run.hpp"
#include "backends/cpu/vector/vector_layout.hpp"
#include "backends/cpu/worker/worker.hpp"
#include "runtime/commands/queue.hpp"
#include "runtime/settings.hpp"
#include "support/fork.hpp"

namespace cohort::cpu {
namespace {

using runtime::command;
using sycl::detail::operation_kind;

/// Of the cheapest kernel, these take about as long as it does to bring in another worker.
constexpr std::size_t items_worth_a_worker = 4096;

/// Under --check: those whose vector code has given up, and would most likely do so again.
class doubted_kernels {
 public:
  void add(const runtime::kernel_record* kernel) {
    const std::lock_guard lock(mutex_);
    kernels_.insert(kernel);
  }
  bool has(const runtime::kernel_record* kernel) {
    const std::lock_guard lock(mutex_);
    return kernels_.contains(kernel);
  }

 private:
  fork_safe_mutex mutex_;
  std::set<const runtime::kernel_record*> kernels_;
};

class kernel_job final : public job {
 public:
  kernel_job(std::shared_ptr<command> launch, worker_pool& pool) : command_(std::move(launch)), pool_(pool) {
    const sycl::detail::kernel_launch& request = command_->work.launch;
    runtime::device& runner = command_->owner->target;
    run_.seed = runtime::the_settings().seed;
    const std::uint32_t threads = run_.seed ? 1 : pool.size();  // No seed could replay the timing of several.
    run_.plan = command_->plan;
    workers = static_cast<std::uint32_t>(std::min<std::size_t>(threads, run_.cluster_count()));
    needs_every_worker = request.kernel->demands.root_sync;
    kind = request.kernel;
    if (!needs_every_worker)
      workers_at_first = static_cast<std::uint32_t>(
          std::clamp<std::size_t>(command_->plan.work_items / items_worth_a_worker, 1, workers));
    run_.kernel = request.kernel;
    run_.entry = command_->work.payload.get();
    run_.compiled = choose_vector_code(*request.kernel, run_.plan, request.local_memory_bytes != 0);
    if (is_screened() && process_wide<doubted_kernels>().has(request.kernel)) run_.compiled = nullptr;
    run_.local_memory_bytes = request.local_memory_bytes;
    run_.share_among(workers, request.kernel->never_polls);
    run_.slot_bound = runner.location_range(sycl::khr::execution_locations::core_slot);
    run_.lane_bound = runner.location_range(sycl::khr::execution_locations::core_lane);
  }

  void work(std::uint32_t worker_index) override {
    try {
      std::call_once(begun_, [this] { begin(); });
      take_part(run_, worker_index);
    } catch (...) {
      run_.fail(std::current_exception());
    }
  }

  void finish() override {
    try {
      if (is_screened() && run_.monitor && run_.has_failed) return run_again_on_fibers();
      if (run_.monitor && run_.monitor->races) run_.monitor->races->finish(is_screened());
    } catch (...) {
      run_.failure = std::current_exception();
    }
    run_.monitor.reset();
    check::report(run_.found.take(), *run_.kernel, run_.plan, *command_->owner->errors);
    if (run_.failure) command_->owner->errors->add(run_.failure);
    command_->settle();
  }

 private:
  bool is_screened() const { return run_.compiled != nullptr && run_.compiled->is_screen; }

  void run_again_on_fibers() {
    run_.monitor->races->undo();
    run_.monitor.reset();
    process_wide<doubted_kernels>().add(run_.kernel);
    pool_.submit(std::make_shared<kernel_job>(command_, pool_));
  }

  void begin() {
    command_->begin_running();
    if (sycl::detail::reduction_scratch* const scratch = command_->work.launch.scratch) provide(*scratch);
    if (needs_every_worker) {
      const std::size_t bytes = 2 * run_.plan.group_count() * target::max_root_value_bytes;
      run_.plan.info.root_scratch = root_scratch_.at_least(bytes, target::max_root_value_bytes);
    }
    if (!runtime::the_settings().checks) return;
    const std::span entry(static_cast<const std::byte*>(run_.entry), run_.kernel->entry_bytes);
    if (runtime::the_settings().checks_memory) {
      memory_.emplace(*command_, std::vector<check::address_range>{
                                     {run_.entry, command_->work.payload_bytes},
                                     {&run_.plan.info, sizeof run_.plan.info},
                                     {counters_.data(), counters_.size() * sizeof(std::uint32_t)},
                                     {partials_.data(), partials_.size()},
                                     {root_scratch_.data(), root_scratch_.size()}});
    }
    run_.monitor = std::make_unique<check::launch_monitor>(run_.plan, entry, run_.found, workers,
                                                           needs_every_worker, memory_ ? &*memory_ : nullptr);
  }

  void provide(sycl::detail::reduction_scratch& scratch) {
    const std::size_t groups = run_.plan.group_count();
    counters_.resize(scratch.counter_bytes(groups) / sizeof(std::uint32_t));
    scratch = {counters_.data(), partials_.at_least(2 * groups * command_->work.launch.partial_bytes,
                                                    runtime::device::allocation_alignment)};
  }

  std::shared_ptr<command> command_;
  worker_pool& pool_;
  std::once_flag begun_;
  std::vector<std::uint32_t> counters_;
  aligned_block partials_;
  aligned_block root_scratch_;
  std::optional<check::launch_memory> memory_;
  kernel_run run_;
};

/// A copy or a fill, in pieces: runs of about a megabyte, or its sets of rows.
class memory_job final : public job {
 public:
  memory_job(std::shared_ptr<command> transfer, std::uint32_t threads)
      : command_(std::move(transfer)), work_(command_->work) {
    const std::size_t unit = work_.kind == operation_kind::fill ? work_.pattern_bytes : 1;
    piece_bytes_ = std::max<std::size_t>(1, (std::size_t{1} << 20) / unit) * unit;
    pieces_ = work_.rows.empty() ? (work_.bytes - 1) / piece_bytes_ + 1 : work_.rows.size();
    workers = static_cast<std::uint32_t>(std::min<std::size_t>(threads, pieces_));
  }

  void work(std::uint32_t) override {
    std::call_once(begun_, [this] {
      command_->begin_running();
      if (runtime::the_settings().checks_memory && !check::examine_transfer(*command_)) pieces_ = 0;
    });
    for (std::size_t piece = 0; (piece = next_++) < pieces_;) {
      if (work_.rows.empty()) {
        const std::size_t start = piece * piece_bytes_;
        write(static_cast<std::byte*>(work_.destination) + start, work_.source, start,
              std::min(piece_bytes_, work_.bytes - start));
        continue;
      }
      const sycl::detail::strided_rows& rows = work_.rows[piece];
      for (std::size_t row = 0; row < rows.count; ++row)
        write(rows.destination + row * rows.destination_pitch, rows.source, row * rows.source_pitch,
              rows.bytes);
    }
  }

  void finish() override { command_->settle(); }

 private:
  void write(std::byte* to, const void* source, std::size_t source_offset, std::size_t bytes) const {
    if (work_.kind == operation_kind::copy) {
      std::memmove(to, static_cast<const std::byte*>(source) + source_offset, bytes);
    } else if (work_.pattern_bytes == 1) {
      std::memset(to, *static_cast<const unsigned char*>(work_.payload.get()), bytes);
    } else {
      std::memcpy(to, work_.payload.get(), work_.pattern_bytes);
      for (std::size_t done = work_.pattern_bytes; done < bytes; done *= 2)
        std::memcpy(to + done, to, std::min(done, bytes - done));
    }
  }

  std::shared_ptr<command> command_;
  const sycl::detail::operation& work_;
  std::size_t piece_bytes_;
  std::size_t pieces_;
  std::once_flag begun_;
  std::atomic<std::size_t> next_ = 0;
};

}  // namespace

void cpu_executor::start(std::shared_ptr<command> ready) {
  const operation_kind kind = ready->work.kind;
  if (kind == operation_kind::kernel) {
    pool_.submit(std::make_shared<kernel_job>(std::move(ready), pool_));
  } else if ((kind == operation_kind::copy || kind == operation_kind::fill) &&
             (ready->work.bytes != 0 || !ready->work.rows.empty())) {
    pool_.submit(std::make_shared<memory_job>(std::move(ready), pool_.size()));
  } else {
    ready->begin_running();
    ready->settle();
  }
}

}  // namespace cohort::cpu
