#include "backends/cuda/specialise/trial.hpp"

namespace cohort::cuda {
namespace {

constexpr std::size_t launches_for_a_pair = 6;
constexpr std::size_t pairs_for_a_verdict = 5;
constexpr float worth_keeping = 0.98F;
// Two pairs that agree on one of these are enough.
constexpr float clearly_faster = 0.92F;
constexpr float clearly_slower = 1.04F;

}  // namespace

std::optional<float> timed_launch::microseconds() const {
  float milliseconds = 0;
  const CUresult result = driver.cuEventElapsedTime(&milliseconds, start.get(), end.get());
  if (result == CUDA_ERROR_NOT_READY) return std::nullopt;
  return result == CUDA_SUCCESS ? 1000 * milliseconds : 0;
}

trial::turn trial::next_turn() {
  // The very first may find the caches cold.
  const std::size_t place = launches_++ % launches_for_a_pair;
  if (place == 0 || place > 2 || ratios.size() + running_.size() / 2 >= pairs_for_a_verdict)
    return turn::general;
  if (place == 1) version_leads_ = (ratios.size() + running_.size() / 2) % 2 == 1;
  return (place == 1) == version_leads_ ? turn::timed_version : turn::timed_general;
}

bool trial::collect() {
  const std::size_t before = ratios.size();
  while (running_.size() >= 2) {
    const std::optional<float> second = std::next(running_.begin())->microseconds();
    const std::optional<float> first = second ? running_.front().microseconds() : std::nullopt;
    if (!first || !second) break;
    const bool version_led = running_.front().is_of_version;
    running_.pop_front();
    if (running_.front().is_of_version == version_led) continue;  // Its partner failed, or is late.
    running_.pop_front();
    if (*first <= 0 || *second <= 0) {
      ratios.push_back(1);
    } else {
      ratios.push_back(version_led ? *first / *second : *second / *first);
    }
  }
  return ratios.size() != before;
}

float trial::median() const {
  std::vector<float> sorted = ratios;
  std::ranges::sort(sorted);
  return sorted[sorted.size() / 2];
}

verdict trial::outcome() const {
  if (ratios.size() < 2) return verdict::open;
  if (std::ranges::max(ratios) < clearly_faster) return verdict::keep;
  if (std::ranges::min(ratios) > clearly_slower) return verdict::drop;
  if (ratios.size() < pairs_for_a_verdict) return verdict::open;
  return median() < worth_keeping ? verdict::keep : verdict::drop;
}

}  // namespace cohort::cuda
