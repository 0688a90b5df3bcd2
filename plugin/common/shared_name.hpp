#pragma once

#include <llvm/ADT/StringRef.h>

#include <cohort/abi.hpp>

/// The unqualified name of something that cohort/abi.hpp declares. It fails to compile if there is no such
/// thing.
#define COHORT_SHARED_NAME(name)                   \
  [] {                                             \
    using ::cohort::target::name;                  \
    const llvm::StringRef written = #name;         \
    return written.substr(written.rfind(':') + 1); \
  }()
