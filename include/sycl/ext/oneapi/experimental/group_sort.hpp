// Sorting within a group. Each function takes a helper and a comparison, or a group and a sorter.
#pragma once

#include <sycl/ext/oneapi/experimental/group_sorters.hpp>

namespace sycl::detail {

template <class T>
concept group_helper = requires(T helper) {
  helper.get_group();
  helper.get_memory();
};

template <class T>
concept not_property_list = !ext::oneapi::experimental::is_property_list_v<T>;

/// A sorter of the user's own need not take the site.
template <class Sorter, class... Arguments>
auto call_sorter(Sorter& sorter, call_site site, Arguments&... arguments) {
  if constexpr (requires { sorter(arguments..., site); }) {
    return sorter(arguments..., site);
  } else {
    return sorter(arguments...);
  }
}

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <class Group, std::size_t Extent>
class group_with_scratchpad {
 public:
  group_with_scratchpad(Group group, span<std::byte, Extent> scratch) : group_(group), scratch_(scratch) {}
  Group get_group() const { return group_; }
  span<std::byte, Extent> get_memory() const { return scratch_; }

 private:
  Group group_;
  span<std::byte, Extent> scratch_;
};

template <sycl::detail::any_group Group, class Ptr, class Sorter>
void joint_sort(Group g, Ptr first, Ptr last, Sorter sorter,
                sycl::detail::call_site site = sycl::detail::call_site::current()) {
  sycl::detail::call_sorter(sorter, site, g, first, last);
}

template <sycl::detail::group_helper Helper, class Ptr, class Compare = std::less<>>
void joint_sort(Helper helper, Ptr first, Ptr last, Compare compare = {},
                sycl::detail::call_site site = sycl::detail::call_site::current()) {
  default_sorters::joint_sorter<Compare>(helper.get_memory(), compare)(helper.get_group(), first, last, site);
}

/// Rank r gets the r-th value.
template <sycl::detail::any_group Group, class T, class Sorter>
T sort_over_group(Group g, T value, Sorter sorter,
                  sycl::detail::call_site site = sycl::detail::call_site::current()) {
  return sycl::detail::call_sorter(sorter, site, g, value);
}

template <sycl::detail::group_helper Helper, class T, sycl::detail::not_property_list Compare = std::less<>>
T sort_over_group(Helper helper, T value, Compare compare = {},
                  sycl::detail::call_site site = sycl::detail::call_site::current()) {
  return default_sorters::group_sorter<T, Compare>(helper.get_memory(), compare)(helper.get_group(), value,
                                                                                 site);
}

template <sycl::detail::any_group Group, class T, std::size_t N, class Sorter,
          class Properties = empty_properties_t>
void sort_over_group(Group g, span<T, N> values, Sorter sorter, Properties placement = {},
                     sycl::detail::call_site site = sycl::detail::call_site::current()) {
  sycl::detail::call_sorter(sorter, site, g, values, placement);
}

template <sycl::detail::group_helper Helper, class T, std::size_t N,
          sycl::detail::not_property_list Compare = std::less<>, class Properties = empty_properties_t>
void sort_over_group(Helper helper, span<T, N> values, Compare compare = {}, Properties placement = {},
                     sycl::detail::call_site site = sycl::detail::call_site::current()) {
  default_sorters::group_sorter<T, Compare, N>(helper.get_memory(), compare)(helper.get_group(), values,
                                                                             placement, site);
}

template <sycl::detail::group_helper Helper, class T, std::size_t N, class List>
void sort_over_group(Helper helper, span<T, N> values, properties<List> placement,
                     sycl::detail::call_site site = sycl::detail::call_site::current()) {
  sort_over_group(helper, values, std::less<>{}, placement, site);
}

template <sycl::detail::any_group Group, class Key, class Value, class Sorter>
std::tuple<Key, Value> sort_key_value_over_group(
    Group g, Key key, Value value, Sorter sorter,
    sycl::detail::call_site site = sycl::detail::call_site::current()) {
  return sycl::detail::call_sorter(sorter, site, g, key, value);
}

template <sycl::detail::group_helper Helper, class Key, class Value,
          sycl::detail::not_property_list Compare = std::less<>>
std::tuple<Key, Value> sort_key_value_over_group(
    Helper helper, Key key, Value value, Compare compare = {},
    sycl::detail::call_site site = sycl::detail::call_site::current()) {
  default_sorters::group_key_value_sorter<Key, Value, Compare> sorter(helper.get_memory(), compare);
  return sorter(helper.get_group(), key, value, site);
}

template <sycl::detail::any_group Group, class Key, class Value, std::size_t N, class Sorter,
          class Properties = empty_properties_t>
void sort_key_value_over_group(Group g, span<Key, N> keys, span<Value, N> values, Sorter sorter,
                               Properties placement = {},
                               sycl::detail::call_site site = sycl::detail::call_site::current()) {
  sycl::detail::call_sorter(sorter, site, g, keys, values, placement);
}

template <sycl::detail::group_helper Helper, class Key, class Value, std::size_t N,
          sycl::detail::not_property_list Compare = std::less<>, class Properties = empty_properties_t>
void sort_key_value_over_group(Helper helper, span<Key, N> keys, span<Value, N> values, Compare compare = {},
                               Properties placement = {},
                               sycl::detail::call_site site = sycl::detail::call_site::current()) {
  default_sorters::group_key_value_sorter<Key, Value, Compare, N> sorter(helper.get_memory(), compare);
  sorter(helper.get_group(), keys, values, placement, site);
}

template <sycl::detail::group_helper Helper, class Key, class Value, std::size_t N, class List>
void sort_key_value_over_group(Helper helper, span<Key, N> keys, span<Value, N> values,
                               properties<List> placement,
                               sycl::detail::call_site site = sycl::detail::call_site::current()) {
  sort_key_value_over_group(helper, keys, values, std::less<>{}, placement, site);
}

}  // namespace sycl::ext::oneapi::experimental
