#include "backends/cuda/gpu_clock.hpp"

#include <algorithm>
#include <cmath>
#include <cohort/target/location.hpp>
#include <utility>

namespace cohort::cuda {
namespace {

// In nanoseconds.
/// Crystals differ by some tens of parts in a million, which comes to a microsecond or two in this time.
constexpr std::uint64_t comparison_period = 50'000'000;
/// An idle stream can be stuck behind another's kernel, and a submission must not wait for that.
constexpr std::uint64_t patience = 500'000;
/// Up to here a float of milliseconds is right to 30 ns.
constexpr std::int64_t exact_distance = 1'000'000'000;

constexpr std::size_t most_anchors = 1024;

std::int64_t between(const shared_event& from, const shared_event& to) {
  float milliseconds = 0;
  check(driver.cuEventElapsedTime(&milliseconds, from.get(), to.get()), "reading a command's time");
  return std::llround(static_cast<double>(milliseconds) * 1e6);
}

std::uint64_t measured_from(const gpu_clock::anchor& known, const shared_event& event) {
  return known.time + static_cast<std::uint64_t>(between(known.event, event));
}

}  // namespace

CUevent new_event(bool is_timed) {
  CUevent made = nullptr;
  check(driver.cuEventCreate(&made, is_timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING),
        "creating an event");
  return made;
}

shared_event record_event(CUstream stream, bool is_timed) {
  shared_event event(new_event(is_timed), [](CUevent dropped) { driver.cuEventDestroy(dropped); });
  check(driver.cuEventRecord(event.get(), stream), "recording an event");
  return event;
}

gpu_clock::anchor gpu_clock::recent_anchor() {
  const std::lock_guard lock(mutex_);
  if (stream_ == nullptr) check(driver.cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING), "creating a stream");
  if (!last_compared_.event) {
    // The first answers are slow, which would leave the time in doubt.
    for (int round = 0; round < 4; ++round) {
      const std::uint64_t before = target::device_clock();
      const shared_event event = record_event(stream_, true);
      check(driver.cuEventSynchronize(event.get()), "starting the profiling clock");
      last_attempt_ = target::device_clock();
      if (last_attempt_ - before >= quickest_answer_) continue;
      quickest_answer_ = last_attempt_ - before;
      last_compared_ = {last_attempt_, event};
    }
    add(last_compared_);
  }
  if (target::device_clock() - last_attempt_ > comparison_period) compare_clocks();
  return last_compared_;
}

void gpu_clock::compare_clocks() {
  const std::uint64_t before = last_attempt_ = target::device_clock();
  const shared_event event = record_event(stream_, true);
  // The way to the GPU is longer than the way back, so the event's time is nearly that of the last "not yet".
  std::uint64_t not_yet = before;
  for (std::uint64_t asked = before; driver.cuEventQuery(event.get()) == CUDA_ERROR_NOT_READY;) {
    not_yet = std::exchange(asked, target::device_clock());
    if (asked - before > patience) return;
  }
  const std::uint64_t after = target::device_clock();
  quickest_answer_ = std::min(quickest_answer_, after - before);

  // The GPU's own count stands as far as the host's clock allows, so that most anchors cause no step. A lead
  // beyond any drift means that the host's clock stood still, as in a suspend, and there is no going back.
  const std::uint64_t counted = measured_from(last_compared_, event);
  const bool has_host_paused = counted > after + exact_distance + (counted - last_compared_.time) / 100;
  const std::uint64_t time =
      has_host_paused ? counted
                      : std::clamp(counted, std::max(not_yet, before + quickest_answer_ / 2), after);
  last_compared_ = {std::max({time, latest_given_ + 1, anchors_.rbegin()->first + 1}), event};
  add(last_compared_);
}

void gpu_clock::add(const anchor& known) {
  anchors_.emplace(known.time, known.event);
  if (anchors_.size() > most_anchors) anchors_.erase(anchors_.begin());
}

std::uint64_t gpu_clock::time_of(const shared_event& event, const anchor& earlier) {
  // The anchors on either side. The first guess may be a few out.
  auto next = anchors_.upper_bound(measured_from(earlier, event));
  while (next != anchors_.end() && between(next->second, event) >= 0) ++next;
  const auto is_one_before = [&] {
    return next != anchors_.begin() && std::prev(next)->first > earlier.time;
  };
  while (is_one_before() && between(std::prev(next)->second, event) < 0) --next;
  const anchor previous = is_one_before() ? anchor{std::prev(next)->first, std::prev(next)->second} : earlier;

  std::int64_t distance = between(previous.event, event);
  std::uint64_t time = previous.time + static_cast<std::uint64_t>(distance);
  if (next != anchors_.end()) {
    const std::int64_t until = distance > exact_distance ? between(event, next->second) : distance;
    if (until < distance) time = next->first - static_cast<std::uint64_t>(distance = until);
    time = std::max(previous.time, std::min(time, next->first));
  }
  // Far into a backlog, an event becomes the anchor of its neighbours.
  if (distance > exact_distance) add({time, event});
  return time;
}

std::pair<std::uint64_t, std::uint64_t> gpu_clock::times_of(const shared_event& start,
                                                            const shared_event& end, const anchor& earlier,
                                                            std::uint64_t not_before) {
  const std::lock_guard lock(mutex_);
  const std::uint64_t counted = time_of(start, earlier);
  const std::uint64_t start_time = std::max(counted, not_before);
  // A start before its submission shows that the GPU's clock has fallen behind. All that follows moves with
  // it, unless some of that has its time already: then the command is cut short, and the order stands.
  const auto next = anchors_.upper_bound(counted);
  if (counted < start_time && counted >= latest_given_ &&
      (next == anchors_.end() || start_time < next->first))
    add({start_time, start});
  // A step forward at an anchor is no part of the command.
  const std::uint64_t end_time =
      std::max(start_time, std::min(time_of(end, earlier), measured_from({start_time, start}, end)));
  latest_given_ = std::max(latest_given_, end_time);
  return {start_time, end_time};
}

}  // namespace cohort::cuda
