#include "timeline/record/device_log.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace cohort::runtime {
namespace {

using target::span_log;
using target::span_record;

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

}  // namespace

device_log::device_log(device& owner, std::uint32_t capacity)
    : runner(owner),
      clock(owner.read_clock()),
      capacity_(capacity),
      groups_on_device_(allocate_zeros<target::group_record>(owner, capacity)),
      spans_on_device_(allocate_zeros<span_log>(owner, 1)) {
  const std::size_t span_capacity = (capacity + 3) / 4;
  const span_log empty{0, span_capacity, allocate_zeros<span_record>(runner, span_capacity)};
  runner.copy_now(spans_on_device_, &empty, sizeof empty);
}

target::timeline_slots device_log::reserve(std::size_t wanted, std::uint32_t launch, std::uint32_t& first) {
  const auto records = static_cast<std::uint32_t>(std::min<std::size_t>(wanted, capacity_ - groups_used_));
  first = std::exchange(groups_used_, groups_used_ + records);
  if (records == 0) return {nullptr, spans_on_device_, 0, UINT32_MAX};
  return {groups_on_device_ + first, spans_on_device_, records, launch};
}

void device_log::read_all() {
  groups_ended_ = 0;
  read_recent();
}

void device_log::read_recent() {
  groups.resize(groups_used_);
  if (const std::size_t count = groups.size() - groups_ended_; count != 0)
    runner.copy_now(&groups[groups_ended_], groups_on_device_ + groups_ended_, count * sizeof groups[0]);
  while (groups_ended_ < groups.size() && groups[groups_ended_].last_end != 0) ++groups_ended_;
  read_spans();
}

void device_log::read_spans() {
  const span_log log = fetch(runner, spans_on_device_, 1).front();
  const std::vector<span_record> records = fetch(runner, log.records, std::min(log.used, log.capacity));
  dropped_spans = log.used - records.size();
  spans.resize(records.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    const span_record& span = records[i];
    named_span& kept = spans[i];
    if (span.name == nullptr || span.end == 0) continue;
    // A record may have been half written when it was last read.
    if (kept.record.end == 0 || kept.record.name_bytes != span.name_bytes) {
      const std::pair place(span.name, span.name_bytes);
      if (!name_at_.contains(place)) {
        const std::vector<char> bytes = fetch(runner, span.name, span.name_bytes);
        name_at_[place] = static_cast<std::uint32_t>(span_names.size());
        span_names.emplace_back(bytes.begin(), bytes.end());
      }
      kept.name = name_at_[place];
    }
    kept.record = span;
  }
}

void device_log::forget_addresses() { name_at_.clear(); }

}  // namespace cohort::runtime
