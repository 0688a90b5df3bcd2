// Gives each launch room for its records in its device's memory, and writes them out when the process ends.
#include <unistd.h>

#include <chrono>
#include <cohort/target/location.hpp>
#include <deque>
#include <map>
#include <utility>

#include "runtime/host_threads.hpp"
#include "runtime/kernel_text.hpp"
#include "runtime/process/exit.hpp"
#include "runtime/timeline_recorder.hpp"
#include "support/fork.hpp"
#include "support/rank.hpp"
#include "support/signals.hpp"
#include "support/text.hpp"
#include "timeline/format/summary.hpp"
#include "timeline/format/whole_file.hpp"
#include "timeline/record/device_log.hpp"
#include "timeline/record/fatal_signals.hpp"

namespace cohort::runtime {
namespace {

using clock = std::chrono::steady_clock;

struct launch_entry {
  std::uint32_t kernel;  ///< Index into the kernels' names.
  std::uint32_t device;
  std::uint32_t work_group_size;
  std::uint32_t first_record;
  std::uint32_t records;
};

void move_origin_to_first_start(timeline_data::trace& recorded) {
  std::uint64_t origin = UINT64_MAX;
  for (const timeline_data::launch& each : recorded.launches) {
    for (const auto& group : each.work_groups) origin = std::min(origin, group.start);
    for (const auto& span : each.spans) origin = std::min(origin, span.start);
  }
  if (origin == UINT64_MAX) return;
  shift_times(recorded, 0 - origin);
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  recorded.origin_since_1970 = static_cast<std::uint64_t>(now.count()) - (target::device_clock() - origin);
}

/// run.html becomes run.rank3.html, and in a forked child run.pid1234.html.
std::string path_for(const std::optional<rank>& self) {
  std::string path = the_settings().timeline_path;
  if (self) path.insert(path.rfind('.'), text(".rank", self->in_job));
  if (fork_generation() != 0) path.insert(path.rfind('.'), text(".pid", getpid()));
  return path;
}

/// Not through stdio, whose lock a thread that crashed may hold.
void print(const std::string& lines) { dprintf(STDERR_FILENO, "%s", lines.c_str()); }

/// What one process has recorded.
class recording {
 public:
  recording() {
    try {
      timeline_data::check_replaceable(path_);
    } catch (const std::system_error& failure) {
      throw error(sycl::errc::invalid, "COHORT_TIMELINE: cannot write ", path_, " (",
                  failure.code().message(), "). Name a writable place");
    }
  }

  target::timeline_slots reserve(device& runner, const kernel_record& kernel, const launch_plan& plan) {
    save_from_gpus();
    const std::uint32_t index = index_of(runner);
    launch_entry entry{name_of(kernel), index, static_cast<std::uint32_t>(plan.group_size()), 0, 0};
    const target::timeline_slots slots = logs_[index].reserve(
        plan.group_count(), static_cast<std::uint32_t>(launches_.size()), entry.first_record);
    entry.records = slots.group_capacity;
    dropped_groups_ += plan.group_count() - entry.records;
    // A launch with no room gets no entry, so memory stays bounded; its spans count as dropped.
    if (entry.records != 0) launches_.push_back(entry);
    is_file_final_ = false;
    return slots;
  }

  /// A kernel that faults takes all of a GPU's memory with it. So the records are copied as the run goes, in
  /// a hundredth of its time.
  void save_from_gpus() {
    const clock::time_point start = clock::now();
    if (is_exiting() || saving_time_ > std::chrono::milliseconds(10) + (start - begun_) / 100) return;
    for (device_log& log : logs_) {
      if (!log.runner.is_host) try_to(&device_log::read_recent, log);
    }
    saving_time_ += clock::now() - start;
  }

  void forget_addresses() {
    kernel_at_.clear();
    for (device_log& log : logs_) {
      try_to(&device_log::read_all, log);
      log.forget_addresses();
    }
  }

  /// Unless the queues have emptied, a later call may have more to write.
  void write(bool have_queues_emptied) {
    if (is_file_final_) return;
    is_file_final_ = have_queues_emptied;
    try {
      std::string notes;
      for (device_log& log : logs_) {
        if (try_to(&device_log::read_all, log)) continue;
        notes += text(log.runner.facts.name, " was lost, so its last records may be missing.\n");
      }
      const timeline_data::trace recorded = collect();
      timeline_data::replace_file(path_, recorded);
      if (recorded.dropped_work_groups + recorded.dropped_spans != 0)
        notes += text("Raise COHORT_TIMELINE_RECORDS (now ", capacity_, ") to keep them.\n");
      print(text("cohort: wrote the timeline ", have_queues_emptied ? "" : "so far ", "to ", path_, '\n',
                 describe(recorded), notes));
    } catch (const std::exception& failure) {
      fail_process(text("could not write the timeline to ", path_, ": ", failure.what()));
    }
  }

 private:
  static bool try_to(void (device_log::*read)(), device_log& log) try {
    (log.*read)();
    return true;
  } catch (const sycl::exception&) {
    return false;  // The device's queues report the cause.
  }

