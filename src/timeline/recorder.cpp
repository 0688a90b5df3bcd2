// Gives each launch room for its records in its device's memory, and collects them all when the process
// exits.
#include <cerrno>
#include <chrono>
#include <cohort/target/location.hpp>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <utility>

#include "runtime/process_exit.hpp"
#include "runtime/rank.hpp"
#include "runtime/text.hpp"
#include "runtime/timeline_recorder.hpp"
#include "timeline/summary.hpp"
#include "timeline/writers.hpp"

namespace cohort::runtime {
namespace {

using target::group_record;
using target::span_log;
using target::span_record;

struct device_buffer {
  device* runner;
  clock_reading clock;
  group_record* groups;
  span_log* spans;
  std::uint32_t groups_used = 0;
};

struct launch_entry {
  const kernel_record* kernel;
  std::uint32_t device;
  std::uint32_t work_group_size;
  std::uint32_t first_record;
  std::uint32_t records;
};

template <class T>
T* allocate_zeros(device& runner, std::size_t count) {
  void* const memory = runner.allocate(sycl::usm::alloc::device, count * sizeof(T));
  if (memory == nullptr) {
    throw error(sycl::errc::memory_allocation, runner.facts.name, " has no room for a timeline buffer of ",
                count * sizeof(T), " bytes. Lower COHORT_TIMELINE_RECORDS");
  }
  runner.zero_now(memory, count * sizeof(T));
  return static_cast<T*>(memory);
}

template <class T>
std::vector<T> fetch(device& runner, const T* items, std::size_t count) {
  std::vector<T> copy(count);
  if (count != 0) runner.copy_now(copy.data(), items, count * sizeof(T));
  return copy;
}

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

/// run.html becomes run.rank3.html.
std::string path_for(const std::optional<rank>& self) {
  std::string path = the_settings().timeline_path;
  if (self) path.insert(path.rfind('.'), text(".rank", self->in_job));
  return path;
}

class recorder final : public timeline_recorder {
 public:
  recorder() : path_(path_for(rank_)), file_(path_, std::ios::binary) {
    if (!file_) {
      throw error(sycl::errc::invalid, "COHORT_TIMELINE: cannot write ", path_, " (", std::strerror(errno),
                  "). Name a writable place");
    }
    run_last_at_exit([this] { finish(); });
  }

  target::timeline_slots reserve(device& runner, const kernel_record& kernel,
                                 const launch_plan& plan) override {
    const std::lock_guard lock(mutex_);
    const std::uint32_t index = index_of(runner);
    device_buffer& buffer = buffers_[index];
    const auto records =
        static_cast<std::uint32_t>(std::min<std::size_t>(plan.group_count(), capacity_ - buffer.groups_used));
    dropped_groups_ += plan.group_count() - records;
    const std::uint32_t first = std::exchange(buffer.groups_used, buffer.groups_used + records);
    // A launch with no room gets no entry, so memory stays bounded; its spans count as dropped.
    if (records == 0) return {nullptr, buffer.spans, 0, UINT32_MAX};
    launches_.push_back({&kernel, index, static_cast<std::uint32_t>(plan.group_size()), first, records});
    return {buffer.groups + first, buffer.spans, records, static_cast<std::uint32_t>(launches_.size() - 1)};
  }

 private:
  std::uint32_t index_of(device& runner) {
    for (std::uint32_t i = 0; i < buffers_.size(); ++i) {
      if (buffers_[i].runner == &runner) return i;
    }
    const std::size_t span_capacity = (capacity_ + 3) / 4;
    const span_log empty{0, span_capacity, allocate_zeros<span_record>(runner, span_capacity)};
    auto* const spans = allocate_zeros<span_log>(runner, 1);
    runner.copy_now(spans, &empty, sizeof empty);
    buffers_.push_back(
        {&runner, runner.read_clock(), allocate_zeros<group_record>(runner, capacity_), spans});
    return static_cast<std::uint32_t>(buffers_.size() - 1);
  }

