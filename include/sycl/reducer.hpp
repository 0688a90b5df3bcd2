// A work-item's way to add to a reduction variable.
#pragma once

#include <sycl/detail/reduction_variable.hpp>

namespace sycl {

template <class T, class BinaryOperation, int Dimensions, class Variable>
class reducer {
  static constexpr auto kind = cohort::detail::operation_of<BinaryOperation, T>;
  using operation = cohort::target::operation;

 public:
  using value_type = T;
  using binary_operation = BinaryOperation;
  static constexpr int dimensions = Dimensions;

  reducer(const reducer&) = delete;
  reducer& operator=(const reducer&) = delete;

  reducer& combine(const T& partial)
    requires(Dimensions == 0)
  {
    variable_->add(*own_, index_, partial, locks_);
    return *this;
  }

  auto operator[](std::size_t index) const
    requires(Dimensions > 0)
  {
    return detail::factory::make<reducer<T, BinaryOperation, 0, Variable>>(variable_, own_, locks_, index);
  }

  T identity() const
    requires Variable::has_identity
  {
    return variable_->nothing.value;
  }

#define COHORT_SHORTHAND(op, name)                       \
  reducer& operator op(const T& partial)                 \
    requires(Dimensions == 0 && kind == operation::name) \
  {                                                      \
    return combine(partial);                             \
  }
  COHORT_SHORTHAND(+=, plus)
  COHORT_SHORTHAND(*=, multiplies)
  COHORT_SHORTHAND(&=, bit_and)
  COHORT_SHORTHAND(|=, bit_or)
  COHORT_SHORTHAND(^=, bit_xor)
#undef COHORT_SHORTHAND

  reducer& operator++()
    requires(Dimensions == 0 && kind == operation::plus && std::is_integral_v<T> && !std::is_same_v<T, bool>)
  {
    return combine(T{1});
  }

 private:
  friend detail::factory;
  reducer(const Variable* variable, typename Variable::partials* own, std::uint32_t* locks,
          std::size_t index = 0)
      : variable_(variable), own_(own), locks_(locks), index_(index) {}

  const Variable* variable_;
  typename Variable::partials* own_;
  std::uint32_t* locks_;
  std::size_t index_;
};

}  // namespace sycl
