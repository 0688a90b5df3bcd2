// SYCL's run-time properties.
#pragma once

#include <cohort/detail/lean_memory.hpp>
#include <type_traits>

#include <sycl/detail/bases.hpp>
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

class property_list {
 public:
  template <class... Properties>
    requires(is_property_v<Properties> && ...)
  property_list(const Properties&... properties) {
    ((first_ = std::make_shared<const stored<Properties>>(node{&key<Properties>, first_}, properties)), ...);
  }

  template <class Property>
  bool has_property() const noexcept {
    return find(&key<Property>) != nullptr;
  }

  template <class Property>
  Property get_property() const {
    if (!has_property<Property>())
      throw exception(errc::invalid, "the object was not made with this property");
    return static_cast<const stored<Property>*>(find(&key<Property>))->value;
  }

 private:
  template <class Property>
  static inline char key;

  struct node {
    const char* key;
    std::shared_ptr<const node> next;
  };
  template <class Property>
  struct stored : node {
    stored(node link, const Property& property) : node(std::move(link)), value(property) {}
    Property value;
  };

  const node* find(const char* wanted) const {
    const node* each = first_.get();
    while (each != nullptr && each->key != wanted) each = each->next.get();
    return each;
  }

  std::shared_ptr<const node> first_;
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
