// Optional part: what a work-item tells the checker. These forms are for a target that has none.
#pragma once

#include <cstddef>

#include <cohort/target/common/check_types.hpp>
#include <cohort/target/common/qualifiers.hpp>
#include <cohort/target/common/select.hpp>

#if __has_include(COHORT_TARGET_PART(checks.hpp))
#include COHORT_TARGET_PART(checks.hpp)
#else
#define COHORT_SUBSCRIPT

namespace cohort::target {

/// Where the user called a function, as its default argument.
struct call_site {
  COHORT_ANYWHERE static constexpr call_site current() { return {}; }
};

/// Comes before every collective, checked or not, so that the report of a deadlock has its line.
COHORT_PRIMITIVE void enter_collective(call_site) {}
/// Notes where the work-item is, in case it turns out to spin there.
COHORT_PRIMITIVE void enter_atomic(call_site) {}

/// Callers ask this before the next four, so that an unchecked run pays for one branch.
COHORT_PRIMITIVE constexpr bool is_checked() { return false; }

/// Says which collective the work-item's next wait is for. If one collective is made of others, the
/// outermost counts.
template <class... Types>
COHORT_PRIMITIVE void declare_call(const char* /*name*/, call_site, collective_call) {}
/// An argument of the declared call that every member must pass alike.
template <class T>
COHORT_PRIMITIVE void require_uniform(const char* /*name*/, const T&) {}
/// Ends the launch with a report.
COHORT_PRIMITIVE void reject(bad_argument, std::size_t /*value*/, std::size_t /*bound*/, call_site) {}
/// Makes a result that has no specified value stand out.
template <class T>
COHORT_PRIMITIVE void mark_unspecified(T&) {}

inline constexpr bool is_built_for_races = false;
inline constexpr bool is_built_for_check = false;
/// Whether this is checked code in which lanes run in step, so that all must make the same call.
COHORT_PRIMITIVE constexpr bool is_screen() { return false; }
/// While one lives, for accesses that are ordered only by the work-items of a group taking turns on a thread.
struct unseen_by_race_detector {};

/// `accessor` names the class. `dimension` is negative if there is only one.
COHORT_PRIMITIVE void check_index(std::size_t /*index*/, std::size_t /*extent*/, const char* /*accessor*/,
                                  int /*dimension*/, call_site) {}
/// Runs the kernel, in a copy with no index checks if they are off.
template <class Shape, class Kernel>
COHORT_PRIMITIVE void hoist_index_checks(const Kernel& kernel) {
  Shape::run(kernel);
}

}  // namespace cohort::target
#endif
