// multi_ptr. Decorated and plain forms both hold a generic address: the compiler infers address spaces.
#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>

#include <cohort/target/memory.hpp>
#include <sycl/access.hpp>

namespace sycl {

using addrspace = access::address_space;
inline constexpr addrspace addrspace_global = addrspace::global_space;
inline constexpr addrspace addrspace_local = addrspace::local_space;
inline constexpr addrspace addrspace_private = addrspace::private_space;
inline constexpr addrspace addrspace_generic = addrspace::generic_space;

template <class T>
struct remove_decoration : std::type_identity<T> {};
template <class T>
using remove_decoration_t = typename remove_decoration<T>::type;

namespace detail {

constexpr addrspace space_of(target where) {
  if (where == target::local) return addrspace_local;
  return where == target::constant_buffer ? addrspace::constant_space : addrspace_global;
}

constexpr bool is_part_of_global(addrspace space) {
  return space == addrspace::ext_intel_global_device_space || space == addrspace::ext_intel_global_host_space;
}

/// A From* is a To* once const is added, or its type forgotten.
template <class From, class To>
concept points_as =
    std::is_convertible_v<From*, To*> && (std::is_void_v<To> || std::is_same_v<const From, const To>);

}  // namespace detail

template <class ElementType, addrspace Space, access::decorated Decorated = access::decorated::legacy>
class multi_ptr {
  static constexpr bool is_legacy = Decorated == access::decorated::legacy;
  static constexpr bool is_generic = Space == addrspace_generic;
  static constexpr bool has_elements = !std::is_void_v<ElementType>;

 public:
  static constexpr bool is_decorated = Decorated == access::decorated::yes;
  static constexpr addrspace address_space = Space;

  using value_type = ElementType;
  using element_type = ElementType;
  using pointer = ElementType*;
  using reference = std::add_lvalue_reference_t<ElementType>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;
  using pointer_t = pointer;
  using const_pointer_t = const ElementType*;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const ElementType>;

  multi_ptr() = default;
  COHORT_ANYWHERE multi_ptr(std::nullptr_t) {}
  COHORT_ANYWHERE explicit(!is_legacy) multi_ptr(pointer address) : address_(address) {}

  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
    requires(detail::points_as<std::conditional_t<is_legacy, T, detail::accessed_t<T, Mode>>, ElementType> &&
             Target != target::host_task && Target != target::host_buffer &&
             (is_generic || Space == detail::space_of(Target) ||
              (Target == target::device && Space == addrspace::ext_intel_global_device_space)))
  multi_ptr(const accessor<T, Dimensions, Mode, Target, IsPlaceholder>& from)
      : address_(const_cast<T*>(from.get_pointer().get())) {}

  template <detail::points_as<ElementType> T, int Dimensions>
    requires(is_generic || Space == addrspace_local)
  multi_ptr(const local_accessor<T, Dimensions>& from) : address_(from.begin()) {}

  /// Adding const or going to void is implicit, and so is going to the generic space. Coming back is not.
  template <class T, addrspace OtherSpace, access::decorated OtherDecorated>
    requires((detail::points_as<T, ElementType> ||
              (std::is_void_v<T> && std::is_const_v<T> <= std::is_const_v<ElementType>)) &&
             (OtherSpace == Space || is_generic || OtherSpace == addrspace_generic ||
              (Space == addrspace_global && detail::is_part_of_global(OtherSpace))))
  COHORT_ANYWHERE explicit(!detail::points_as<T, ElementType> || (OtherSpace != Space && !is_generic))
      multi_ptr(const multi_ptr<T, OtherSpace, OtherDecorated>& other)
      : address_(static_cast<pointer>(other.get())) {}

  COHORT_ANYWHERE pointer get() const { return address_; }
  COHORT_ANYWHERE pointer get_raw() const { return address_; }
  COHORT_ANYWHERE pointer get_decorated() const { return address_; }
  COHORT_ANYWHERE operator pointer() const { return address_; }

