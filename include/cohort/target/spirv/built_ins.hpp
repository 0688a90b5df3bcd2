// SPIR-V: what the driver supplies, and what the plugin answers.
#pragma once

#include <cohort/target/spirv/launch.hpp>

#define COHORT_SPIRV(symbol) __asm__(COHORT_SPIRV_PREFIX symbol)
#define COHORT_GROUP_QUERY COHORT_ROLE(group_query) [[gnu::const]]
#define COHORT_LANE_QUERY COHORT_ROLE(lane_query) [[gnu::const]]

namespace cohort::target::spirv {

/// The plugin passes it down to every function that asks.
COHORT_ROLE(launch_info) const launch* launch_address();
COHORT_PRIMITIVE const launch& this_launch() { return *launch_address(); }

/// A driver cuts sub-groups from each row of a work-group. So a kernel that sees its sub-groups is launched
/// with work-groups of one row. Any other keeps its shape, which tells the driver which accesses are
/// neighbours.
COHORT_ROLE(is_flat) [[gnu::const]] bool is_flat();
COHORT_ROLE(is_in_step) [[gnu::const]] bool is_in_step();
COHORT_ROLE(is_on_cpu) [[gnu::const]] bool is_on_cpu();
COHORT_ROLE(require_aspect) void require_aspect(const char* name);

// These are of the launch as the driver has it.
[[gnu::const]] std::size_t global_id(int axis) COHORT_SPIRV("_Z33__spirv_BuiltInGlobalInvocationIdi");
[[gnu::const]] std::size_t local_id(int axis) COHORT_SPIRV("_Z32__spirv_BuiltInLocalInvocationIdi");
COHORT_GROUP_QUERY std::size_t local_size(int axis) COHORT_SPIRV("_Z28__spirv_BuiltInWorkgroupSizei");
COHORT_GROUP_QUERY std::size_t group_id(int axis) COHORT_SPIRV("_Z26__spirv_BuiltInWorkgroupIdi");
COHORT_GROUP_QUERY std::size_t group_count(int axis) COHORT_SPIRV("_Z28__spirv_BuiltInNumWorkgroupsi");
COHORT_LANE_QUERY std::uint32_t lane() COHORT_SPIRV("_Z40__spirv_BuiltInSubgroupLocalInvocationIdv");
COHORT_LANE_QUERY std::uint32_t constant_of_lanes(std::uint32_t id, std::uint32_t usual)
    COHORT_SPIRV("_Z20__spirv_SpecConstantii");

enum scope : std::uint32_t { all_devices, device, work_group, sub_group };
/// With the kinds of memory that it orders: local and global.
enum semantics : std::uint32_t { acquire = 0x302, release = 0x304, acquire_release = 0x308 };

void control_barrier(scope who, scope memory, semantics order) COHORT_SPIRV("_Z22__spirv_ControlBarrieriii");
void memory_barrier(scope memory, semantics order) COHORT_SPIRV("_Z21__spirv_MemoryBarrierii");
bool group_any(scope who, bool vote) COHORT_SPIRV("_Z16__spirv_GroupAnyib");

// These two are among the lanes that happen to be in step.
using four_words = std::uint32_t __attribute__((ext_vector_type(4)));
four_words ballot_in_step(scope, bool vote) COHORT_SPIRV("_Z29__spirv_GroupNonUniformBallotib");
std::uint32_t shuffle_in_step(scope, std::uint32_t word, std::uint32_t source)
    COHORT_SPIRV("_Z30__spirv_GroupNonUniformShuffleijj");

COHORT_PRIMITIVE std::uint32_t lanes_where(bool vote) { return ballot_in_step(sub_group, vote).x; }
COHORT_PRIMITIVE std::uint32_t word_of_lane(std::uint32_t word, std::uint32_t source) {
  return shuffle_in_step(sub_group, word, source);
}
COHORT_PRIMITIVE void meet_work_group() { control_barrier(work_group, work_group, acquire_release); }
COHORT_PRIMITIVE std::uint32_t work_items() {
  return static_cast<std::uint32_t>(local_size(0) * local_size(1) * local_size(2));
}

template <class Storage>
inline Storage& local_variable() {
  struct alignas(Storage) bytes {
    unsigned char data[sizeof(Storage)];
  };
  [[clang::loader_uninitialized]] static __attribute__((address_space(3))) bytes storage;
  return *(Storage*)(void*)&storage;  // Only a C cast changes the address space.
}

}  // namespace cohort::target::spirv

#undef COHORT_GROUP_QUERY
#undef COHORT_LANE_QUERY
