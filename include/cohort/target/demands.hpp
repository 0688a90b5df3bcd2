// Tells the plugin what a kernel's properties demand, in the form that the front end gives its attributes.
#pragma once

#include <cohort/abi.hpp>
#include <cohort/target/qualifiers.hpp>

namespace cohort::target {

/// The kernel's entry calls it. A GPU's code is then made to fit the required work-group size.
template <auto Demands>
#if COHORT_TARGET_CUDA
[[clang::annotate(COHORT_DEMANDS_ANNOTATION, Demands)]]
#endif
COHORT_PRIMITIVE void declare_demands() {
}

}  // namespace cohort::target
