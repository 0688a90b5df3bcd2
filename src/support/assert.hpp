// Checks of Cohort's own invariants. They stay on in every build, so each must be cheap.
// A program's mistake is never an assertion: it gets an error with a remedy.
#pragma once

namespace cohort::inline support {

[[noreturn, gnu::cold]] void fail_assertion(const char* rule, const char* condition, const char* file,
                                            int line) noexcept;

}  // namespace cohort::inline support

/// Aborts unless `condition` holds. `rule` says in words what must be so.
#define COHORT_ASSERT(condition, rule)               \
  (__builtin_expect(static_cast<bool>(condition), 1) \
       ? void()                                      \
       : ::cohort::support::fail_assertion(rule, #condition, __FILE_NAME__, __LINE__))
