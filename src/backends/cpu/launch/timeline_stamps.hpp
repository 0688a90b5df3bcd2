// Fills in a work-group's record on the timeline, if it has one.
#pragma once

#include <cohort/target/launch.hpp>
#include <cohort/target/location.hpp>

namespace cohort::cpu {

class timeline_stamps {
 public:
  timeline_stamps() = default;
  timeline_stamps(const target::timeline_slots& slots, std::size_t group)
      : record_(group < slots.group_capacity ? &slots.groups[group] : nullptr) {}

  bool is_recorded() const { return record_ != nullptr; }
  bool awaits_first_end() const { return is_recorded() && record_->first_end_complement == 0; }

  // Of each of these two, only the first call counts.
  void stamp_start() {
    if (!is_recorded() || record_->start != 0) return;
    record_->core = target::core_id();
    record_->start = target::device_clock();
  }
  void stamp_first_end() {
    if (awaits_first_end()) record_->first_end_complement = ~target::device_clock();
  }

  void stamp_last_end() {
    if (is_recorded()) record_->last_end = target::device_clock();
  }

 private:
  target::group_record* record_ = nullptr;
};

}  // namespace cohort::cpu
