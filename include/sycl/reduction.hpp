// Reduction variables of a parallel_for. docs/kernels.md gives their order and cost.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/span.hpp>

namespace sycl {

namespace property::reduction {
struct initialize_to_identity {
  using property_of = void;
};
}  // namespace property::reduction

namespace detail {

/// Whether the variable's old value is to be left out. Throws errc::invalid for a null variable, or if there
/// is no identity to put in the old value's place.
bool check_reduction(const void* variable, bool has_identity, const property_list& properties);
void check_reduction_buffer(std::size_t size);

template <int Dimensions, std::size_t Count, class T, class Op>
auto reduce_into(T* variable, const T& identity, Op op, const property_list& properties) {
  return reduction_variable<T, Op, Dimensions, Count, true>{
      variable, {identity}, check_reduction(variable, true, properties), op};
}

template <int Dimensions, std::size_t Count, class T, class Op>
auto reduce_into(T* variable, Op op, const property_list& properties) {
  if constexpr (has_known_identity_v<Op, T>) {
    return reduce_into<Dimensions, Count, T>(variable, known_identity_v<Op, T>, op, properties);
  } else {
    return reduction_variable<T, Op, Dimensions, Count, false>{
        variable, {}, check_reduction(variable, false, properties), op};
  }
}

template <class T, int Dimensions, class AllocatorT>
T* only_element(const buffer<T, Dimensions, AllocatorT>& variable, handler& h) {
  check_reduction_buffer(variable.size());
  return &*accessor(variable, h).begin();
}

template <class Op, class T>
concept combines = std::is_invocable_v<Op&, const T&, const T&>;

}  // namespace detail

template <class T, detail::combines<T> BinaryOperation>
auto reduction(T* variable, BinaryOperation op, const property_list& properties = {}) {
  return detail::reduce_into<0, 1>(variable, op, properties);
}
template <class T, detail::combines<T> BinaryOperation>
auto reduction(T* variable, const std::type_identity_t<T>& identity, BinaryOperation op,
               const property_list& properties = {}) {
  return detail::reduce_into<0, 1, T>(variable, identity, op, properties);
}

template <class T, std::size_t Extent, detail::combines<T> BinaryOperation>
  requires(Extent != dynamic_extent)
auto reduction(span<T, Extent> variables, BinaryOperation op, const property_list& properties = {}) {
  return detail::reduce_into<1, Extent>(variables.data(), op, properties);
}
template <class T, std::size_t Extent, detail::combines<T> BinaryOperation>
  requires(Extent != dynamic_extent)
auto reduction(span<T, Extent> variables, const std::type_identity_t<T>& identity, BinaryOperation op,
               const property_list& properties = {}) {
  return detail::reduce_into<1, Extent, T>(variables.data(), identity, op, properties);
}

template <class T, int Dimensions, class AllocatorT, detail::combines<T> BinaryOperation>
auto reduction(const buffer<T, Dimensions, AllocatorT>& variable, handler& h, BinaryOperation op,
               const property_list& properties = {}) {
  return reduction(detail::only_element(variable, h), op, properties);
}
template <class T, int Dimensions, class AllocatorT, detail::combines<T> BinaryOperation>
auto reduction(const buffer<T, Dimensions, AllocatorT>& variable, handler& h,
               const std::type_identity_t<T>& identity, BinaryOperation op,
               const property_list& properties = {}) {
  return reduction(detail::only_element(variable, h), identity, op, properties);
}

}  // namespace sycl
