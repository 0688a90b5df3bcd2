// The default sorters: a stable merge sort in scratch memory that the caller provides.
#pragma once

#include <functional>
#include <tuple>

#include <cohort/collectives/merge_sort.hpp>
#include <sycl/detail/bases.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/joint_algorithms.hpp>
#include <sycl/span.hpp>

namespace sycl {
class device;
}

namespace sycl::ext::oneapi::experimental {

enum class group_algorithm_data_placement { blocked, striped };

struct input_data_placement_key : sycl::detail::property_key<30> {
  template <group_algorithm_data_placement Placement>
  using value_t = property_value<input_data_placement_key, sycl::detail::constant<Placement>>;
};
template <group_algorithm_data_placement Placement>
inline constexpr input_data_placement_key::value_t<Placement> input_data_placement;

struct output_data_placement_key : sycl::detail::property_key<31> {
  template <group_algorithm_data_placement Placement>
  using value_t = property_value<output_data_placement_key, sycl::detail::constant<Placement>>;
};
template <group_algorithm_data_placement Placement>
inline constexpr output_data_placement_key::value_t<Placement> output_data_placement;

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

template <class Key, class Value>
struct keyed {
  Key key;
  Value value;
};

namespace bases {

template <class Compare>
class scratch_sorter {
 public:
  template <std::size_t Extent>
  scratch_sorter(span<std::byte, Extent> scratch, Compare compare = {})
      : scratch_(scratch), compare_(compare) {}

 protected:
  /// The scratch may start anywhere, so there is room to align it.
  template <class T>
  static constexpr std::size_t bytes_for(std::size_t count) {
    return count * sizeof(T) + alignof(T) - 1;
  }

  template <class T>
  T* scratch_for(std::size_t count) const {
    if (scratch_.size() < bytes_for<T>(count)) {
      cohort::target::refuse(
          "a group sort was given too little scratch memory: size it with memory_required");
    }
    const std::size_t padding = (0 - reinterpret_cast<std::uintptr_t>(scratch_.data())) % alignof(T);
    return reinterpret_cast<T*>(scratch_.data() + padding);
  }

  /// Sorts Count elements from each member: `get(i)` brings them, and `put(i, element)` takes the results.
  template <class T, std::size_t Count, class Properties, class Group, class Get, class Put, class Less>
  void sort_own(const Group& g, call_site site, Get get, Put put, Less less) const {
    using namespace ext::oneapi::experimental;
    constexpr auto blocked = group_algorithm_data_placement::blocked;
    declare<T>(g, "sort_over_group", site);
    uniform("the scratch memory", scratch_.data());
    const auto team = enter_jointly(g, site);
    const auto own = share_of(g);
    const auto place = [&](group_algorithm_data_placement placement, std::size_t i) {
      return placement == blocked ? own.rank * Count + i : i * own.size + own.rank;
    };
    const std::size_t count = own.size * Count;
    T* const items = scratch_for<T>(2 * count);
    for (std::size_t i = 0; i < Count; ++i) {
      items[place(property_or<input_data_placement_key, Properties>(blocked), i)] = get(i);
    }
    cohort::detail::merge_sort(team, own, items, items + count, static_cast<std::ptrdiff_t>(count), less);
    for (std::size_t i = 0; i < Count; ++i) {
      put(i, items[place(property_or<output_data_placement_key, Properties>(blocked), i)]);
    }
    barrier(team);
  }