  void collect_groups(timeline_data::trace& recorded) const {
    std::vector<std::vector<group_record>> records;
    for (const device_buffer& buffer : buffers_) {
      const auto& facts = buffer.runner->facts;
      recorded.devices.push_back({facts.name, facts.max_compute_units, buffer.clock.step});
      records.push_back(fetch(*buffer.runner, buffer.groups, buffer.groups_used));
    }
    for (const launch_entry& entry : launches_) {
      auto& launch = recorded.launches.emplace_back(
          timeline_data::launch{kernel_name(*entry.kernel), entry.device, entry.work_group_size, {}, {}});
      const std::uint64_t shift = buffers_[entry.device].clock.device_minus_host;
      for (std::uint32_t id = 0; id < entry.records; ++id) {
        const group_record& record = records[entry.device][entry.first_record + id];
        if (record.last_end == 0) continue;  // Its kernel was stopped by an error.
        // Another sub-group may have finished before the first one stamped the start.
        const std::uint64_t first_end = ~record.first_end_complement;
        launch.work_groups.push_back({id, record.core, std::min(record.start, first_end) - shift,
                                      first_end - shift, record.last_end - shift});
      }
    }
  }

  static void collect_spans(const device_buffer& buffer, timeline_data::trace& recorded) {
    const span_log log = fetch(*buffer.runner, buffer.spans, 1).front();
    const std::uint64_t kept = std::min(log.used, log.capacity);
    recorded.dropped_spans += log.used - kept;
    std::map<const char*, std::uint32_t> names;
    for (const span_record& span : fetch(*buffer.runner, log.records, kept)) {
      if (span.launch >= recorded.launches.size()) {
        ++recorded.dropped_spans;
        continue;
      }
      const auto [name, is_new] =
          names.emplace(span.name, static_cast<std::uint32_t>(recorded.span_names.size()));
      if (is_new) {
        const std::vector<char> bytes = fetch(*buffer.runner, span.name, span.name_bytes);
        recorded.span_names.emplace_back(bytes.begin(), bytes.end());
      }
      const std::uint64_t shift = buffer.clock.device_minus_host;
      recorded.launches[span.launch].spans.push_back(
          {name->second, span.core, span.work_group, span.start - shift, span.end - shift});
    }
  }

  void finish() {
    const std::lock_guard lock(mutex_);
    try {
      timeline_data::trace recorded;
      recorded.dropped_work_groups = dropped_groups_;
      if (rank_) recorded.rank = rank_->in_job;
      collect_groups(recorded);
      for (const device_buffer& buffer : buffers_) collect_spans(buffer, recorded);
      move_origin_to_first_start(recorded);
      path_.ends_with(".json") ? write_chrome_trace(recorded, file_) : write_page(recorded, file_);
      file_.close();
      if (!file_) throw std::runtime_error(std::strerror(errno));
      std::fprintf(stderr, "cohort: wrote the timeline to %s\n%s", path_.c_str(), describe(recorded).c_str());
      if (recorded.dropped_work_groups + recorded.dropped_spans != 0) {
        std::fprintf(stderr, "Raise COHORT_TIMELINE_RECORDS (now %u) to keep them.\n", capacity_);
      }
    } catch (const std::exception& failure) {
      fail_process(text("could not write the timeline to ", path_, ": ", failure.what()));
    }
  }

  const std::optional<rank> rank_ = this_rank();
  const std::string path_;
  const std::uint32_t capacity_ = the_settings().timeline_records;
  std::ofstream file_;
  std::mutex mutex_;
  std::vector<device_buffer> buffers_;
  std::vector<launch_entry> launches_;
  std::uint64_t dropped_groups_ = 0;
};

}  // namespace

timeline_recorder& the_timeline_recorder() {
  static auto* const only = new recorder;
  return *only;
}

}  // namespace cohort::runtime
