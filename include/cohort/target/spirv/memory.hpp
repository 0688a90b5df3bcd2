// SPIR-V: address spaces.
#pragma once

#include <cohort/target/spirv/built_ins.hpp>

namespace cohort::target {

namespace spirv {
/// The kind of memory, as it is in `semantics`.
[[gnu::const]] std::uint32_t memory_of(const void* address)
    COHORT_SPIRV("_Z30__spirv_GenericPtrMemSemanticsPU3AS4c");

/// A CPU has one address space, which serves as all three.
COHORT_PRIMITIVE bool is_in(std::uint32_t memory, const volatile void* address) {
  return is_on_cpu() || (memory_of(const_cast<const void*>(address)) & 0x300) == memory;
}
}  // namespace spirv

COHORT_PRIMITIVE bool is_in_global_space(const volatile void* address) {
  return spirv::is_in(0x200, address);
}
COHORT_PRIMITIVE bool is_in_local_space(const volatile void* address) { return spirv::is_in(0x100, address); }
COHORT_PRIMITIVE bool is_in_private_space(const volatile void* address) { return spirv::is_in(0, address); }

template <class T>
COHORT_PRIMITIVE T load_read_only(const T* address) {
  return *address;
}

}  // namespace cohort::target