  std::uint32_t index_of(device& runner) {
    for (std::uint32_t i = 0; i < logs_.size(); ++i) {
      if (&logs_[i].runner == &runner) return i;
    }
    logs_.emplace_back(runner, capacity_);
    return static_cast<std::uint32_t>(logs_.size() - 1);
  }

  std::uint32_t name_of(const kernel_record& kernel) {
    if (const auto found = kernel_at_.find(&kernel); found != kernel_at_.end()) return found->second;
    kernel_names_.push_back(kernel_name(kernel));
    return kernel_at_[&kernel] = static_cast<std::uint32_t>(kernel_names_.size() - 1);
  }

  timeline_data::trace collect() const {
    timeline_data::trace recorded;
    recorded.dropped_work_groups = dropped_groups_;
    if (rank_) recorded.rank = rank_->in_job;
    for (const launch_entry& entry : launches_) recorded.launches.push_back(collect_groups(entry));
    for (const device_log& log : logs_) {
      recorded.devices.push_back({log.runner.facts.name, log.runner.core_count(), log.clock.step});
      collect_spans(log, recorded);
    }
    move_origin_to_first_start(recorded);
    return recorded;
  }

  timeline_data::launch collect_groups(const launch_entry& entry) const {
    timeline_data::launch launch{kernel_names_[entry.kernel], entry.device, entry.work_group_size, {}, {}};
    const device_log& log = logs_[entry.device];
    const std::uint64_t shift = log.clock.device_minus_host;
    for (std::uint32_t id = 0; id < entry.records && entry.first_record + id < log.groups.size(); ++id) {
      const target::group_record& record = log.groups[entry.first_record + id];
      // Its kernel was stopped, or is still running.
      if (record.last_end == 0 || record.first_end_complement == 0 || record.start == 0) continue;
      // Another sub-group may have finished before the first one stamped the start.
      const std::uint64_t first_end = ~record.first_end_complement;
      launch.work_groups.push_back({id, record.core, std::min(record.start, first_end) - shift,
                                    first_end - shift, record.last_end - shift});
    }
    return launch;
  }

  static void collect_spans(const device_log& log, timeline_data::trace& recorded) {
    recorded.dropped_spans += log.dropped_spans;
    const auto first_name = static_cast<std::uint32_t>(recorded.span_names.size());
    recorded.span_names.insert(recorded.span_names.end(), log.span_names.begin(), log.span_names.end());
    const std::uint64_t shift = log.clock.device_minus_host;
    for (const auto& [span, name] : log.spans) {
      if (span.end == 0 || span.start == 0) continue;
      if (span.launch >= recorded.launches.size()) {
        ++recorded.dropped_spans;
        continue;
      }
      recorded.launches[span.launch].spans.push_back(
          {first_name + name, span.core, span.work_group, span.start - shift, span.end - shift});
    }
  }

  const std::optional<rank> rank_ = this_rank();
  const std::string path_ = path_for(rank_);
  const std::uint32_t capacity_ = the_settings().timeline_records;
  std::deque<device_log> logs_;
  std::vector<launch_entry> launches_;
  std::vector<std::string> kernel_names_;
  std::map<const kernel_record*, std::uint32_t> kernel_at_;
  std::uint64_t dropped_groups_ = 0;
  bool is_file_final_ = true;
  const clock::time_point begun_ = clock::now();
  clock::duration saving_time_{};
};

class recorder final : public timeline_recorder {
 public:
  target::timeline_slots reserve(device& runner, const kernel_record& kernel,
                                 const launch_plan& plan) override {
    const outside_signals_blocked while_locked;
    const std::lock_guard lock(mutex_);
    if (current_ == nullptr) begin();
    return current_->reserve(runner, kernel, plan);
  }

  void forget_addresses() override { visit(&recording::forget_addresses); }

 private:
  void begin() {
    auto made = std::make_unique<recording>();
    save_before_fatal_signals(
        {write_so_far, [] { process_wide<recorder>().visit(&recording::save_from_gpus); }});
    if (active_timeline_recorder.exchange(this) == nullptr)
      run_last_at_exit([this] { visit([](recording& all) { all.write(true); }); });
    current_ = made.release();
  }

  void visit(const std::function<void(recording&)>& act) {
    const outside_signals_blocked while_locked;
    const std::lock_guard lock(mutex_);
    if (current_ != nullptr) act(*current_);
  }

  /// A signal from outside never stops the thread that has the lock, but a crash may.
  static void write_so_far() {
    auto& self = process_wide<recorder>();
    std::unique_lock<std::mutex> lock(self.mutex_, std::defer_lock);
    if (poll_until([&] { return lock.try_lock(); }, std::chrono::seconds(5)) && self.current_ != nullptr)
      self.current_->write(false);
  }

  // A forked child leaves its parent's records and file alone.
  fork_safe_mutex mutex_{{.in_child = [] { process_wide<recorder>().current_ = nullptr; }}};
  recording* current_ = nullptr;
};

}  // namespace

timeline_recorder& the_timeline_recorder() { return process_wide<recorder>(); }

}  // namespace cohort::runtime
