// Votes, reductions and scans over a range that the members share.
//
// All members pass the same range. Each call sees what any member wrote before it, and a scan's output is
// visible to all when it returns.
#pragma once

#include <sycl/group_algorithms.hpp>

namespace sycl {

namespace detail {

template <class Pointer>
using pointee_t = std::remove_cvref_t<decltype(*std::declval<Pointer>())>;

template <class Group>
COHORT_IN_KERNEL auto enter_jointly(const Group& g, call_site site) {
  group_barrier(g, Group::fence_scope, site);
  return group_access::team(g);
}

template <class Group, class Ptr>
COHORT_PRIMITIVE void declare_joint(const Group& g, const char* name, const Ptr& first, const Ptr& last,
                                    call_site site) {
  if (!cohort::target::is_checked()) return;
  declare<pointee_t<Ptr>>(g, name, site);
  uniform_iterator("first", first);
  uniform("last - first", last - first);
}

template <bool Inclusive, class Group, class InPtr, class OutPtr, class T, class Op>
COHORT_IN_KERNEL OutPtr joint_scan(const Group& g, InPtr first, InPtr last, OutPtr result, const T& init,
                                   bool has_init, Op op, call_site site) {
  declare_joint(g, Inclusive ? "joint_inclusive_scan" : "joint_exclusive_scan", first, last, site);
  uniform_iterator("result", result);
  if (has_init) uniform("init", init);
  const auto team = enter_jointly(g, site);
  cohort::detail::scan_range<Inclusive>(team, share_of(g), first, static_cast<std::size_t>(last - first),
                                        result, cohort::detail::maybe<T>{shuffleable(init), has_init}, op);
  barrier(team);
  return result + (last - first);
}

}  // namespace detail

template <detail::any_group Group, class Ptr, class Predicate>
COHORT_IN_KERNEL bool joint_any_of(Group g, Ptr first, Ptr last, Predicate predicate,
                                   detail::call_site site = detail::call_site::current()) {
  detail::declare_joint(g, "joint_any_of", first, last, site);
  detail::enter_jointly(g, site);
  const auto step = static_cast<std::ptrdiff_t>(g.get_local_linear_range());
  bool found = false;
  for (auto i = static_cast<std::ptrdiff_t>(g.get_local_linear_id()); i < last - first && !found; i += step) {
    found = static_cast<bool>(predicate(first[i]));
  }
  return any_of_group(g, found, site);
}

template <detail::any_group Group, class Ptr, class Predicate>
COHORT_IN_KERNEL bool joint_all_of(Group g, Ptr first, Ptr last, Predicate predicate,
                                   detail::call_site site = detail::call_site::current()) {
  detail::declare<detail::pointee_t<Ptr>>(g, "joint_all_of", site);
  return !joint_any_of(g, first, last, [&](auto&& x) { return !predicate(x); }, site);
}

template <detail::any_group Group, class Ptr, class Predicate>
COHORT_IN_KERNEL bool joint_none_of(Group g, Ptr first, Ptr last, Predicate predicate,
                                    detail::call_site site = detail::call_site::current()) {
  detail::declare<detail::pointee_t<Ptr>>(g, "joint_none_of", site);
  return !joint_any_of(g, first, last, predicate, site);
}

template <detail::any_group Group, class Ptr, class T, detail::operator_on<T> BinaryOperation>
COHORT_IN_KERNEL T joint_reduce(Group g, Ptr first, Ptr last, T init, BinaryOperation op,
                                detail::call_site site = detail::call_site::current()) {
  detail::declare_joint(g, "joint_reduce", first, last, site);
  detail::uniform("init", init);
  const auto team = detail::enter_jointly(g, site);
  if (first == last) return init;
  const auto count = static_cast<std::size_t>(last - first);
  return cohort::detail::combine(
      op, detail::shuffleable(init),
      cohort::detail::reduce_range<T>(team, detail::share_of(g), first, count, op));
}

/// An empty range gives the operator's identity, and is refused if it has none.
template <detail::any_group Group, class Ptr, class BinaryOperation>
COHORT_IN_KERNEL detail::pointee_t<Ptr> joint_reduce(Group g, Ptr first, Ptr last, BinaryOperation op,
                                                     detail::call_site site = detail::call_site::current()) {
  using T = detail::pointee_t<Ptr>;
  detail::declare_joint(g, "joint_reduce", first, last, site);
  const auto team = detail::enter_jointly(g, site);
  if (first == last) {
    if constexpr (has_known_identity_v<BinaryOperation, T>)
      return detail::required_identity<BinaryOperation, T>();
    cohort::target::refuse(
        "joint_reduce of an empty range by an operator with no identity: pass an initial value");
  }
  return cohort::detail::reduce_range<T>(team, detail::share_of(g), first,
                                         static_cast<std::size_t>(last - first), op);
}

template <detail::any_group Group, class InPtr, class OutPtr, class T, detail::operator_on<T> BinaryOperation>
COHORT_IN_KERNEL OutPtr joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result, T init,
                                             BinaryOperation op,
                                             detail::call_site site = detail::call_site::current()) {
  return detail::joint_scan<false>(g, first, last, result, init, true, op, site);
}

template <detail::any_group Group, class InPtr, class OutPtr, class BinaryOperation>
COHORT_IN_KERNEL OutPtr joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                                             BinaryOperation op,
                                             detail::call_site site = detail::call_site::current()) {
  const auto identity = detail::required_identity<BinaryOperation, detail::pointee_t<OutPtr>>();
  return detail::joint_scan<false>(g, first, last, result, identity, true, op, site);
}

template <detail::any_group Group, class InPtr, class OutPtr, class BinaryOperation, class T>
  requires(!std::is_same_v<T, detail::call_site>)
COHORT_IN_KERNEL OutPtr joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                                             BinaryOperation op, T init,
                                             detail::call_site site = detail::call_site::current()) {
  return detail::joint_scan<true>(g, first, last, result, init, true, op, site);
}

template <detail::any_group Group, class InPtr, class OutPtr, class BinaryOperation>
COHORT_IN_KERNEL OutPtr joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                                             BinaryOperation op,
                                             detail::call_site site = detail::call_site::current()) {
  detail::declare_joint(g, "joint_inclusive_scan", first, last, site);
  detail::enter_jointly(g, site);
  if (first == last) return result;
  const auto filler = static_cast<detail::pointee_t<OutPtr>>(*first);
  return detail::joint_scan<true>(g, first, last, result, filler, false, op, site);
}

}  // namespace sycl
