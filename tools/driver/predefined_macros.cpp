#include "predefined_macros.hpp"

namespace cohort::driver {

arguments identity_macros(const installation& tools) {
  arguments flags{"-D__COHORT__=1"};
  // Libraries work around the faults of older releases, or turn their tests off.
  if (tools.started_as != alias::none)
    append(flags, {"-D__INTEL_LLVM_COMPILER=20250300", "-D__INTEL_CLANG_COMPILER=20250300"});
  return flags;
}

arguments sycl_macros(const installation& tools) {
  arguments flags = identity_macros(tools);
  append(flags, {"-DSYCL_LANGUAGE_VERSION=202012L", "-D__SYCL_UNNAMED_LAMBDA__=1"});
  if (tools.started_as != alias::none) {
    append(flags, {"-DSYCL_IMPLEMENTATION_ONEAPI=1", "-DSYCL_IMPLEMENTATION_INTEL=1",
                   "-D__SYCL_COMPILER_VERSION=20251001", "-D__LIBSYCL_MAJOR_VERSION=8",
                   "-D__LIBSYCL_MINOR_VERSION=0", "-D__LIBSYCL_PATCH_VERSION=0"});
  }
  return flags;
}

}  // namespace cohort::driver
