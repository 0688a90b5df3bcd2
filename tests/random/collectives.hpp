// Each collective as a function from two words to one, which is 0 wherever the result is unspecified.
// collective_reference.py says what each should return.
#pragma once

#include <cohort/partition.hpp>
#include <cohort/warp.hpp>

#include "harness.hpp"

namespace random_kernels {

namespace warp = cohort::warp;

/// The map x -> scale * x + shift. Composition is associative, and tells every order of operands apart.
struct affine {
  word scale;
  word shift;
};

struct compose {
  affine operator()(const affine& first, const affine& second) const {
    return {first.scale * second.scale, first.shift * second.scale + second.shift};
  }
};

/// A work-group's sum of these neither overflows a signed type nor rounds.
template <class T>
T make(word bits) {
  if constexpr (std::is_same_v<T, affine>) {
    return {bits | 1, scramble(bits)};
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(static_cast<int>(scramble(bits) % 2001) - 1000) / 4;
  } else {
    const auto value = static_cast<T>(bits * 0x9E3779B97F4A7C15);
    return std::is_signed_v<T> && sizeof(T) >= 4 ? static_cast<T>(value >> 8) : value;
  }
}

template <class T>
word digest_of(T value) {
  if constexpr (std::is_same_v<T, affine>) {
    return mix(value.shift, value.scale);
  } else if constexpr (std::is_floating_point_v<T>) {
    return digest_of(static_cast<std::int64_t>(value * 4));
  } else {
    const auto bits = static_cast<std::uint64_t>(+value);
    return mix(static_cast<word>(bits >> 32), static_cast<word>(bits));
  }
}

template <class Group>
std::uint64_t lanes_of(Group group) {
  return sycl::reduce_over_group(group, std::uint64_t{1} << warp::lane(), sycl::bit_or<>{});
}

template <class T, class Op, class Item, class Group>
struct meeting {
  const Item& at;
  Group group;
  word bits;
  word argument;

  word barrier() const {
    sycl::group_barrier(group);
    return 0;
  }

  word any() const { return sycl::any_of_group(group, vote()); }
  word all() const { return sycl::all_of_group(group, !vote()); }
  word none() const { return sycl::none_of_group(group, vote()); }

  word broadcast() const { return digest_of(sycl::group_broadcast(group, value(), argument % size())); }
  word shift_left() const {
    return from_rank(rank() + argument % 5, sycl::shift_group_left(group, value(), argument % 5));
  }
  word shift_right() const {
    return from_rank(rank() - argument % 5, sycl::shift_group_right(group, value(), argument % 5));
  }
  word permute() const {
    return from_rank(rank() ^ argument % 8, sycl::permute_group_by_xor(group, value(), argument % 8));
  }
  word select() const { return digest_of(sycl::select_from_group(group, value(), chosen_member())); }

  word reduce() const { return digest_of(sycl::reduce_over_group(group, value(), Op{})); }
  word inclusive_scan() const { return digest_of(sycl::inclusive_scan_over_group(group, value(), Op{})); }
  word exclusive_scan() const { return digest_of(sycl::exclusive_scan_over_group(group, value(), Op{})); }
  word inclusive_scan_from() const {
    return digest_of(sycl::inclusive_scan_over_group(group, value(), Op{}, make<T>(argument)));
  }
  word exclusive_scan_from() const {
    return digest_of(sycl::exclusive_scan_over_group(group, value(), make<T>(argument), Op{}));
  }

  word through_memory() const {
    const word owner = sycl::select_from_group(group, at.local_id(), chosen_member());
    at.mailbox(at.local_id()) = bits;
    return read_between_barriers(at.mailbox(owner));
  }
  word local_atomic() const {
    at.mailbox(at.local_id()) = 0;
    word& total = at.mailbox(sycl::group_broadcast(group, at.local_id()));
    sycl::group_barrier(group);
    atomic<sycl::memory_scope::work_group>{total}.fetch_add(bits);
    return read_between_barriers(total);
  }

  word ballot() const {
    std::uint64_t lanes = 0;
    sycl::ext::oneapi::group_ballot(group, is_odd()).extract_bits(lanes);
    return digest_of(lanes);
  }
  word warp_vote() const {
    const std::uint64_t lanes = mask();
    const word votes = digest_of(warp::ballot_sync(lanes, is_odd()));
    const auto some = static_cast<word>(warp::any_sync(lanes, is_odd()));
    return votes + some + 2 * static_cast<word>(warp::all_sync(lanes, is_odd()));
  }
  word match_any() const { return digest_of(warp::match_any_sync(mask(), key())); }
  word match_all() const { return digest_of(warp::match_all_sync(mask(), key())); }

  word warp_shfl() const {
    const std::uint64_t lanes = lanes_of(group);
    const word source = argument % static_cast<word>(warp::size());
    const T got = warp::shfl_sync(mask(lanes), value(), static_cast<int>(source));
    return (lanes >> source & 1) != 0 ? digest_of(got) : 0;
  }
  word warp_shfl_up() const {
    const std::uint64_t lanes = lanes_of(group);
    return from_lane(lanes, at.lane() - operand(),
                     warp::shfl_up_sync(mask(lanes), value(), operand(), segment()));
  }
  word warp_shfl_down() const {
    const std::uint64_t lanes = lanes_of(group);
    return from_lane(lanes, at.lane() + operand(),
                     warp::shfl_down_sync(mask(lanes), value(), operand(), segment()));
  }
  word warp_shfl_xor() const {
    const std::uint64_t lanes = lanes_of(group);
    return from_lane(lanes, at.lane() ^ operand(),
                     warp::shfl_xor_sync(mask(lanes), value(), static_cast<int>(operand()), segment()));
  }

 private:
  static constexpr bool is_sub_group = std::is_same_v<Group, sycl::sub_group>;

  word rank() const { return static_cast<word>(group.get_local_linear_id()); }
  word size() const { return static_cast<word>(group.get_local_linear_range()); }
  T value() const { return make<T>(bits); }
  T key() const { return make<T>(scramble(bits) % (argument % 3 + 1)); }
  bool vote() const { return scramble(bits) % (size() + 1) == 0; }
  bool is_odd() const { return scramble(bits) % 2 == 1; }

  /// A sub-group's names lanes that have returned, or that a short one lacks.
  std::uint64_t mask() const { return is_sub_group ? warp::full_mask : lanes_of(group); }
  static std::uint64_t mask(std::uint64_t lanes) { return is_sub_group ? warp::full_mask : lanes; }

  typename Group::id_type chosen_member() const {
    const std::size_t member = argument % size();
    if constexpr (Group::dimensions == 2) {
      return {member / group.get_local_range(1), member % group.get_local_range(1)};
    } else {
      return member;
    }
  }

  word from_rank(word source, T got) const { return source < size() ? digest_of(got) : 0; }

  int segment() const { return sycl::max(1, warp::size() >> argument / 8 % 3); }
  word operand() const { return argument % static_cast<word>(sycl::min(8, segment())); }
  word from_lane(std::uint64_t lanes, word source, T got) const {
    const bool is_outside = (source ^ at.lane()) >= static_cast<word>(segment());
    return is_outside || (lanes >> source & 1) != 0 ? digest_of(got) : 0;
  }

  word read_between_barriers(const word& shared) const {
    sycl::group_barrier(group);
    const word seen = shared;
    sycl::group_barrier(group);
    return seen;
  }
};

template <class T, class Op, class Item, class Group>
meeting<T, Op, Item, Group> meet(const Item& at, Group group, word bits, word argument) {
  return {at, group, bits, argument};
}

}  // namespace random_kernels
