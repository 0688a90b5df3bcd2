// The vocabulary that every target's primitives share. Layouts here are the same in every compiler pass.
#pragma once

#include <cstddef>
#include <cstdint>

#include <cohort/abi.hpp>
#include <cohort/target/common/qualifiers.hpp>

namespace cohort::target {

enum class memory_order : int {
  relaxed,
  acquire,
  release,
  acq_rel,
  seq_cst,
#ifdef SYCL_IMPLEMENTATION_ONEAPI
  // No operation takes it. Code for Intel's compiler has a case for it, to quieten -Wswitch.
  __consume_unsupported
#endif
};
/// Each holds those before it.
enum class memory_scope : int {
  work_item,
  sub_group,
  work_group,
  ext_codeplay_cuda_cluster_group,
  device,
  system
};
inline constexpr memory_scope cluster_scope = memory_scope::ext_codeplay_cuda_cluster_group;

/// How a shuffle's operand names the source lane. The meanings are CUDA's.
enum class shuffle_mode { index, up, down, butterfly };

/// Assignment for trivially copyable types, which need not have the operator.
template <class T>
COHORT_ANYWHERE inline void copy_value(T& to, const T& from) {
  if constexpr (__is_trivially_assignable(T&, const T&)) {
    to = from;
  } else {
    __builtin_memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof(T));
  }
}

/// Where a work-item is in its launch. Axis 0 is the fastest, which is SYCL's last dimension.
struct position {
  std::size_t group_id[3];
  std::size_t group_count[3];
  std::size_t offset[3];
  std::size_t local_id[3];
  std::size_t local_size[3];
};

/// Where a work-group is in its cluster.
struct cluster_place {
  std::uint32_t id[3];
  std::uint32_t size[3];
};
inline constexpr std::uint32_t max_cluster_size = 16;

/// What one work-group of a cluster sends to another: whole words.
template <class T>
struct alignas(alignof(T) < 4 ? 4 : alignof(T)) mail_slot {
  T value;
};

/// What the first half of a work-group's barrier tells the second.
struct arrival_state {
  std::uint64_t phase;
  bool is_counted;  ///< If not, the second half is the whole barrier.
};

/// A member's place among those that share out a range.
struct share {
  std::size_t rank;
  std::size_t size;
};

template <class T>
struct strided_copy {
  COHORT_PRIMITIVE void make_now(share own) const {
    for (std::size_t i = own.rank; i < count; i += own.size)
      copy_value(to[i * to_stride], from[i * from_stride]);
  }

  T* to;
  std::size_t to_stride;
  const T* from;
  std::size_t from_stride;
  std::size_t count;
};

struct range_index {
  std::size_t axes[3];
};

COHORT_ANYWHERE inline range_index delinearize(std::size_t linear, const std::size_t (&extent)[3]) {
  const std::size_t row = linear / extent[0];
  return {{linear % extent[0], row % extent[1], row / extent[1]}};
}

/// Local memory is handed out in units of this size, so compilers know its alignment.
inline constexpr std::uint32_t local_memory_unit = 16;
inline constexpr std::size_t max_local_alignment = 128;

/// The largest value that a root-group collective can carry.
inline constexpr std::size_t max_root_value_bytes = 256;

/// One work-group on the timeline. It starts as zeros, so the minimum is kept as the maximum of complements.
struct group_record {
  std::uint64_t start;
  std::uint64_t first_end_complement;
  std::uint64_t last_end;
  std::uint32_t core;
};

struct span_record {
  const char* name;  ///< An address on the device that ran the kernel.
  std::uint64_t work_group;
  std::uint64_t start;
  std::uint64_t end;
  std::uint32_t name_bytes;
  std::uint32_t core;
  std::uint32_t launch;
};

struct span_log {
  std::uint64_t used;  ///< Goes on counting past `capacity`, which tells how many were dropped.
  std::uint64_t capacity;
  span_record* records;
};

/// Where one launch records itself.
struct timeline_slots {
  group_record* groups;
  span_log* spans;
  std::uint32_t group_capacity;
  std::uint32_t launch;
};

struct root_counters;
struct fault_report;

/// On a GPU, where group ids have 32 bits. A plain range has no such limit.
inline constexpr std::uint32_t max_groups_along_axis = INT32_MAX;

/// The size of a GPU's work-groups in a launch by shares.
inline constexpr std::size_t work_items_per_gpu_share = 256;

/// Where a GPU's grid lies in its launch. One that is too large for the hardware runs as several.
struct launch_part {
  std::uint32_t first_group[3];
  std::uint32_t group_count[3];  ///< Of the whole launch, as are the next three.
  std::size_t row_groups;
  std::size_t plane_groups;
  std::size_t all_groups;
  std::size_t first_linear_group;
  std::size_t first_index[3];   ///< Of a plain range, as are the rest.
  std::size_t indices_left[3];  ///< From there to the range's end.
  std::size_t first_id;         ///< The first index along the fastest axis, plus its offset.
};

/// What a launch tells its work-items beyond the shape of the grid.
struct launch_info {
  std::size_t offset[3];
  std::size_t extent[3];    ///< Of a plain range; zeros for an nd_range.
  root_counters* root;      ///< GPU only; null without use_root_sync.
  std::byte* root_scratch;  ///< Two banks of max_root_value_bytes per work-group.
  fault_report* fault;      ///< GPU only.
  const void* kernel;       ///< GPU only: what a fault calls this kernel.
  timeline_slots timeline;
  std::uint32_t dimensions;
  std::uint32_t scratch_offset;  ///< Of the work-group's scratch memory, in local_memory_units.
  launch_part part;              ///< GPU only.
};

}  // namespace cohort::target
