// Branches on the architecture that a kernel is compiled for. Only the chosen arm is called, so the others
// may use what this target lacks.
#pragma once

#include <cohort/target/launch.hpp>
#include <sycl/ext/oneapi/experimental/architectures.hpp>

namespace sycl::detail {

using ext::oneapi::experimental::arch_category;
using ext::oneapi::experimental::architecture;

constexpr std::uint32_t family_of(architecture which) {
  return cohort::target::family_of(static_cast<std::uint32_t>(which));
}

/// The tests of an if-else chain, for code that is compiled for `Own`. Each branch is taken only if `IsOpen`.
template <architecture Own, bool IsOpen>
class architecture_chain {
 public:
  template <architecture... Wanted, std::invocable Body>
  COHORT_PRIMITIVE auto else_if_architecture_is(Body body) const {
    // Code for sm_90a runs on an sm_90.
    constexpr architecture plain =
        Own == architecture::nvidia_gpu_sm_90a ? architecture::nvidia_gpu_sm_90 : Own;
    return branch<((Own == Wanted || plain == Wanted) || ...)>(body);
  }
  template <arch_category First, arch_category... Rest, std::invocable Body>
  COHORT_PRIMITIVE auto else_if_architecture_is(Body body) const {
    constexpr auto own = static_cast<arch_category>(family_of(Own));
    return branch<((own == First) || ... || (own == Rest))>(body);
  }
  template <architecture First, architecture Last, std::invocable Body>
  COHORT_PRIMITIVE auto else_if_architecture_is_between(Body body) const {
    static_assert(family_of(First) == family_of(Last), "both architectures must be of one family");
    return branch<(First <= Own && Own <= Last)>(body);
  }

#define COHORT_COMPARISON(suffix, op)                                          \
  template <architecture Bound, std::invocable Body>                           \
  COHORT_PRIMITIVE auto else_if_architecture_is_##suffix(Body body) const {    \
    return branch<(family_of(Own) == family_of(Bound) && Own op Bound)>(body); \
  }
  COHORT_COMPARISON(lt, <)
  COHORT_COMPARISON(le, <=)
  COHORT_COMPARISON(gt, >)
  COHORT_COMPARISON(ge, >=)
#undef COHORT_COMPARISON

  template <std::invocable Body>
  COHORT_PRIMITIVE void otherwise(Body body) const {
    branch<true>(body);
  }

 private:
  template <bool Holds, class Body>
  COHORT_PRIMITIVE static auto branch([[maybe_unused]] Body& body) {
    if constexpr (IsOpen && Holds) body();
    return architecture_chain<Own, IsOpen && !Holds>{};
  }
};

using first_architecture_test = architecture_chain<architecture{cohort::target::this_architecture()}, true>;

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

#define COHORT_START_CHAIN(test)                                                             \
  template <auto... Arguments, std::invocable Body>                                          \
  COHORT_PRIMITIVE auto test(Body body) {                                                    \
    return sycl::detail::first_architecture_test{}.template else_##test<Arguments...>(body); \
  }
COHORT_START_CHAIN(if_architecture_is)
COHORT_START_CHAIN(if_architecture_is_lt)
COHORT_START_CHAIN(if_architecture_is_le)
COHORT_START_CHAIN(if_architecture_is_gt)
COHORT_START_CHAIN(if_architecture_is_ge)
COHORT_START_CHAIN(if_architecture_is_between)
#undef COHORT_START_CHAIN

}  // namespace sycl::ext::oneapi::experimental
