// Lists of properties. Most are types alone; a few carry a value to run time.
#pragma once

#include <cstddef>
#include <type_traits>

#include <cohort/target/common/qualifiers.hpp>

namespace sycl::detail {

template <auto Value>
using constant = std::integral_constant<decltype(Value), Value>;

/// Lists are sorted by Order, so that their type does not depend on the order in which they were written.
template <int Order>
struct property_key {
  static constexpr int order = Order;
};

template <class T>
concept has_key = requires { typename T::key_t; };

/// Such a property is its own key.
template <class T>
concept run_time_property = std::is_same_v<T, typename T::key_t>;

template <class Value>
struct stored_property {
  COHORT_ANYWHERE constexpr explicit stored_property(const auto&...) {}
};
template <run_time_property Value>
struct stored_property<Value> {
  template <class... Given>
  COHORT_ANYWHERE constexpr explicit stored_property(const Given&... given) : stored(pick(given...)) {}
  Value stored;

 private:
  COHORT_ANYWHERE static constexpr Value pick(const auto& first, const auto&... rest) {
    if constexpr (std::is_same_v<decltype(first), const Value&>) {
      return first;
    } else {
      return pick(rest...);
    }
  }
};

template <class... Values>
struct property_types {};

template <class... Parameters>
struct single_parameter {};
template <class Parameter>
struct single_parameter<Parameter> {
  using value_t = Parameter;
};
template <class T, T Value>
struct single_parameter<std::integral_constant<T, Value>> {
  using value_t = std::integral_constant<T, Value>;
  static constexpr T value = Value;
};

template <class Value, class... Earlier>
auto insert_property(property_types<Earlier...>, property_types<>) -> property_types<Earlier..., Value>;

template <class Value, class... Earlier, class Next, class... Later>
auto insert_property(property_types<Earlier...>, property_types<Next, Later...>) {
  if constexpr (Value::key_t::order == Next::key_t::order) {
    static_assert(std::is_same_v<Value, Next>, "a property is given twice, with different values");
    return property_types<Earlier..., Next, Later...>{};
  } else if constexpr (Value::key_t::order < Next::key_t::order) {
    return property_types<Earlier..., Value, Next, Later...>{};
  } else {
    return decltype(insert_property<Value>(property_types<Earlier..., Next>{}, property_types<Later...>{})){};
  }
}

template <class... Values>
struct sorted_properties {
  using type = property_types<>;
};
template <class Value, class... Rest>
struct sorted_properties<Value, Rest...> {
  using type =
      decltype(insert_property<Value>(property_types<>{}, typename sorted_properties<Rest...>::type{}));
};

template <class... Values>
struct compile_time_properties {
  using type = property_types<>;
};
template <run_time_property Value, class... Rest>
struct compile_time_properties<Value, Rest...> : compile_time_properties<Rest...> {};
template <run_time_property Value, class... Rest>
  requires requires { typename Value::in_code; }
struct compile_time_properties<Value, Rest...> : compile_time_properties<typename Value::in_code, Rest...> {};
template <class Value, class... Rest>
struct compile_time_properties<Value, Rest...> {
  using type =
      decltype(insert_property<Value>(property_types<>{}, typename compile_time_properties<Rest...>::type{}));
};

template <class Key, class Value, class... Rest>
COHORT_ANYWHERE constexpr auto find_property() {
  if constexpr (std::is_same_v<Key, typename Value::key_t>) {
    return Value{};
  } else {
    return find_property<Key, Rest...>();
  }
}

template <class Key, class Properties, class T>
COHORT_ANYWHERE constexpr T property_or([[maybe_unused]] T otherwise) {
  if constexpr (Properties::template has_property<Key>()) {
    return decltype(Properties::template get_property<Key>())::value;
  } else {
    return otherwise;
  }
}

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <class Key, class... Parameters>
struct property_value : sycl::detail::single_parameter<Parameters...> {
  using key_t = Key;

  /// For a property whose parameters are one value for each dimension.
  constexpr auto operator[](int index) const {
    constexpr std::common_type_t<typename Parameters::value_type...> values[] = {Parameters::value...};
    return values[index];
  }
};

template <class Key, class... A, class... B>
constexpr bool operator==(const property_value<Key, A...>&, const property_value<Key, B...>&) {
  return std::is_same_v<property_value<Key, A...>, property_value<Key, B...>>;
}

template <class List>
class properties;

template <class... Values>
class properties<sycl::detail::property_types<Values...>> : sycl::detail::stored_property<Values>... {
 public:
  template <class... Given>
    requires((sycl::detail::has_key<Given> && ...) &&
             (std::is_same_v<typename sycl::detail::sorted_properties<Given...>::type,
                             sycl::detail::property_types<Values...>> ||
              (sizeof...(Given) == 0 && !(sycl::detail::run_time_property<Values> || ...))))
  COHORT_ANYWHERE constexpr properties([[maybe_unused]] Given... given)
      : sycl::detail::stored_property<Values>(given...)... {}

  template <class Key>
  COHORT_ANYWHERE static constexpr bool has_property() {
    return (std::is_same_v<Key, typename Values::key_t> || ...);
  }

  template <sycl::detail::run_time_property Key>
  COHORT_ANYWHERE constexpr Key get_property() const {
    static_assert(has_property<Key>(), "the list has no such property");
    return sycl::detail::stored_property<Key>::stored;
  }

  template <class Key>
    requires(!sycl::detail::run_time_property<Key>)
  COHORT_ANYWHERE static constexpr auto get_property() {
    static_assert(has_property<Key>(), "the list has no such property");
    return sycl::detail::find_property<Key, Values...>();
  }
};

template <class... Values>
  requires(sycl::detail::has_key<Values> && ...)
properties(Values...) -> properties<typename sycl::detail::sorted_properties<Values...>::type>;

using empty_properties_t = properties<sycl::detail::property_types<>>;

template <class T>
struct is_property_list : std::false_type {};
template <class List>
struct is_property_list<properties<List>> : std::true_type {};
template <class T>
inline constexpr bool is_property_list_v = is_property_list<std::remove_cv_t<T>>::value;

template <class T>
    struct is_property_key : std::bool_constant < requires {
  T::order;
}>{};
template <class T>
inline constexpr bool is_property_key_v = is_property_key<T>::value;

template <class T>
    struct is_property_value : std::bool_constant < requires {
  typename T::key_t;
}>{};
template <class T>
inline constexpr bool is_property_value_v = is_property_value<T>::value;

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

/// Leaves out run-time properties. One on which code depends has an `in_code` to stand for it.
template <class... A, class... B>
auto merge_properties(ext::oneapi::experimental::properties<property_types<A...>>,
                      ext::oneapi::experimental::properties<property_types<B...>>)
    -> ext::oneapi::experimental::properties<typename compile_time_properties<A..., B...>::type>;

}  // namespace sycl::detail
