// CPU: what the plugin makes of a kernel with collectives, for the scheduler to run.
//
// The work-items of a work-group are cut into vectors. The kernel is cut into regions, each of which leads
// from one stop of the whole work-group to the next ones. plugin/cpu/describe_kernel.cpp writes these tables.
#pragma once

#include <cohort/target/cpu/state.hpp>

namespace cohort::target {

struct vector_state {
  lane_mask lanes;      ///< Those that have not returned.
  std::uint32_t first;  ///< The local linear id of lane 0.
  std::uint32_t stop;   ///< Where they wait. Stop 0 is the kernel's start.
};

/// Takes each vector that has lanes left to its next stop. Returns a bit for each stop that was reached, and
/// bit 0 if a work-item returned. The vectors' frames follow each other.
using region_function = std::uint64_t (*)(const void* entry, vector_state* first, vector_state* end,
                                          std::byte* frames);

inline constexpr std::uint32_t max_compiled_stops = 64;
inline constexpr std::size_t frame_alignment = 128;

struct compiled_stop {
  region_function resume;
  resolver resolve;
  call_site site;  ///< Empty unless it is a constant.
  stop_kind kind;
};

/// One form of the kernel. The first that suits a launch runs it, or else fibers do.
struct compiled_kernel {
  const compiled_kernel* next;
  const compiled_stop* stops;
  std::uint32_t frame_bytes;  ///< For a vector's private arrays, and the values that outlive a region.
  std::uint32_t lanes;
  bool is_sub_group;  ///< These three are as in markers.hpp.
  bool stays_in_row;
  bool is_regular;
  bool needs_avx2;  ///< And the rest of x86-64-v3, which the program was not built for.
};

/// The local ids of each work-item, by axis and local linear id. A vector may read past the last.
struct local_id_table {
  std::uint32_t along[3][max_work_group_size + 64];
};

/// What vector code changes as it runs. It takes all of `worker` for constant.
struct lockstep_state {
  call_site site;
  /// The vectors of a work-group run in order, and each adds its part to `running`. The stop's resolver then
  /// moves that to `result`.
  bool has_running;
  std::uint64_t running[2];
  std::uint64_t result[2];
};

[[gnu::tls_model("initial-exec"),
  gnu::visibility("default")]] extern constinit thread_local lockstep_state lockstep;

namespace scheduler {

// The plugin writes the calls of these two. Arrays are by lane, and hold only what the `arrived` put there.

/// Resolves the requests of each set of members.
extern "C" void __cohort_resolve_lanes(lane_mask arrived, const lane_mask* members, void* const* requests,
                                       resolver resolve);

/// For a collective that some members may be `away` from. It goes on without them, which is right if they
/// return. If they come to meet those who did not wait, the launch ends with a report. `awaited` is the
/// result of the region's last call, or 0: the lanes that were not waited for. A work-group's stop has no
/// `members`.
extern "C" lane_mask __cohort_note_absence(lane_mask arrived, const lane_mask* members, lane_mask away,
                                           lane_mask awaited, std::uint32_t first_item);

}  // namespace scheduler

}  // namespace cohort::target
