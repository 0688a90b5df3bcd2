#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace sycl {

template <class T>
struct is_device_copyable : std::is_trivially_copyable<T> {};
template <class T>
inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

template <class T>
  requires(!std::is_array_v<T>)
struct is_device_copyable<const T> : is_device_copyable<T> {};
template <class T, std::size_t Size>
struct is_device_copyable<T[Size]> : is_device_copyable<T> {};
template <class T, std::size_t Size>
struct is_device_copyable<std::array<T, Size>> : std::bool_constant<Size == 0 || is_device_copyable_v<T>> {};
template <class T>
struct is_device_copyable<std::optional<T>> : is_device_copyable<T> {};
template <class First, class Second>
struct is_device_copyable<std::pair<First, Second>> : is_device_copyable<std::tuple<First, Second>> {};
template <class... Types>
struct is_device_copyable<std::tuple<Types...>> : std::conjunction<is_device_copyable<Types>...> {};
template <class... Types>
struct is_device_copyable<std::variant<Types...>> : std::conjunction<is_device_copyable<Types>...> {};

}  // namespace sycl
