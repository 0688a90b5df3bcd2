// Optional part: kinds of memory. These forms are for a target with one address space, which serves as all
// three.
#pragma once

#include <cohort/target/common/qualifiers.hpp>
#include <cohort/target/common/select.hpp>

#if __has_include(COHORT_TARGET_PART(memory.hpp))
#include COHORT_TARGET_PART(memory.hpp)
#else
namespace cohort::target {

inline bool is_in_global_space(const volatile void*) { return true; }
inline bool is_in_local_space(const volatile void*) { return true; }
inline bool is_in_private_space(const volatile void*) { return true; }

/// From global memory that nothing writes while the kernel runs.
template <class T>
COHORT_PRIMITIVE T load_read_only(const T* address) {
  return *address;
}

}  // namespace cohort::target
#endif
