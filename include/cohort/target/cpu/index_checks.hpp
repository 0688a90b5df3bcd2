// CPU: the bounds checks of accessors.
//
// A test in a loop keeps it from being vectorised, even if it never fires. So optimised code with such tests
// is compiled twice, and in one copy the compiler knows that checking is off. Under clang the plugin makes
// the copies. Under g++, hoist_index_checks does.
#pragma once

#include <type_traits>
#include <utility>

#include <cohort/target/common/check_types.hpp>
#include <cohort/target/cpu/state.hpp>

/// Before a function that calls check_index.
#define COHORT_SUBSCRIPT COHORT_ROLE(subscript)

namespace cohort::target {

namespace checker {

/// The same for the whole process, so compilers may merge calls across anything.
COHORT_ROLE(checks_are_on) [[gnu::const]] bool is_on() noexcept;
[[noreturn, gnu::cold]] void reject_index(std::size_t index, std::size_t extent, const char* accessor,
                                          int dimension, call_site site) noexcept;
/// In vector code: the launch is to be undone, and to run on fibers, where a fault can be reported.
[[noreturn, gnu::cold]] void give_up() noexcept;

}  // namespace checker

COHORT_ROLE(index_check)
COHORT_PRIMITIVE void check_index(std::size_t index, std::size_t extent, const char* accessor, int dimension,
                                  call_site site) {
  COHORT_IF_VECTOR_CODE {
    if (is_built_for_check && index >= extent) checker::give_up();
    return;
  }
  if (index >= extent && checker::is_on()) [[unlikely]]
    checker::reject_index(index, extent, accessor, dimension, site);
}

#if defined(__OPTIMIZE__) && !defined(__clang__)

// Nothing can list a lambda's captures, but its layout betrays them: two empty objects of one type may not
// share an address. So a kernel that holds an accessor cannot lie on top of a row of accessors' marks.

template <std::size_t>
struct alignas(std::size_t) numbered_mark : has_checked_indices {};

template <class Kernel, class Words = std::make_index_sequence<sizeof(Kernel) / sizeof(std::size_t)>>
struct on_marks;
template <class Kernel, std::size_t... Words>
struct on_marks<Kernel, std::index_sequence<Words...>> : numbered_mark<Words>... {
  Kernel kernel;
};

template <class Kernel>
constexpr bool may_hold_accessor() {
  if constexpr (alignof(Kernel) < alignof(std::size_t) || sizeof(Kernel) > 1024) {
    return alignof(Kernel) >= alignof(std::size_t);
  } else {
    return sizeof(on_marks<Kernel>) > sizeof(Kernel);
  }
}

/// The kernel itself, with its whole body inlined where the compiler knows the answer.
template <class Kernel, bool IsOn>
struct knowing_checks : Kernel {
  template <class... Arguments>
    requires std::is_invocable_v<const Kernel&, Arguments...>
  [[gnu::flatten]] void operator()(Arguments&&... arguments) const {
    if (checker::is_on() != IsOn) __builtin_unreachable();
    static_cast<const Kernel&>(*this)(static_cast<Arguments&&>(arguments)...);
  }
};

template <class Shape, bool IsOn, class Kernel>
[[gnu::noinline]] void run_knowing(const Kernel* __restrict kernel) {
  Shape::run(*static_cast<const knowing_checks<Kernel, IsOn>*>(kernel));  // It adds no member.
}

template <class Shape, class Kernel>
COHORT_PRIMITIVE void hoist_index_checks(const Kernel& kernel) {
  if constexpr (!std::is_class_v<Kernel> || std::is_final_v<Kernel> || !may_hold_accessor<Kernel>()) {
    Shape::run(kernel);
  } else if constexpr (is_built_for_races) {
    run_knowing<Shape, true>(&kernel);
  } else {
    checker::is_on() ? run_knowing<Shape, true>(&kernel) : run_knowing<Shape, false>(&kernel);
  }
}

#else

template <class Shape, class Kernel>
COHORT_PRIMITIVE void hoist_index_checks(const Kernel& kernel) {
  Shape::run(kernel);
}

#endif

}  // namespace cohort::target
