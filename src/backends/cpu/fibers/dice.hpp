// Every choice of a seeded schedule. They depend on nothing but the seed and the choices before them.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "backends/cpu/launch/kernel_run.hpp"

namespace cohort::cpu {

class dice {
 public:
  static constexpr std::size_t most_resident_groups = 4;

  explicit dice(std::uint64_t seed) : state_(seed), key_(roll()) {
    // Some faults need a fine interleaving, and others one sub-group or work-group far ahead of the rest.
    sub_group_stay_ = std::uint32_t{1} << (below(3) * 5);
    work_group_stay_ = std::uint32_t{2} << (below(3) * 5);
  }

  std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>((roll() >> 32) * bound >> 32); }

  bool leaves_sub_group() { return below(sub_group_stay_) == 0; }
  bool leaves_work_group() { return below(work_group_stay_) == 0; }
  bool migrates() { return below(16) == 0; }

  /// A third of the ids are never given.
  std::uint32_t core() {
    const std::uint32_t choice = below(seeded_core_bound / 3 * 2);
    return choice / 2 * 3 + static_cast<std::uint32_t>((key_ % 3 + 1 + choice % 2) % 3);
  }

  /// How many atomic reads the next work-item gets. Mostly few, but enough on average to get a spin along.
  std::uint32_t atomics_until_yield() { return below(below(4) == 0 ? 1024 : 3); }

  /// A permutation of the numbers below `count` that takes no memory: it scrambles the bits, one to one,
  /// until the result is in range.
  std::size_t shuffled(std::size_t index, std::size_t count) const {
    const auto bits = static_cast<int>(std::bit_width(count));
    const std::uint64_t mask = UINT64_MAX >> (64 - bits);
    do {
      for (int round = 0; round < 3; ++round) {
        index = (index * 0x9E3779B97F4A7C15 + std::rotr(key_, 21 * round)) & mask;
        index ^= index >> (bits / 2 + 1);
      }
    } while (index >= count);
    return index;
  }

 private:
  /// SplitMix64.
  std::uint64_t roll() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

  std::uint64_t state_;
  std::uint64_t key_;
  std::uint32_t sub_group_stay_;
  std::uint32_t work_group_stay_;
};

}  // namespace cohort::cpu
