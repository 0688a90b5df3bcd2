// CPU: what the library and the plugin say to each other about vector code.
//
// The plugin compiles a kernel twice: for fibers, and as vector code in which the lanes run
// in step. Nothing defines these functions. The plugin replaces each call.
#pragma once

#include <cohort/target/common/types.hpp>

// Guards a statement that only vector code runs. Elsewhere it is not even instantiated.
#define COHORT_IF_VECTOR_CODE                                 \
  if constexpr (::cohort::target::marker::may_be_vector_code) \
    if (::cohort::target::marker::is_vector_code())

namespace cohort::target::marker {

#if defined(COHORT_WITH_PLUGIN) && defined(__OPTIMIZE__)
inline constexpr bool may_be_vector_code = true;
#else
inline constexpr bool may_be_vector_code = false;
#endif

#if defined(__x86_64__) && defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 35)
inline constexpr bool has_libmvec = true;
#else
inline constexpr bool has_libmvec = false;
#endif

// Constants of the code that is being made.

COHORT_MARKER(is_vector_code) bool is_vector_code() noexcept;
COHORT_MARKER(lane_count) std::uint32_t lane_count() noexcept;
/// A vector is one sub-group. Otherwise the kernel's lanes never meet, and the plugin chose their number.
COHORT_MARKER(is_sub_group) bool is_sub_group() noexcept;
/// No vector reaches from one row of the work-group into the next.
COHORT_MARKER(stays_in_row) bool stays_in_row() noexcept;
/// Also, every row is whole vectors, and the launch has no offset.
COHORT_MARKER(is_regular) bool is_regular() noexcept;
/// No vector reaches from one row of a plain range into the next.
COHORT_MARKER(stays_in_range_row) bool stays_in_range_row() noexcept;

// Where the caller is.

COHORT_MARKER(begin_work_item)
void begin_work_item(int group_dimensions, int range_dimensions, bool with_libmvec = has_libmvec) noexcept;
/// The local linear id of the vector's first lane.
COHORT_MARKER(first_item) std::uint32_t first_item() noexcept;
COHORT_MARKER(lane) std::uint32_t lane() noexcept;
/// Returns `object`, which does not change while the kernel runs.
COHORT_MARKER(constant) const void* constant(const void* object) noexcept;

// What the lanes of a sub-group do together.

COHORT_MARKER(active_lanes) std::uint64_t active_lanes() noexcept;
/// Returns `members`, who may meet by CUDA's rules: at different calls.
COHORT_MARKER(from_any_call) std::uint64_t from_any_call(std::uint64_t members) noexcept;
COHORT_MARKER(lane_barrier) void lane_barrier(std::uint64_t members) noexcept;
COHORT_MARKER(ballot) std::uint64_t ballot(std::uint64_t members, bool vote) noexcept;
/// A word has 32 or 64 bits. With a stage, it is a shuffle of the sub-group, and members may stay away.
template <class Word, class... Stage>
COHORT_MARKER(shuffle)
Word shuffle(std::uint64_t members, Word value, std::uint32_t source, Stage... stage) noexcept;
/// The first member's result of an exclusive scan means nothing.
template <class Number>
COHORT_MARKER(fold)
Number fold(std::uint64_t members, Number value, operation op, fold_kind kind, bool is_signed) noexcept;
/// Any other collective: calls the resolver that fibers use. A stage means what it does in a shuffle.
template <class... Stage>
COHORT_MARKER(meet_lanes)
void meet_lanes(std::uint64_t members, resolver resolve, void* request, Stage... stage) noexcept;

/// Waits for the whole work-group. `kind` is a stop_kind, and `site` holds a call_site.
COHORT_MARKER(stop)
void stop(std::uint32_t kind, void (*resolve)(void* const*, std::uint32_t), const void* site) noexcept;

/// The plugin leaves this as a call, which each lane makes in turn.
template <class Body, class... Arguments>
COHORT_MARKER(in_turn)
__attribute__((noinline)) auto in_turn(Body body, Arguments... arguments) {
  return body(arguments...);
}

}  // namespace cohort::target::marker
