// What id and range share: one size_t for each dimension, and element-wise operators.
#pragma once

#include <cstddef>
#include <type_traits>

#include <cohort/target/common/types.hpp>
#include <sycl/detail/bases.hpp>

namespace sycl::detail {

/// Builds the objects that the specification lets only the implementation construct.
struct factory {
  template <class T, class... Arguments>
  COHORT_ANYWHERE static constexpr T make(const Arguments&... arguments) {
    return T(arguments...);
  }
};

template <class T>
concept index_scalar =
    std::is_arithmetic_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, std::size_t>);

namespace bases {

template <class Derived, int Dimensions>
class index_array {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "an index space has 1, 2 or 3 dimensions");

 public:
  static constexpr int dimensions = Dimensions;

  constexpr index_array() = default;
  COHORT_ANYWHERE constexpr index_array(std::size_t dim0) noexcept
    requires(Dimensions == 1)
      : values_{dim0} {}
  COHORT_ANYWHERE constexpr index_array(std::size_t dim0, std::size_t dim1) noexcept
    requires(Dimensions == 2)
      : values_{dim0, dim1} {}
  COHORT_ANYWHERE constexpr index_array(std::size_t dim0, std::size_t dim1, std::size_t dim2) noexcept
    requires(Dimensions == 3)
      : values_{dim0, dim1, dim2} {}

  COHORT_ANYWHERE constexpr std::size_t get(int dimension) const noexcept { return values_[dimension]; }
  COHORT_ANYWHERE constexpr std::size_t& operator[](int dimension) noexcept { return values_[dimension]; }
  COHORT_ANYWHERE constexpr std::size_t operator[](int dimension) const noexcept {
    return values_[dimension];
  }

  COHORT_ANYWHERE friend constexpr bool operator==(const Derived& a, const Derived& b) noexcept {
    for (int d = 0; d < Dimensions; ++d) {
      if (a[d] != b[d]) return false;
    }
    return true;
  }
  template <index_scalar T>
  COHORT_ANYWHERE friend constexpr bool operator==(const Derived& a, const T& b) noexcept {
    return a == filled(b);
  }

  // The scalar forms are templates so that they win over the built-in operators on a converted id<1>.
#define COHORT_BINARY_OPERATOR(op)                                                                    \
  COHORT_ANYWHERE friend constexpr Derived operator op(const Derived& a, const Derived& b) noexcept { \
    Derived result;                                                                                   \
    for (int d = 0; d < Dimensions; ++d) result[d] = static_cast<std::size_t>(a[d] op b[d]);          \
    return result;                                                                                    \
  }                                                                                                   \
  template <index_scalar T>                                                                           \
    requires(!std::is_floating_point_v<T>)                                                            \
  COHORT_ANYWHERE friend constexpr Derived operator op(const Derived& a, const T& b) noexcept {       \
    return a op filled(b);                                                                            \
  }                                                                                                   \
  template <index_scalar T>                                                                           \
    requires(!std::is_floating_point_v<T>)                                                            \
  COHORT_ANYWHERE friend constexpr Derived operator op(const T& a, const Derived& b) noexcept {       \
    return filled(a) op b;                                                                            \
  }                                                                                                   \
  template <class T>                                                                                  \
    requires(std::is_floating_point_v<T> && std::is_convertible_v<Derived, std::size_t>)              \
  COHORT_ANYWHERE friend constexpr auto operator op(const Derived& a, const T& b) noexcept {          \
    return static_cast<T>(a[0]) op b;                                                                 \
  }                                                                                                   \
  template <class T>                                                                                  \
    requires(std::is_floating_point_v<T> && std::is_convertible_v<Derived, std::size_t>)              \
  COHORT_ANYWHERE friend constexpr auto operator op(const T& a, const Derived& b) noexcept {          \
    return a op static_cast<T>(b[0]);                                                                 \
  }
#define COHORT_ARITHMETIC_OPERATOR(op)                                                                 \
  COHORT_BINARY_OPERATOR(op)                                                                           \
  COHORT_ANYWHERE friend constexpr Derived& operator op## = (Derived & a, const Derived& b) noexcept { \
    return a = a op b;                                                                                 \
  }                                                                                                    \
  template <index_scalar T>                                                                            \
  COHORT_ANYWHERE friend constexpr Derived& operator op## = (Derived & a, const T& b) noexcept {       \
    return a = a op filled(b);                                                                         \
  }
  COHORT_ARITHMETIC_OPERATOR(+)
  COHORT_ARITHMETIC_OPERATOR(-)
  COHORT_ARITHMETIC_OPERATOR(*)
  COHORT_ARITHMETIC_OPERATOR(/)
  COHORT_ARITHMETIC_OPERATOR(%)
  COHORT_ARITHMETIC_OPERATOR(<<)
  COHORT_ARITHMETIC_OPERATOR(>>)
  COHORT_ARITHMETIC_OPERATOR(&)
  COHORT_ARITHMETIC_OPERATOR(|)
  COHORT_ARITHMETIC_OPERATOR(^)
  COHORT_BINARY_OPERATOR(&&)
  COHORT_BINARY_OPERATOR(||)
  COHORT_BINARY_OPERATOR(<)
  COHORT_BINARY_OPERATOR(>)
  COHORT_BINARY_OPERATOR(<=)
  COHORT_BINARY_OPERATOR(>=)
