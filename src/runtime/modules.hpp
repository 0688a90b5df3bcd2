// The executable and the shared libraries that use the runtime.
#pragma once

#include <cstdint>
#include <functional>

namespace cohort::runtime {

/// Where a module's code and data are.
struct module_span {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;

  bool holds(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - begin < end - begin;
  }
};

/// `forget` is called for each shared library that is closed, once its commands have ended. It must drop
/// every pointer into the span: another library may be loaded there.
void when_module_closes(std::function<void(const module_span&)> forget);

/// Calls each of those.
void forget_module(const module_span& closing);

}  // namespace cohort::runtime
