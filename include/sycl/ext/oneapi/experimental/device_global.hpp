// A variable at namespace scope with one copy on each device, which all of the device's contexts share.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/detail/device_global_fwd.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::ext::oneapi::experimental {

// These are promises and hints for an FPGA. They change nothing here.

struct device_image_scope_key : sycl::detail::property_key<40> {
  using value_t = property_value<device_image_scope_key>;
};
inline constexpr device_image_scope_key::value_t device_image_scope;

enum class host_access_enum { read, write, read_write, none };
struct host_access_key : sycl::detail::property_key<41> {
  template <host_access_enum Access>
  using value_t = property_value<host_access_key, sycl::detail::constant<Access>>;
};
template <host_access_enum Access>
inline constexpr host_access_key::value_t<Access> host_access;
inline constexpr host_access_key::value_t<host_access_enum::read> host_access_read;
inline constexpr host_access_key::value_t<host_access_enum::write> host_access_write;
inline constexpr host_access_key::value_t<host_access_enum::read_write> host_access_read_write;
inline constexpr host_access_key::value_t<host_access_enum::none> host_access_none;

enum class init_mode_enum { reprogram, reset };
struct init_mode_key : sycl::detail::property_key<42> {
  template <init_mode_enum Trigger>
  using value_t = property_value<init_mode_key, sycl::detail::constant<Trigger>>;
};
template <init_mode_enum Trigger>
inline constexpr init_mode_key::value_t<Trigger> init_mode;
inline constexpr init_mode_key::value_t<init_mode_enum::reprogram> init_mode_reprogram;
inline constexpr init_mode_key::value_t<init_mode_enum::reset> init_mode_reset;

struct implement_in_csr_key : sycl::detail::property_key<43> {
  template <bool Enable>
  using value_t = property_value<implement_in_csr_key, std::bool_constant<Enable>>;
};
template <bool Enable>
inline constexpr implement_in_csr_key::value_t<Enable> implement_in_csr;
inline constexpr implement_in_csr_key::value_t<true> implement_in_csr_on;
inline constexpr implement_in_csr_key::value_t<false> implement_in_csr_off;

/// Kernels use it like a reference to T. The host reaches it only through `copy` and `memcpy`.
template <class T, class Properties = empty_properties_t>
class [[gnu::abi_tag("cohort_device_global")]] device_global {
  static_assert(std::is_trivially_destructible_v<T>, "a device_global's type must be trivially destructible");
  static_assert(alignof(T) <= 256, "a device_global's type may be aligned to 256 bytes at most");

 public:
  using element_type = std::remove_extent_t<T>;

  consteval device_global() : value_{} {}
  template <class... Arguments>
    requires requires(Arguments&&... arguments) { T{static_cast<Arguments&&>(arguments)...}; } ||
             std::is_arithmetic_v<std::remove_all_extents_t<T>>
  consteval explicit device_global(Arguments&&... arguments) : value_{as_element(arguments)...} {}

  constexpr device_global(const device_global&)
    requires(!Properties::template has_property<device_image_scope_key>())
  = default;
  device_global& operator=(const device_global&) = delete;

  constexpr T& get() noexcept { return value_; }
  constexpr const T& get() const noexcept { return value_; }
  constexpr operator T&() noexcept { return value_; }
  constexpr operator const T&() const noexcept { return value_; }

  template <access::decorated IsDecorated>
  auto get_multi_ptr() noexcept {
    return address_space_cast<access::address_space::global_space, IsDecorated>(&value_);
  }
  template <access::decorated IsDecorated>
  auto get_multi_ptr() const noexcept {
    return address_space_cast<access::address_space::global_space, IsDecorated>(&value_);
  }

  device_global& operator=(const T& value) noexcept {
    value_ = value;
    return *this;
  }

  decltype(auto) operator[](std::ptrdiff_t index) noexcept
    requires requires(T& value) { value[index]; }
  {
    return value_[index];
  }
  decltype(auto) operator[](std::ptrdiff_t index) const noexcept
    requires requires(const T& value) { value[index]; }
  {
    return value_[index];
  }

  T& operator->() noexcept { return value_; }
  const T& operator->() const noexcept { return value_; }

  template <class Key>
  static constexpr bool has_property() {
    return Properties::template has_property<Key>();
  }
  template <class Key>
  static constexpr auto get_property() {
    return Properties::template get_property<Key>();
  }

 private:
  /// A parameter is no constant expression, so braces alone would refuse 4.5 for a float.
  template <class Argument>
  static constexpr decltype(auto) as_element(Argument& argument) {
    if constexpr (std::is_arithmetic_v<std::remove_all_extents_t<T>>) {
      return static_cast<std::remove_cv_t<std::remove_all_extents_t<T>>>(argument);
    } else {
      return (argument);
    }
  }

  T value_;
};

}  // namespace sycl::ext::oneapi::experimental
