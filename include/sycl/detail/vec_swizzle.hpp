// A view of chosen elements of a vec. It is read-only if Element is const or an index repeats.
#pragma once

#include <cstddef>
#include <type_traits>

#include <cohort/target/common/qualifiers.hpp>
#include <sycl/detail/bases.hpp>
#include <sycl/detail/elementwise.hpp>
#include <sycl/detail/vec_interface.hpp>
#include <sycl/detail/vector_operators.hpp>

namespace sycl::detail {

// Beyond the end this repeats the last index, for hi() and odd() of a three-element view.
template <int... Indexes>
COHORT_ANYWHERE constexpr int index_at(int position) {
  int found = 0;
  ((found = position-- >= 0 ? Indexes : found), ...);
  return found;
}

namespace bases {

template <class Element, int... Indexes>
class swizzled_vec : public vec_interface<swizzled_vec<Element, Indexes...>, std::remove_const_t<Element>,
                                          sizeof...(Indexes)> {
  using element = std::remove_const_t<Element>;
  static constexpr int count = sizeof...(Indexes);
  using vector = vec<element, count>;

 public:
  // A sum of bits equals their union only if no bit repeats.
  static constexpr bool is_writable_view =
      !std::is_const_v<Element> && ((1 << Indexes) + ...) == ((1 << Indexes) | ...);

  swizzled_vec(const swizzled_vec&) = delete;

  COHORT_ANYWHERE constexpr operator vector() const { return vector(elements_[Indexes]...); }

  COHORT_ANYWHERE constexpr Element& operator[](int index) const {
    return elements_[index_at<Indexes...>(index)];
  }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): the source is copied before any write.
  COHORT_ANYWHERE constexpr const swizzled_vec& operator=(const swizzled_vec& source) const
    requires is_writable_view
  {
    return assign(source);
  }

  template <operand_for<vector> Source = vector>
    requires is_writable_view
  COHORT_ANYWHERE constexpr const swizzled_vec& operator=(const Source& source) const {
    return assign(source);
  }

  template <points_to<const element> Pointer>
    requires is_writable_view
  COHORT_ANYWHERE constexpr void load(std::size_t offset, Pointer&& pointer) const {
    assign(this->loaded(offset, &pointer[0]));
  }

 private:
  template <class, int>
  friend class sycl::vec;
  template <class, int...>
  friend class swizzled_vec;
  friend class vec_interface<swizzled_vec, element, count>;

  COHORT_ANYWHERE explicit constexpr swizzled_vec(Element* elements) : elements_(elements) {}

  template <int... Positions>
  COHORT_ANYWHERE constexpr auto view() const {
    return swizzled_vec<Element, index_at<Indexes...>(Positions)...>(elements_);
  }

  template <class Source>
  COHORT_ANYWHERE constexpr const swizzled_vec& assign(const Source& source) const {
    vector value{};
    for (int i = 0; i < count; ++i) value[i] = element_of<vector>(source, i);
    return vector_operators::assign(*this, value);
  }

  Element* elements_;
};

}  // namespace bases

}  // namespace sycl::detail
