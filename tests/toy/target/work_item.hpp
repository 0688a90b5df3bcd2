// The toy's "hardware", which its back end provides: each work-item is a thread, which can meet others of its
// work-group.
#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include <cohort/target/common/types.hpp>

// The toy's code is linked into the host's program, beside the CPU's primitives of the same names.
namespace cohort::target {
inline namespace toy {

inline constexpr std::uint32_t lanes_per_sub_group = 8;

class work_group;

struct work_item {
  const launch_info* launch;
  position place;
  std::uint32_t local_linear_id;
  std::size_t group_linear_id;
  std::byte* local_memory;
  work_group* group;
};

/// Null outside a kernel.
inline thread_local const work_item* this_work_item = nullptr;

/// A bit for each local linear id.
using work_item_set = std::bitset<max_work_group_size>;
/// The bytes that each work-item brought to a meeting, by its local linear id.
using offers = std::map<std::uint32_t, std::vector<std::byte>>;

/// Waits until each of `members` has either called this with the same set, or returned. Orders their memory.
std::shared_ptr<const offers> meet(const work_item_set& members, const void* offer, std::size_t bytes);

/// Ends the launch with an error for its queue.
[[noreturn]] void refuse(const char* reason);

}  // namespace toy
}  // namespace cohort::target
