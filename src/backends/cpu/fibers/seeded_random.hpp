// Random numbers that depend on nothing but a seed, whatever the machine or the standard library.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace cohort::cpu {

/// SplitMix64.
class seeded_random {
 public:
  explicit seeded_random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

  std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>((next() >> 32) * bound >> 32); }
  bool one_in(std::uint32_t times) { return below(times) == 0; }

 private:
  std::uint64_t state_;
};

/// A permutation of the numbers below `count` that takes no memory: it scrambles the bits, one to one, until
/// the result is in range.
inline std::size_t permute(std::size_t index, std::size_t count, std::uint64_t key) {
  const auto bits = static_cast<int>(std::bit_width(count));
  const std::uint64_t mask = UINT64_MAX >> (64 - bits);
  do {
    for (int round = 0; round < 3; ++round) {
      index = (index * 0x9E3779B97F4A7C15 + std::rotr(key, 21 * round)) & mask;
      index ^= index >> (bits / 2 + 1);
    }
  } while (index >= count);
  return index;
}

}  // namespace cohort::cpu
