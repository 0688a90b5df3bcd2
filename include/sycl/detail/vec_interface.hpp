// The members that a vec and its swizzles share, written over Self's operator[] and view<Indexes...>().
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <cohort/target/common/qualifiers.hpp>
#include <sycl/bit_cast.hpp>
#include <sycl/detail/bases.hpp>
#include <sycl/detail/elementwise.hpp>
#include <sycl/detail/rounding.hpp>
#include <sycl/detail/vec_simple_swizzles.hpp>
#include <sycl/detail/vector_operators.hpp>

namespace sycl::detail {

template <int N>
concept vec_size = N == 1 || N == 2 || N == 3 || N == 4 || N == 8 || N == 16;

// Three elements take the room of four.
template <int N>
inline constexpr int padded_size_v = N == 3 ? 4 : N;

template <int N, int... Indexes>
concept swizzle_indexes_for = vec_size<sizeof...(Indexes)> && ((Indexes >= 0 && Indexes < N) && ...);

// A raw pointer, a multi_ptr, or anything else that indexes contiguous elements.
template <class Pointer, class T>
concept points_to = requires(Pointer& pointer, T* raw) { raw = &pointer[0]; };

#define COHORT_NAMED_ELEMENT(name, index, available) \
  COHORT_ANYWHERE constexpr auto& name()             \
    requires(available)                              \
  {                                                  \
    return self()[index];                            \
  }                                                  \
  COHORT_ANYWHERE constexpr auto& name() const       \
    requires(available)                              \
  {                                                  \
    return self()[index];                            \
  }

#define COHORT_HALF_VIEW(name, first, stride)                                                 \
  COHORT_ANYWHERE constexpr auto name()                                                       \
    requires(N > 1)                                                                           \
  {                                                                                           \
    return strided_view<first, stride>(self(), std::make_integer_sequence<int, half_size>{}); \
  }                                                                                           \
  COHORT_ANYWHERE constexpr auto name() const                                                 \
    requires(N > 1)                                                                           \
  {                                                                                           \
    return strided_view<first, stride>(self(), std::make_integer_sequence<int, half_size>{}); \
  }

namespace bases {

template <class Self, class T, int N>
class vec_interface : public vector_operators::operand<vec<T, N>>, public simple_swizzles<Self, N> {
  static constexpr int half_size = padded_size_v<N> / 2;

 public:
  using element_type = T;
  using value_type = T;

  COHORT_ANYWHERE static constexpr std::size_t size() noexcept { return N; }
  COHORT_ANYWHERE static constexpr std::size_t byte_size() noexcept { return sizeof(T) * padded_size_v<N>; }
  [[deprecated("use size()")]] COHORT_ANYWHERE constexpr std::size_t get_count() const { return size(); }
  [[deprecated("use byte_size()")]] COHORT_ANYWHERE constexpr std::size_t get_size() const {
    return byte_size();
  }

  COHORT_ANYWHERE constexpr operator T() const
    requires(N == 1)
  {
    return self()[0];
  }

  template <class To>
    requires(N == 1 && !std::is_same_v<To, T> && !nonscalar<To> &&
             requires(T value) { static_cast<To>(value); })
  COHORT_ANYWHERE explicit constexpr operator To() const {
    return static_cast<To>(self()[0]);
  }

  template <class To, rounding_mode Mode = rounding_mode::automatic>
  COHORT_ANYWHERE constexpr vec<To, N> convert() const {
    vec<To, N> result{};
    for (int i = 0; i < N; ++i) result[i] = convert_element<To, Mode>(self()[i]);
    return result;
  }

  template <class To>
  COHORT_ANYWHERE constexpr To as() const {
    static_assert(sizeof(To) == byte_size(), "as<To>() needs a type of the same size in bytes");
    const vec<T, N> value = self();
    return sycl::bit_cast<To>(value);
  }

  template <int... Indexes>
    requires swizzle_indexes_for<N, Indexes...>
  COHORT_ANYWHERE constexpr auto swizzle() {
    return self().template view<Indexes...>();
  }

  template <int... Indexes>
    requires swizzle_indexes_for<N, Indexes...>
  COHORT_ANYWHERE constexpr auto swizzle() const {
    return self().template view<Indexes...>();
  }

  COHORT_HALF_VIEW(lo, 0, 1)
  COHORT_HALF_VIEW(hi, half_size, 1)
  COHORT_HALF_VIEW(even, 0, 2)
  COHORT_HALF_VIEW(odd, 1, 2)

  COHORT_NAMED_ELEMENT(x, 0, N <= 4)
  COHORT_NAMED_ELEMENT(y, 1, N > 1 && N <= 4)
  COHORT_NAMED_ELEMENT(z, 2, N > 2 && N <= 4)
  COHORT_NAMED_ELEMENT(w, 3, N == 4)
  COHORT_NAMED_ELEMENT(r, 0, N == 4)
  COHORT_NAMED_ELEMENT(g, 1, N == 4)
  COHORT_NAMED_ELEMENT(b, 2, N == 4)
  COHORT_NAMED_ELEMENT(a, 3, N == 4)
  COHORT_NAMED_ELEMENT(s0, 0, N > 0)
  COHORT_NAMED_ELEMENT(s1, 1, N > 1)
  COHORT_NAMED_ELEMENT(s2, 2, N > 2)
  COHORT_NAMED_ELEMENT(s3, 3, N > 3)
  COHORT_NAMED_ELEMENT(s4, 4, N > 4)
  COHORT_NAMED_ELEMENT(s5, 5, N > 5)
  COHORT_NAMED_ELEMENT(s6, 6, N > 6)
  COHORT_NAMED_ELEMENT(s7, 7, N > 7)
  COHORT_NAMED_ELEMENT(s8, 8, N > 8)
  COHORT_NAMED_ELEMENT(s9, 9, N > 9)
  COHORT_NAMED_ELEMENT(sA, 10, N > 10)
  COHORT_NAMED_ELEMENT(sB, 11, N > 11)
  COHORT_NAMED_ELEMENT(sC, 12, N > 12)
  COHORT_NAMED_ELEMENT(sD, 13, N > 13)
  COHORT_NAMED_ELEMENT(sE, 14, N > 14)
  COHORT_NAMED_ELEMENT(sF, 15, N > 15)

  // The offset counts whole vectors of N elements, without padding.
  template <points_to<T> Pointer>
  COHORT_ANYWHERE constexpr void store(std::size_t offset, Pointer&& pointer) const {
    const vec<T, N> value = self();
    T* out = &pointer[0] + offset * N;
    for (int i = 0; i < N; ++i) out[i] = value[i];
  }

 protected:
  COHORT_ANYWHERE static constexpr vec<T, N> loaded(std::size_t offset, const T* source) {
    vec<T, N> value{};
    const T* in = source + offset * N;
    for (int i = 0; i < N; ++i) value[i] = in[i];
    return value;
  }

 private:
  COHORT_ANYWHERE constexpr Self& self() { return static_cast<Self&>(*this); }
  COHORT_ANYWHERE constexpr const Self& self() const { return static_cast<const Self&>(*this); }

  template <int First, int Stride, class Source, int... Steps>
  COHORT_ANYWHERE static constexpr auto strided_view(Source& source, std::integer_sequence<int, Steps...>) {
    return source.template view<(First + Stride * Steps)...>();
  }
};

}  // namespace bases

#undef COHORT_NAMED_ELEMENT
#undef COHORT_HALF_VIEW

}  // namespace sycl::detail
