// Moves a group's run of elements between memory and its members. Both directions synchronise the group, so
// a load sees every member's earlier writes and a store is visible to all on return.
#pragma once

#include <cohort/target/copies.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/span.hpp>
#include <sycl/vec.hpp>

namespace sycl::ext::oneapi::experimental {

/// Element i of rank r, in a group of n with N elements each, is at r * N + i or at i * n + r.
enum class data_placement_enum { blocked, striped };

struct data_placement_key : sycl::detail::property_key<20> {
  template <data_placement_enum Placement>
  using value_t = property_value<data_placement_key, sycl::detail::constant<Placement>>;
};
template <data_placement_enum Placement>
inline constexpr data_placement_key::value_t<Placement> data_placement;
inline constexpr auto data_placement_blocked = data_placement<data_placement_enum::blocked>;
inline constexpr auto data_placement_striped = data_placement<data_placement_enum::striped>;

struct contiguous_memory_key : sycl::detail::property_key<21> {
  using value_t = property_value<contiguous_memory_key>;
};
inline constexpr contiguous_memory_key::value_t contiguous_memory;

struct full_group_key : sycl::detail::property_key<22> {
  using value_t = property_value<full_group_key>;
};
inline constexpr full_group_key::value_t full_group;

/// Spares a GPU the test of whether blocked elements can move in wide words.
struct alignment_key : sycl::detail::property_key<23> {
  template <int Bytes>
  using value_t = property_value<alignment_key, sycl::detail::constant<Bytes>>;
};
template <int Bytes>
inline constexpr alignment_key::value_t<Bytes> alignment;

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

/// Calls `move(i, element)` for a private copy of each of the Count elements at `first`, which moves in wide
/// words. False if their alignment does not allow that.
template <bool Loads, std::size_t Count, class T, class Move>
COHORT_PRIMITIVE bool move_wide_run([[maybe_unused]] T* first, [[maybe_unused]] Move& move) {
  using element = std::remove_const_t<T>;
  if constexpr (!std::is_volatile_v<T> && std::is_trivially_copyable_v<element> &&
                std::is_default_constructible_v<element> && cohort::target::has_wide_runs<element, Count>) {
    using wide = cohort::target::wide_runs<element>;
    element run[Count];
    if constexpr (Loads) {
      if (!wide::load_run(run, first)) return false;
    }
    for (std::size_t i = 0; i < Count; ++i) move(i, run[i]);
    if constexpr (!Loads) return wide::store_run(first, run);
    return true;
  } else {
    return false;
  }
}

/// Calls `move(i, element)` for each of the caller's Count elements of the run at `start`.
template <bool Loads, std::size_t Count, class Properties, class Group, class Iterator, class Move>
COHORT_IN_KERNEL void for_each_own_element(const Group& g, Iterator start, call_site site, Move move) {
  using namespace ext::oneapi::experimental;
  constexpr auto placement = property_or<data_placement_key, Properties>(data_placement_enum::blocked);
  if constexpr (std::is_pointer_v<Iterator> && Properties::template has_property<alignment_key>()) {
    constexpr int bytes = property_or<alignment_key, Properties>(1);
    start = static_cast<Iterator>(__builtin_assume_aligned(start, bytes));
  }
  const auto own = share_of(g);
  group_barrier(g, Group::fence_scope, site);
  bool has_moved = false;
  if constexpr (std::is_pointer_v<Iterator> && placement == data_placement_enum::blocked)
    has_moved = move_wide_run<Loads, Count>(start + own.rank * Count, move);
  for (std::size_t i = 0; i < Count && !has_moved; ++i) {
    const std::size_t index =
        placement == data_placement_enum::blocked ? own.rank * Count + i : i * own.size + own.rank;
    move(i, start[static_cast<std::ptrdiff_t>(index)]);
  }
  group_barrier(g, Group::fence_scope, site);
}

/// The private side of a load or store: a scalar, a vec or a span of fixed extent.
template <class T>
struct own_elements {
  static constexpr std::size_t count = 1;
  COHORT_IN_KERNEL static auto& at(auto& value, std::size_t) { return value; }
};
template <class T, int N>
struct own_elements<vec<T, N>> {
  static constexpr std::size_t count = N;
  COHORT_IN_KERNEL static auto& at(auto& value, std::size_t i) { return value[static_cast<int>(i)]; }
};
template <class T, std::size_t N>
struct own_elements<span<T, N>> {
  static_assert(N != dynamic_extent, "a group load or store needs a span of fixed extent");
  static constexpr std::size_t count = N;
  static T& at(span<T, N> value, std::size_t i) { return value[i]; }
};

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <sycl::detail::any_group Group, class Iterator, class Out, class Properties = empty_properties_t>
COHORT_IN_KERNEL void group_load(Group g, Iterator in, Out&& out, Properties = {},
                                 sycl::detail::call_site site = sycl::detail::call_site::current()) {
  using elements = sycl::detail::own_elements<std::remove_cvref_t<Out>>;
  sycl::detail::declare(g, "group_load", site);
  sycl::detail::uniform_iterator("in", in);
  sycl::detail::for_each_own_element<true, elements::count, Properties>(
      g, in, site, [&](std::size_t i, auto&& element) {
        auto& own = elements::at(out, i);
        own = static_cast<std::remove_reference_t<decltype(own)>>(element);
      });
}

template <sycl::detail::any_group Group, class In, class Iterator, class Properties = empty_properties_t>
COHORT_IN_KERNEL void group_store(Group g, const In& in, Iterator out, Properties = {},
                                  sycl::detail::call_site site = sycl::detail::call_site::current()) {
  using elements = sycl::detail::own_elements<In>;
  sycl::detail::declare(g, "group_store", site);
  sycl::detail::uniform_iterator("out", out);
  sycl::detail::for_each_own_element<false, elements::count, Properties>(
      g, out, site, [&](std::size_t i, auto&& element) {
        element = static_cast<std::remove_cvref_t<decltype(element)>>(elements::at(in, i));
      });
}

}  // namespace sycl::ext::oneapi::experimental