  span<std::byte> scratch_;
  Compare compare_;
};

}  // namespace bases

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental::default_sorters {

// Each memory_required also takes a leading device, as one revision of the extension has it.

template <class Compare = std::less<>>
class joint_sorter : public sycl::detail::scratch_sorter<Compare> {
 public:
  using sycl::detail::scratch_sorter<Compare>::scratch_sorter;

  template <class Group, class Ptr>
  void operator()(Group g, Ptr first, Ptr last,
                  sycl::detail::call_site site = sycl::detail::call_site::current()) {
    sycl::detail::declare_joint(g, "joint_sort", first, last, site);
    sycl::detail::uniform("the scratch memory", this->scratch_.data());
    cohort::target::enter_collective(site);
    auto* spare =
        this->template scratch_for<sycl::detail::pointee_t<Ptr>>(static_cast<std::size_t>(last - first));
    cohort::detail::merge_sort(sycl::detail::group_access::team(g), sycl::detail::share_of(g), first, spare,
                               last - first, this->compare_);
  }

  template <class T>
  static constexpr std::size_t memory_required(memory_scope, std::size_t range_size) {
    return joint_sorter::template bytes_for<T>(range_size);
  }
  template <class T>
  static std::size_t memory_required(const device&, memory_scope scope, std::size_t range_size) {
    return memory_required<T>(scope, range_size);
  }
};

template <class T, class Compare = std::less<>, std::size_t ElementsPerWorkItem = 1>
class group_sorter : public sycl::detail::scratch_sorter<Compare> {
 public:
  using sycl::detail::scratch_sorter<Compare>::scratch_sorter;

  template <class Group>
  T operator()(Group g, T value, sycl::detail::call_site site = sycl::detail::call_site::current()) {
    (*this)(g, span<T, 1>(&value, 1), empty_properties_t{}, site);
    return value;
  }

  template <class Group, class Properties = empty_properties_t>
  void operator()(Group g, span<T, ElementsPerWorkItem> values, Properties = {},
                  sycl::detail::call_site site = sycl::detail::call_site::current()) {
    this->template sort_own<T, ElementsPerWorkItem, Properties>(
        g, site, [&](std::size_t i) { return values[i]; }, [&](std::size_t i, const T& x) { values[i] = x; },
        this->compare_);
  }

  static constexpr std::size_t memory_required(memory_scope, std::size_t group_size) {
    return group_sorter::template bytes_for<T>(2 * group_size * ElementsPerWorkItem);
  }
  static std::size_t memory_required(const device&, memory_scope scope, std::size_t group_size) {
    return memory_required(scope, group_size);
  }
};

template <class Key, class Value, class Compare = std::less<>, std::size_t ElementsPerWorkItem = 1>
class group_key_value_sorter : public sycl::detail::scratch_sorter<Compare> {
  using pair = sycl::detail::keyed<Key, Value>;

 public:
  using sycl::detail::scratch_sorter<Compare>::scratch_sorter;

  template <class Group>
  std::tuple<Key, Value> operator()(Group g, Key key, Value value,
                                    sycl::detail::call_site site = sycl::detail::call_site::current()) {
    (*this)(g, span<Key, 1>(&key, 1), span<Value, 1>(&value, 1), empty_properties_t{}, site);
    return {key, value};
  }

  template <class Group, class Properties = empty_properties_t>
  void operator()(Group g, span<Key, ElementsPerWorkItem> keys, span<Value, ElementsPerWorkItem> values,
                  Properties = {}, sycl::detail::call_site site = sycl::detail::call_site::current()) {
    const auto get = [&](std::size_t i) { return pair{keys[i], values[i]}; };
    const auto put = [&](std::size_t i, const pair& sorted) {
      keys[i] = sorted.key;
      values[i] = sorted.value;
    };
    const auto less = [&](const pair& a, const pair& b) { return this->compare_(a.key, b.key); };
    this->template sort_own<pair, ElementsPerWorkItem, Properties>(g, site, get, put, less);
  }

  static constexpr std::size_t memory_required(memory_scope, std::size_t group_size) {
    return group_key_value_sorter::template bytes_for<pair>(2 * group_size * ElementsPerWorkItem);
  }
  static std::size_t memory_required(const device&, memory_scope scope, std::size_t group_size) {
    return memory_required(scope, group_size);
  }
};

}  // namespace sycl::ext::oneapi::experimental::default_sorters
