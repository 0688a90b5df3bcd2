// What a work-item has learnt through atomics: a vector clock over the whole launch, which is sparse and
// shares its parts with the clocks that it was made from. Passing one on costs about as much as they differ.
#pragma once

#include <cstdint>
#include <memory>

namespace cohort::check {

class vector_clock {
 public:
  vector_clock() = default;

  bool is_empty() const { return root_ == nullptr; }
  bool is_copy_of(const vector_clock& other) const { return root_ == other.root_; }
  /// Zero if nothing is known of `key`.
  std::uint32_t time_of(std::uint64_t key) const;

  // These only ever raise times.
  void learn(std::uint64_t key, std::uint32_t time);
  void learn(const vector_clock& other);

 private:
  struct node;
  using link = std::shared_ptr<const node>;
  static link merge(const link& a, const link& b);

  link root_;
};

}  // namespace cohort::check
