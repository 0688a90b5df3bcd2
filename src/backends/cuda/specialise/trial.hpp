// Whether a version is faster than the general code. Neighbouring launches of the program itself are
// compared, since a kernel cannot be run once more than it was asked to.
#pragma once

#include <list>
#include <optional>

#include "backends/cuda/gpu_clock.hpp"
#include "backends/cuda/specialise/records.hpp"

namespace cohort::cuda {

struct timed_launch {
  shared_event start;
  shared_event end;
  bool is_of_version;

  /// Nothing while it runs. Zero if the driver cannot tell.
  std::optional<float> microseconds() const;
};

class trial {
 public:
  enum class turn { general, timed_general, timed_version };

  /// Most launches run the general code, so that a slow version costs little.
  turn next_turn();
  void add(timed_launch launch) { running_.push_back(std::move(launch)); }
  /// Adds the ratio of each pair that has ended. False if there was none.
  bool collect();
  verdict outcome() const;
  float median() const;

  std::vector<float> ratios;

 private:
  std::list<timed_launch> running_;
  std::size_t launches_ = 0;
  bool version_leads_ = false;
};

}  // namespace cohort::cuda
