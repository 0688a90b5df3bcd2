// Optional part: instructions for 16-bit reals. half_conversion.hpp and bfloat16_conversion.hpp find each
// with `requires`.
#pragma once

#include <cohort/target/common/qualifiers.hpp>
#include <cohort/target/common/select.hpp>

#if __has_include(COHORT_TARGET_PART(conversions.hpp))
#include COHORT_TARGET_PART(conversions.hpp)
#else
namespace cohort::target {
struct native_conversions {};
}  // namespace cohort::target
#endif
