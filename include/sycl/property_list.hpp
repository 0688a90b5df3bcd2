// SYCL's run-time properties.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

#include <sycl/detail/bases.hpp>
#include <sycl/detail/graph_fwd.hpp>
#include <sycl/exception.hpp>

namespace sycl {

class queue;

namespace detail {
/// A property names the class that it is for. For class templates it names void, and declares `applies_to`.
template <class T>
concept property_type = requires { typename T::property_of; };

template <class T, class SyclObject>
concept property_for = std::is_same_v<typename T::property_of, SyclObject> ||
                       requires(const SyclObject* object) { T::applies_to(object); };
}  // namespace detail

template <class Property>
struct is_property : std::bool_constant<detail::property_type<Property>> {};
template <class Property>
inline constexpr bool is_property_v = is_property<Property>::value;

template <class Property, class SyclObject>
struct is_property_of : std::bool_constant<detail::property_for<Property, SyclObject>> {};
template <class Property, class SyclObject>
inline constexpr bool is_property_of_v = is_property_of<Property, SyclObject>::value;

namespace property::queue {
struct in_order {
  using property_of = sycl::queue;
};
struct enable_profiling {
  using property_of = sycl::queue;
};
}  // namespace property::queue

namespace property {
struct no_init;
namespace buffer {
struct use_host_ptr;
class use_mutex;
class context_bound;
}  // namespace buffer
namespace reduction {
struct initialize_to_identity;
}
}  // namespace property

namespace detail {
template <class Wanted, class... Listed>
constexpr std::size_t place_among() {
  std::size_t place = 0;
  static_cast<void>(((std::is_same_v<Wanted, Listed> || (++place, false)) || ...));
  return place;
}

namespace of_graphs = ext::oneapi::experimental::property;

/// The same in every module, as the address of a static would not be. New properties go at the end.
template <class Property>
inline constexpr std::size_t property_bit =
    place_among<Property, property::queue::in_order, property::queue::enable_profiling, property::no_init,
                property::buffer::use_host_ptr, property::buffer::use_mutex, property::buffer::context_bound,
                property::reduction::initialize_to_identity, of_graphs::graph::assume_buffer_outlives_graph,
                of_graphs::graph::enable_profiling, of_graphs::graph::no_cycle_check,
                of_graphs::graph::updatable, of_graphs::node::depends_on,
                of_graphs::node::depends_on_all_leaves>();
}  // namespace detail

class property_list {
 public:
  template <class... Properties>
    requires(is_property_v<Properties> && ...)
  property_list(const Properties&... properties) {
    (add(properties), ...);
  }

  template <class Property>
  bool has_property() const noexcept {
    return (present_ >> detail::property_bit<Property> & 1) != 0;
  }

  template <class Property>
  Property get_property() const {
    if (!has_property<Property>())
      throw exception(errc::invalid, "the object was not made with this property");
    if constexpr (std::is_empty_v<Property>) {
      return {};
    } else {
      return *static_cast<const Property*>(values_[detail::property_bit<Property>].get());
    }
  }

 private:
  template <class Property>
  void add([[maybe_unused]] const Property& property) {
    constexpr std::size_t bit = detail::property_bit<Property>;
    static_assert(bit != detail::property_bit<void>, "Cohort does not know this property");
    present_ |= 1U << bit;
    if constexpr (!std::is_empty_v<Property>) {
      values_.resize(detail::property_bit<void>);
      values_[bit] = std::make_shared<const Property>(property);
    }
  }

  // A property without a value holds no code of its maker, so a queue may outlive the library that made it.
  unsigned present_ = 0;
  std::vector<std::shared_ptr<const void>> values_;
};

namespace detail {

namespace bases {

/// The property interface of a class that has `properties()`.
template <class Derived>
class with_properties {
 public:
  template <class Property>
  bool has_property() const noexcept {
    return list().template has_property<Property>();
  }
  template <class Property>
  Property get_property() const {
    return list().template get_property<Property>();
  }

 private:
  const property_list& list() const { return static_cast<const Derived&>(*this).properties(); }
};

/// The same for a class to which no property applies.
struct without_properties {
  template <class Property>
  bool has_property() const noexcept {
    return false;
  }
  template <class Property>
  Property get_property() const {
    return property_list().get_property<Property>();
  }
};

}  // namespace bases

}  // namespace detail

}  // namespace sycl
