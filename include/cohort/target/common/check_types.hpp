// What a kernel tells the checker. Every target has this vocabulary, so that callers need no #if.
#pragma once

#include <cstdint>

namespace cohort::target {

/// Who must make a collective call together.
enum class call_level : std::uint8_t { lanes, work_group, cluster, root };

enum class call_rules : std::uint8_t {
  core,          ///< Every member calls, from one place. It orders memory.
  ballot,        ///< The same, but lanes that have returned are left out.
  warp_barrier,  ///< The lanes may also call from different places.
  warp,          ///< The same, but it orders no memory.
};

struct collective_call {
  call_level level;
  call_rules rules;
  std::uint64_t members;  ///< At the level of lanes.
};

/// A number that breaks a rule, which the caller has compared with its bound.
enum class bad_argument { broadcast_source, chunk_size, warp_width };

/// An empty base of every accessor, by which a kernel that holds one can be known.
struct has_checked_indices {};

}  // namespace cohort::target