#undef COHORT_ARITHMETIC_OPERATOR
#undef COHORT_BINARY_OPERATOR

  COHORT_ANYWHERE friend constexpr Derived operator+(const Derived& a) noexcept { return a; }
  COHORT_ANYWHERE friend constexpr Derived operator-(const Derived& a) noexcept { return 0 - a; }
  COHORT_ANYWHERE friend constexpr Derived& operator++(Derived& a) noexcept { return a += 1; }
  COHORT_ANYWHERE friend constexpr Derived& operator--(Derived& a) noexcept { return a -= 1; }
  COHORT_ANYWHERE friend constexpr Derived operator++(Derived& a, int) noexcept { return ++a - 1; }
  COHORT_ANYWHERE friend constexpr Derived operator--(Derived& a, int) noexcept { return --a + 1; }

 private:
  template <class T>
  COHORT_ANYWHERE static constexpr Derived filled(const T& value) {
    Derived result;
    for (int d = 0; d < Dimensions; ++d) result[d] = static_cast<std::size_t>(value);
    return result;
  }

  std::size_t values_[static_cast<std::size_t>(Dimensions)] = {};
};

}  // namespace bases

/// Row-major: the last dimension is the fastest.
template <class Id, class Range>
COHORT_ANYWHERE constexpr std::size_t linearize(const Id& index, const Range& extent) {
  std::size_t linear = index[0];
  for (int d = 1; d < Id::dimensions; ++d) linear = linear * extent[d] + index[d];
  return linear;
}

/// The number of elements, or SIZE_MAX if that overflows.
template <class Range>
constexpr std::size_t saturated_size(const Range& extent) {
  std::size_t count = 1;
  for (int d = 0; d < Range::dimensions; ++d) {
    if (__builtin_mul_overflow(count, extent[d], &count)) count = ~std::size_t{0};
  }
  return count;
}

/// Turns axes, fastest first, into SYCL's dimensions, slowest first.
template <class Index>
COHORT_ANYWHERE constexpr Index from_axes(const std::size_t (&axes)[3]) {
  if constexpr (Index::dimensions == 1) return Index(axes[0]);
  if constexpr (Index::dimensions == 2) return Index(axes[1], axes[0]);
  if constexpr (Index::dimensions == 3) return Index(axes[2], axes[1], axes[0]);
}

template <class Index>
constexpr void to_axes(const Index& index, std::size_t (&axes)[3]) {
  for (int d = 0; d < Index::dimensions; ++d) axes[Index::dimensions - 1 - d] = index[d];
}

template <class Range>
constexpr cohort::target::range_index axes_of(const Range& extent) {
  cohort::target::range_index result{{1, 1, 1}};
  to_axes(extent, result.axes);
  return result;
}

}  // namespace sycl::detail
