#pragma once

#include <cstdint>

#include <sycl/detail/vector_traits.hpp>
#include <sycl/sub_group.hpp>

namespace sycl::ext::oneapi {

/// One bit for each lane of the widest sub-group of the kernel. Bits at or above size() are always 0.
class sub_group_mask {
  using bits_type = std::uint64_t;

  template <class T>
  static constexpr bool is_word_source =
      std::is_integral_v<T> ||
      (sycl::detail::is_marray_v<T> && std::is_integral_v<sycl::detail::element_type_t<T>>);

 public:
  static constexpr std::size_t max_bits = 64;

  class reference {
   public:
    reference(const reference&) = default;
    COHORT_ANYWHERE reference& operator=(bool value) {
      *bits_ = value ? *bits_ | bit_ : *bits_ & ~bit_;
      return *this;
    }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns the bit, which is read first.
    COHORT_ANYWHERE reference& operator=(const reference& other) { return *this = static_cast<bool>(other); }
    COHORT_ANYWHERE operator bool() const { return (*bits_ & bit_) != 0; }
    COHORT_ANYWHERE bool operator~() const { return (*bits_ & bit_) == 0; }
    COHORT_ANYWHERE reference& flip() { return *this = ~*this; }

   private:
    friend sub_group_mask;
    COHORT_ANYWHERE reference(bits_type& bits, bits_type bit) : bits_(&bits), bit_(bit) {}
    bits_type* bits_;
    bits_type bit_;
  };

  COHORT_ANYWHERE sub_group_mask() : sub_group_mask(0ULL) {}
  COHORT_ANYWHERE sub_group_mask(unsigned long long value)
      : sub_group_mask(value, cohort::target::mask_width()) {}
  template <class T, std::size_t K>
    requires std::is_integral_v<T>
  COHORT_ANYWHERE sub_group_mask(const marray<T, K>& value) : sub_group_mask() {
    insert_bits(value);
  }

  COHORT_ANYWHERE bool operator[](id<1> index) const { return test(index); }
  COHORT_ANYWHERE reference operator[](id<1> index) { return {bits_, bit(index)}; }
  COHORT_ANYWHERE bool test(id<1> index) const { return (bits_ & bit(index)) != 0; }
  COHORT_ANYWHERE bool all() const { return bits_ == valid(); }
  COHORT_ANYWHERE bool any() const { return bits_ != 0; }
  COHORT_ANYWHERE bool none() const { return bits_ == 0; }
  COHORT_ANYWHERE std::uint32_t count() const { return cohort::target::count_bits(bits_); }
  COHORT_ANYWHERE std::uint32_t size() const { return size_; }
  COHORT_ANYWHERE id<1> find_low() const { return none() ? size_ : cohort::target::lowest_bit(bits_); }
  COHORT_ANYWHERE id<1> find_high() const { return none() ? size_ : cohort::target::highest_bit(bits_); }

  /// Overwrites as many bits as T has. An marray's element 0 gives the lowest.
  template <class T>
    requires is_word_source<T>
  COHORT_ANYWHERE void insert_bits(const T& bits, id<1> position = 0) {
    if constexpr (std::is_integral_v<T>) {
      const bits_type field = cohort::target::low_bits<bits_type>(8 * sizeof(T));
      const bits_type kept = bits_ & ~shifted_up(field, position[0]);
      bits_ = (kept | shifted_up(static_cast<bits_type>(bits) & field, position[0])) & valid();
    } else {
      for (std::size_t i = 0; i < T::size(); ++i) insert_bits(bits[i], position + i * 8 * sizeof(bits[i]));
    }
  }

  template <class T>
    requires is_word_source<T>
  COHORT_ANYWHERE void extract_bits(T& out, id<1> position = 0) const {
    if constexpr (std::is_integral_v<T>) {
      out = static_cast<T>((*this >> position[0]).bits_ & cohort::target::low_bits<bits_type>(8 * sizeof(T)));
    } else {
      for (std::size_t i = 0; i < T::size(); ++i) extract_bits(out[i], position + i * 8 * sizeof(out[i]));
    }
  }

  COHORT_ANYWHERE void set() { bits_ = valid(); }
  COHORT_ANYWHERE void set(id<1> index, bool value = true) { (*this)[index] = value; }
  COHORT_ANYWHERE void reset() { bits_ = 0; }
  COHORT_ANYWHERE void reset(id<1> index) { set(index, false); }
  COHORT_ANYWHERE void reset_low() { bits_ &= bits_ - 1; }
  COHORT_ANYWHERE void reset_high() { reset(find_high()); }
  COHORT_ANYWHERE void flip() { bits_ ^= valid(); }
  COHORT_ANYWHERE void flip(id<1> index) { bits_ ^= bit(index); }

  COHORT_ANYWHERE bool operator==(const sub_group_mask& other) const { return bits_ == other.bits_; }
  COHORT_ANYWHERE sub_group_mask operator~() const { return {~bits_, size_}; }
  COHORT_ANYWHERE sub_group_mask operator<<(std::size_t count) const {
    return {shifted_up(bits_, count), size_};
  }
  COHORT_ANYWHERE sub_group_mask operator>>(std::size_t count) const {
    return {count < max_bits ? bits_ >> count : 0, size_};
  }
  COHORT_ANYWHERE sub_group_mask& operator<<=(std::size_t count) { return *this = *this << count; }
  COHORT_ANYWHERE sub_group_mask& operator>>=(std::size_t count) { return *this = *this >> count; }

#define COHORT_BITWISE_OPERATOR(op)                                                                     \
  COHORT_ANYWHERE friend sub_group_mask operator op(const sub_group_mask& a, const sub_group_mask& b) { \
    return {a.bits_ op b.bits_, a.size_};                                                               \
  }                                                                                                     \
  COHORT_ANYWHERE sub_group_mask& operator op## = (const sub_group_mask& other) {                       \
    return *this = *this op other;                                                                      \
  }
  COHORT_BITWISE_OPERATOR(&)
  COHORT_BITWISE_OPERATOR(|)
  COHORT_BITWISE_OPERATOR(^)
#undef COHORT_BITWISE_OPERATOR

 private:
  COHORT_ANYWHERE sub_group_mask(bits_type bits, std::uint32_t size)
      : bits_(bits & cohort::target::low_bits<bits_type>(size)), size_(size) {}

  COHORT_ANYWHERE static bits_type shifted_up(bits_type bits, std::size_t count) {
    return count < max_bits ? bits << count : 0;
  }
  COHORT_ANYWHERE bits_type valid() const { return cohort::target::low_bits<bits_type>(size_); }
  COHORT_ANYWHERE bits_type bit(id<1> index) const { return shifted_up(1, index[0]) & valid(); }

  bits_type bits_;
  std::uint32_t size_;
};

/// Bit i is lane i's predicate. Lanes that have returned are not waited for, and give 0.
template <class Group>
  requires std::is_same_v<Group, sub_group>
COHORT_IN_KERNEL sub_group_mask group_ballot(
    Group g, bool predicate = true, sycl::detail::call_site site = sycl::detail::call_site::current()) {
  sycl::detail::declare(g, "group_ballot", site, cohort::target::call_rules::ballot);
  return sycl::detail::collective(
      g, site, [&](auto team) { return sub_group_mask(cohort::target::ballot(team.members(), predicate)); });
}

}  // namespace sycl::ext::oneapi
