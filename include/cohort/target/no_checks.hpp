// The checker's primitives on a target that has no checker. cpu/checks.hpp says what each is for.
#pragma once

#include <cstddef>

#include <cohort/target/check_types.hpp>
#include <cohort/target/cuda/lanes.hpp>

namespace cohort::target {

inline constexpr bool is_built_for_races = false;

COHORT_PRIMITIVE constexpr bool is_checked() { return false; }

template <class... Types>
COHORT_PRIMITIVE void declare_call(const char*, call_site, collective_call) {}
template <class T>
COHORT_PRIMITIVE void require_uniform(const char*, const T&) {}
COHORT_PRIMITIVE void reject(bad_argument, std::size_t, std::size_t, call_site) {}
template <class T>
COHORT_PRIMITIVE void mark_unspecified(T&) {}
COHORT_PRIMITIVE void enter_atomic(call_site) {}
struct unseen_by_race_detector {};

COHORT_PRIMITIVE void check_index(std::size_t, std::size_t, const char*, int, call_site) {}
template <class Shape, class Kernel>
COHORT_PRIMITIVE void hoist_index_checks(const Kernel& kernel) {
  Shape::run(kernel);
}

}  // namespace cohort::target
