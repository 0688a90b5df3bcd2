// What Intel's drivers offer for asking where a work-item runs. The functions are bound by symbol, because
// DPC++ declares some of these names itself, as variables or functions by version.
#pragma once

#include <cstdint>
#include <ctime>

#include <cohort/target/common/qualifiers.hpp>

#if COHORT_IN_DPCPP
#define COHORT_IMPORT __attribute__((sycl_device))
#else
#define COHORT_IMPORT
#endif
#ifdef COHORT_WITH_PLUGIN
#include <cohort/abi.hpp>
#define COHORT_IMPORT_SYMBOL(symbol) asm(COHORT_SPIRV_PREFIX symbol)
#else
#define COHORT_IMPORT_SYMBOL(symbol) asm(symbol)
#endif

namespace cohort::target::imported {

COHORT_IMPORT std::uint32_t lane() COHORT_IMPORT_SYMBOL("_Z40__spirv_BuiltInSubgroupLocalInvocationIdv");
COHORT_IMPORT std::uint32_t lane_count() COHORT_IMPORT_SYMBOL("_Z30__spirv_BuiltInSubgroupMaxSizev");
COHORT_IMPORT std::uint32_t sub_group() COHORT_IMPORT_SYMBOL("_Z25__spirv_BuiltInSubgroupIdv");
COHORT_IMPORT std::uint32_t sub_group_count() COHORT_IMPORT_SYMBOL("_Z27__spirv_BuiltInNumSubgroupsv");

// Intel's GPU driver supplies these.
COHORT_IMPORT std::uint32_t tile() COHORT_IMPORT_SYMBOL("_Z17intel_get_tile_idv");
COHORT_IMPORT std::uint32_t slice() COHORT_IMPORT_SYMBOL("_Z18intel_get_slice_idv");
COHORT_IMPORT std::uint32_t dual_subslice() COHORT_IMPORT_SYMBOL("_Z26intel_get_dual_subslice_idv");
COHORT_IMPORT std::uint32_t subslice() COHORT_IMPORT_SYMBOL("_Z21intel_get_subslice_idv");
COHORT_IMPORT std::uint32_t execution_unit() COHORT_IMPORT_SYMBOL("_Z15intel_get_eu_idv");
COHORT_IMPORT std::uint32_t hardware_thread() COHORT_IMPORT_SYMBOL("_Z22intel_get_eu_thread_idv");
COHORT_IMPORT std::uint64_t cycles() COHORT_IMPORT_SYMBOL("_Z23intel_get_cycle_counterv");

// The CPU device links kernels to the process's C library. Its own thread-id built-in makes a system call,
// and it loses the result of inline assembly at a barrier.
COHORT_IMPORT std::uint32_t processor() COHORT_IMPORT_SYMBOL("sched_getcpu");
COHORT_IMPORT int processor_and_node(std::uint32_t* processor, std::uint32_t* node)
    COHORT_IMPORT_SYMBOL("getcpu");
COHORT_IMPORT int time(int clock, timespec* now) COHORT_IMPORT_SYMBOL("clock_gettime");

COHORT_PRIMITIVE std::uint64_t nanoseconds() {
  constexpr int monotonic_clock = 1;  // Linux's CLOCK_MONOTONIC, which other systems' headers lack.
  timespec now{};
  time(monotonic_clock, &now);
  return static_cast<std::uint64_t>(now.tv_sec) * 1'000'000'000 + static_cast<std::uint64_t>(now.tv_nsec);
}

}  // namespace cohort::target::imported

#undef COHORT_IMPORT
#undef COHORT_IMPORT_SYMBOL
