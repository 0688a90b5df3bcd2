// The toy's primitives. Their contract is <cohort/target/primitives.hpp>.
#pragma once

#include <cstring>
#include <thread>

#include "work_item.hpp"

namespace cohort::target::inline toy {

// Sizes

using lane_mask = std::uint32_t;
inline constexpr std::uint32_t max_sub_group_width = lanes_per_sub_group;
inline constexpr std::uint32_t static_sub_group_width = lanes_per_sub_group;
inline constexpr std::uint32_t max_sub_groups = max_work_group_size / lanes_per_sub_group;

inline std::uint32_t sub_group_width() { return lanes_per_sub_group; }
inline std::uint32_t mask_width() { return this_work_item != nullptr ? lanes_per_sub_group : 64; }

// Places

inline const launch_info& this_launch() { return *this_work_item->launch; }
inline position this_position(int /*dimensions*/ = 3) { return this_work_item->place; }
inline std::uint32_t local_linear_id() { return this_work_item->local_linear_id; }
inline std::uint32_t lane_id() { return local_linear_id() % lanes_per_sub_group; }
inline std::size_t group_linear_id() { return this_work_item->group_linear_id; }

inline std::uint32_t work_group_size() {
  const auto& size = this_work_item->place.local_size;
  return static_cast<std::uint32_t>(size[0] * size[1] * size[2]);
}

inline std::size_t work_group_count() {
  const auto& count = this_work_item->place.group_count;
  return count[0] * count[1] * count[2];
}

/// The back end keeps the default of device::divide_range: one row of work-groups over the linear ids.
inline range_index this_range_index(int /*dimensions*/ = 3) {
  return delinearize(group_linear_id() * work_group_size() + local_linear_id(), this_launch().extent);
}

// Lanes

inline std::uint32_t first_of_sub_group() { return local_linear_id() - lane_id(); }

template <class T>
std::shared_ptr<const offers> meet_lanes(lane_mask members, const T& offer) {
  const lane_mask all_lanes = (1U << lanes_per_sub_group) - 1;
  return meet(work_item_set(members & all_lanes) << first_of_sub_group(), &offer, sizeof offer);
}

/// Threads are never in step, so a lane is sure only of itself. The device therefore claims no tangles, and
/// its kernels need the `_sync` forms of cohort::warp.
inline lane_mask active_lanes() { return 1U << lane_id(); }

inline lane_mask ballot(lane_mask members, bool vote) {
  const auto votes = meet_lanes(members, vote);
  lane_mask ayes = 0;
  for (const auto& [id, offer] : *votes) {
    if (offer.front() != std::byte{0}) ayes |= 1U << (id % lanes_per_sub_group);
  }
  return ayes;
}

inline void lane_barrier(lane_mask members) { ballot(members, false); }

inline std::uint32_t source_lane(shuffle_mode mode, std::uint32_t operand, std::uint32_t width) {
  const std::uint32_t lane = lane_id();
  const std::uint32_t first = lane - lane % width;
  const std::uint32_t last = first + width - 1;
  if (mode == shuffle_mode::index) return first + operand % width;
  if (mode == shuffle_mode::up) return operand <= lane - first ? lane - operand : lane;
  if (mode == shuffle_mode::down) return operand <= last - lane ? lane + operand : lane;
  return (lane ^ operand) <= last ? lane ^ operand : lane;
}

template <shuffle_mode Mode, class T>
T shuffle(lane_mask members, T value, std::uint32_t operand, std::uint32_t width = lanes_per_sub_group) {
  const auto values = meet_lanes(members, value);
  const auto source = values->find(first_of_sub_group() + source_lane(Mode, operand, width));
  if (source != values->end()) std::memcpy(static_cast<void*>(&value), source->second.data(), sizeof value);
  return value;
}

// Work-groups

inline std::shared_ptr<const offers> meet_work_group(bool vote) {
  return meet(~work_item_set(), &vote, sizeof vote);
}

inline void work_group_barrier() { meet_work_group(false); }

inline std::uint32_t work_group_roll_call() {
  return static_cast<std::uint32_t>(meet_work_group(false)->size());
}

inline bool work_group_any(bool vote) {
  const auto votes = meet_work_group(vote);
  for (const auto& [id, offer] : *votes) {
    if (offer.front() != std::byte{0}) return true;
  }
  return false;
}

/// One is enough, since the device runs one work-group at a time.
template <class Storage>
Storage& work_group_scratch() {
  alignas(Storage) static std::byte bytes[sizeof(Storage)];
  return *reinterpret_cast<Storage*>(bytes);
}

// Atomics. The strongest order and the widest scope serve for all.

inline void fence(memory_order, memory_scope) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

template <class T>
T atomic_load(const T* address, memory_order, memory_scope) {
  // Threads take turns anyway, but one that spins here would use up its time slice first.
  std::this_thread::yield();
  T found;
  __atomic_load(address, &found, __ATOMIC_SEQ_CST);
  return found;
}

template <class T>
T atomic_exchange(T* address, T value, memory_order, memory_scope) {
  T found;
  __atomic_exchange(address, &value, &found, __ATOMIC_SEQ_CST);
  return found;
}

template <class T>
void atomic_store(T* address, T value, memory_order, memory_scope) {
  __atomic_store(address, &value, __ATOMIC_SEQ_CST);
}

template <class T>
bool atomic_compare_exchange(T* address, T& expected, T desired, memory_order, memory_scope) {
  return __atomic_compare_exchange(address, &expected, &desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

// With no overrides, every collective takes its portable form.

struct native_steps {};
struct native_collectives {};

}  // namespace cohort::target::inline toy
