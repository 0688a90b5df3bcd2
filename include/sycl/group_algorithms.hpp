// Reductions and scans of one value from each member, on every kind of group.
//
// All members call together with the same operator and initial value. Operands combine in rank order, so any
// associative operator will do.
#pragma once

#include <sycl/functional.hpp>
#include <sycl/group_functions.hpp>

namespace sycl {

namespace detail {

template <class Op, class T>
concept operator_on = !std::is_same_v<Op, call_site> && std::is_invocable_v<Op&, const T&, const T&>;

template <class Op, class T>
COHORT_IN_KERNEL T required_identity() {
  static_assert(has_known_identity_v<Op, T>, "this operator has no known identity: pass an initial value");
  if constexpr (has_known_identity_v<Op, T>) {
    constexpr T identity = known_identity<Op, T>::value;
    return identity;
  }
}

}  // namespace detail

template <detail::any_group Group, class T, class BinaryOperation>
COHORT_IN_KERNEL T reduce_over_group(Group g, T x, BinaryOperation op,
                                     detail::call_site site = detail::call_site::current()) {
  detail::declare<T, BinaryOperation>(g, "reduce_over_group", site);
  return detail::collective(g, site, [&](auto team) { return reduce(team, detail::shuffleable(x), op); });
}

template <detail::any_group Group, class V, class T, detail::operator_on<T> BinaryOperation>
COHORT_IN_KERNEL T reduce_over_group(Group g, V x, T init, BinaryOperation op,
                                     detail::call_site site = detail::call_site::current()) {
  detail::declare<T, BinaryOperation>(g, "reduce_over_group", site);
  detail::uniform("init", init);
  return cohort::detail::combine(op, init, reduce_over_group(g, static_cast<T>(x), op, site));
}

template <detail::any_group Group, class T, class BinaryOperation>
COHORT_IN_KERNEL T inclusive_scan_over_group(Group g, T x, BinaryOperation op,
                                             detail::call_site site = detail::call_site::current()) {
  detail::declare<T, BinaryOperation>(g, "inclusive_scan_over_group", site);
  return detail::collective(g, site,
                            [&](auto team) { return inclusive_scan(team, detail::shuffleable(x), op); });
}

template <detail::any_group Group, class V, class BinaryOperation, class T>
  requires(!std::is_same_v<T, detail::call_site>)
COHORT_IN_KERNEL T inclusive_scan_over_group(Group g, V x, BinaryOperation op, T init,
                                             detail::call_site site = detail::call_site::current()) {
  detail::declare<T, BinaryOperation>(g, "inclusive_scan_over_group", site);
  detail::uniform("init", init);
  return cohort::detail::combine(op, init, inclusive_scan_over_group(g, static_cast<T>(x), op, site));
}

template <detail::any_group Group, class T, class BinaryOperation>
COHORT_IN_KERNEL T exclusive_scan_over_group(Group g, T x, BinaryOperation op,
                                             detail::call_site site = detail::call_site::current()) {
  detail::declare<T, BinaryOperation>(g, "exclusive_scan_over_group", site);
  if constexpr (cohort::detail::is_integer_sum<BinaryOperation, T>) {
    return cohort::detail::subtract(inclusive_scan_over_group(g, x, op, site), x);
  } else {
    const auto earlier = detail::collective(
        g, site, [&](auto team) { return exclusive_scan(team, detail::shuffleable(x), op); });
    return earlier.first ? detail::required_identity<BinaryOperation, T>() : earlier.value;
  }
}

template <detail::any_group Group, class V, class T, detail::operator_on<T> BinaryOperation>
COHORT_IN_KERNEL T exclusive_scan_over_group(Group g, V x, T init, BinaryOperation op,
                                             detail::call_site site = detail::call_site::current()) {
  detail::declare<T, BinaryOperation>(g, "exclusive_scan_over_group", site);
  detail::uniform("init", init);
  const auto earlier = detail::collective(
      g, site, [&](auto team) { return exclusive_scan(team, detail::shuffleable(static_cast<T>(x)), op); });
  return earlier.first ? init : cohort::detail::combine(op, init, earlier.value);
}

}  // namespace sycl