  COHORT_ANYWHERE pointer operator->() const { return address_; }
  COHORT_ANYWHERE reference operator*() const
    requires has_elements
  {
    return *address_;
  }
  // Templates, so that they win over the built-in operators on the converted pointer.
  template <std::convertible_to<difference_type> Index>
  COHORT_ANYWHERE reference operator[](Index index) const {
    return address_[static_cast<difference_type>(index)];
  }
  template <std::convertible_to<difference_type> Index>
  COHORT_ANYWHERE friend multi_ptr operator+(const multi_ptr& from, Index step) {
    return multi_ptr(from.address_ + static_cast<difference_type>(step));
  }
  template <std::convertible_to<difference_type> Index>
  COHORT_ANYWHERE friend multi_ptr operator-(const multi_ptr& from, Index step) {
    return multi_ptr(from.address_ - static_cast<difference_type>(step));
  }
  COHORT_ANYWHERE friend multi_ptr& operator+=(multi_ptr& p, difference_type step) { return p = p + step; }
  COHORT_ANYWHERE friend multi_ptr& operator-=(multi_ptr& p, difference_type step) { return p = p - step; }
  COHORT_ANYWHERE friend multi_ptr& operator++(multi_ptr& p) { return p += 1; }
  COHORT_ANYWHERE friend multi_ptr& operator--(multi_ptr& p) { return p -= 1; }
  COHORT_ANYWHERE friend multi_ptr operator++(multi_ptr& p, int) { return multi_ptr(p.address_++); }
  COHORT_ANYWHERE friend multi_ptr operator--(multi_ptr& p, int) { return multi_ptr(p.address_--); }

  /// A hint, which Cohort does not take.
  COHORT_ANYWHERE void prefetch(std::size_t) const {}

  // Other comparisons are those of the converted pointers, which C++ does not order against nullptr.
  COHORT_ANYWHERE friend std::strong_ordering operator<=>(const multi_ptr& p, std::nullptr_t) {
    return p.address_ == nullptr ? std::strong_ordering::equal : std::strong_ordering::greater;
  }

 private:
  pointer address_ = nullptr;
};

template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
multi_ptr(accessor<T, Dimensions, Mode, Target, IsPlaceholder>)
    -> multi_ptr<detail::accessed_t<T, Mode>, detail::space_of(Target), access::decorated::no>;
template <class T, int Dimensions>
multi_ptr(local_accessor<T, Dimensions>) -> multi_ptr<T, addrspace_local, access::decorated::no>;

/// Null if `address` is not in that space.
template <addrspace Space, access::decorated Decorated, class T>
COHORT_IN_KERNEL multi_ptr<T, Space, Decorated> address_space_cast(T* address) {
  bool is_there = true;
  if constexpr (Space == addrspace_global || detail::is_part_of_global(Space))
    is_there = cohort::target::is_in_global_space(address);
  if constexpr (Space == addrspace_local) is_there = cohort::target::is_in_local_space(address);
  if constexpr (Space == addrspace_private) is_there = cohort::target::is_in_private_space(address);
  return multi_ptr<T, Space, Decorated>(is_there ? address : nullptr);
}

template <class T, addrspace Space, access::decorated Decorated = access::decorated::legacy>
COHORT_IN_KERNEL multi_ptr<T, Space, Decorated> make_ptr(T* address) {
  return address_space_cast<Space, Decorated>(address);
}

#define COHORT_POINTERS_INTO(space)                                                 \
  template <class T, access::decorated Decorated = access::decorated::legacy>       \
  using space##_ptr = multi_ptr<T, addrspace_##space, Decorated>;                   \
  template <class T>                                                                \
  using raw_##space##_ptr = multi_ptr<T, addrspace_##space, access::decorated::no>; \
  template <class T>                                                                \
  using decorated_##space##_ptr = multi_ptr<T, addrspace_##space, access::decorated::yes>;
COHORT_POINTERS_INTO(global)
COHORT_POINTERS_INTO(local)
COHORT_POINTERS_INTO(private)
COHORT_POINTERS_INTO(generic)
#undef COHORT_POINTERS_INTO

template <class T>
using constant_ptr = multi_ptr<T, addrspace::constant_space>;

}  // namespace sycl
