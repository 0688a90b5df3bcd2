// Tells the runtime when a module, which is an executable or a shared library, is loaded and unloaded.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <cohort/abi.hpp>

extern "C" [[gnu::visibility("hidden")]] void* __dso_handle;

namespace sycl::detail {

/// What a module and the runtime must have been compiled to agree on. Every release starts it with `abi`.
struct build_facts {
  struct padded {
    char first;
    std::max_align_t second;
  };

  unsigned abi = cohort::target::abi_version;
  unsigned string_bytes = sizeof(std::string);
  unsigned vector_bytes = sizeof(std::vector<int>);
  unsigned padded_bytes = sizeof(padded);
};

/// Ends the process with the cause if the module does not fit the runtime.
extern "C" void __cohort_open_module(void* handle, const build_facts& facts);
extern "C" void __cohort_close_module(void* handle);

#ifndef COHORT_IN_RUNTIME
struct [[gnu::visibility("hidden")]] module_lifetime {
  module_lifetime() { __cohort_open_module(static_cast<void*>(&__dso_handle), {}); }
  ~module_lifetime() { __cohort_close_module(static_cast<void*>(&__dso_handle)); }
};

/// It is made before the module's own statics, and so destroyed after them.
[[gnu::init_priority(101), gnu::visibility("hidden")]] inline module_lifetime this_module;
#endif

}  // namespace sycl::detail
