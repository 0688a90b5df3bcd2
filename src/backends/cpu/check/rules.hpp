// The rules that a report can name. docs/checking.md has an example of each.
#pragma once

#include <algorithm>
#include <sycl/exception.hpp>

namespace cohort::check {

struct rule {
  const char* name;
  const char* headline;
  const char* remedy;  ///< Null if the evidence has it.
  sycl::errc code = sycl::errc::kernel;
};

namespace rules {

// These hold in every run on the CPU.

inline constexpr rule deadlock{
    "deadlock", "deadlock: work-items wait at collectives that can never complete",
    "Every member of a group must reach the same collectives in the same order. Move the call out of the "
    "branch, or call it on a fragment."};
inline constexpr rule mismatched_deadlock{
    "mismatched-collective", "deadlock: members of one group wait in different collectives",
    "Every member must call the same function, with the same types and operator. Move the calls out of the "
    "branch, or split the group with binary_partition."};
inline constexpr rule left_root_barrier{
    "root-barrier-skipped", "deadlock: a work-group returned while others wait at a root barrier",
    "Every work-group must pass the same number of root barriers. Decide whether to go on from a value "
    "that all of them see alike, such as a root-group vote."};
inline constexpr rule left_cluster_barrier{
    "cluster-barrier-skipped", "part of a cluster misses a barrier at which the rest waits",
    "Every work-group of a cluster must make the same calls on it. Guard the work with `if` in place of an "
    "early return."};
inline constexpr rule no_such_neighbour{
    "no-such-neighbour", "a pointer cannot be mapped within the cluster",
    "Pass an address in local memory, and an id below the cluster's get_group_linear_range()."};
inline constexpr rule split_barrier_order{
    "split-barrier-order", "a work-group broke the order of a split barrier",
    "Follow each arrive with one wait before any other call on that group."};
inline constexpr rule root_sync_missing{"no-root-sync",
                                        "the work-groups of this launch cannot wait for each other", nullptr,
                                        sycl::errc::invalid};
inline constexpr rule refused_call{"refused-call", "a group function cannot do what it was asked", nullptr};
inline constexpr rule stack_overflow{
    "stack-overflow", "a work-item overflowed its stack",
    "Bound the recursion, or move large private arrays to local or global memory."};

// These need COHORT_CHECK=1.

inline constexpr rule skipped_collective{
    "skipped-collective", "some members of a group skipped a collective",
    "Every member must make the call. Guard the work with `if` in place of an early return, and keep the "
    "call outside the branch or loop, or call it on a fragment."};
inline constexpr rule divergent_shuffle{
    "divergent-shuffle", "only some lanes of a sub-group reached a shuffle",
    "It went on among those lanes, which SYCL does not promise. Call it on a chunk or a fragment that holds "
    "them, or give the loop the same number of turns for all."};
inline constexpr rule different_call_sites{
    "different-call-sites", "members of one group reached a collective at different places",
    "Every member must reach the same call. Move it out of the branch, or give the loop the same number of "
    "turns for all."};
inline constexpr rule mismatched_collective{
    "mismatched-collective", "members of one group are in different collectives", mismatched_deadlock.remedy};
inline constexpr rule non_uniform_argument{
    "non-uniform-argument", "members of one group disagree on an argument",
    "Pass the same value in every member. To read from a different member in each, use select_from_group."};
inline constexpr rule not_a_member{"not-a-member", "a lane called a collective of a group that it is not in",
                                   "Only the lanes of the mask or group may call. Guard the call with the "
                                   "same condition that made the mask."};
inline constexpr rule broadcast_source{"broadcast-source", "the source of a broadcast is outside the group",
                                       "Name a rank below the group's size. A last sub-group may be short."};
inline constexpr rule chunk_size{"chunk-size", "a chunk does not divide its parent",
                                 "Make the work-group size a multiple of the chunk size, so that a short "
                                 "last sub-group holds whole chunks."};
inline constexpr rule warp_width{"warp-width", "the width of a warp shuffle is not a power of two",
                                 "Pass a power of two, or 0 for the whole warp."};
inline constexpr rule index_out_of_range{
    "index-out-of-range", "an accessor was indexed out of range",
    "Guard the access with the accessor's get_range(), or make the accessor larger."};
inline constexpr rule invalid_access{"invalid-access", "a work-item touched memory that it may not",
                                     "Look at any earlier report first: an unspecified value may have been "
                                     "used as an index. Otherwise, check the pointer and the index."};
inline constexpr rule endless_spin{
    "endless-spin", "a spin-wait makes no progress",
    "Nothing that can run changes the value. Only work-groups of a use_root_sync launch may wait for later "
    "ones. If the wait is meant to be long, raise COHORT_SPIN_LIMIT."};
inline constexpr rule plain_spin{"endless-spin", "a loop makes no progress",
                                 "If it waits for another work-item, read the flag through an atomic_ref: a "
                                 "plain or volatile read is a data race, and lets no other work-item run."};

// These need cohort++ --races.

inline constexpr rule data_race{
    "data-race", "two work-items race on the same memory",
    "Put a barrier of a group that holds both between the accesses, or make both atomic. Lanes of a "
    "sub-group do not run in step."};
inline constexpr rule narrow_scope{"narrow-scope",
                                   "two work-items race through atomics whose scope does not hold both",
                                   "Widen the memory_scope: work_group within a work-group, the cluster's "
                                   "within a cluster, and device beyond."};
inline constexpr rule neighbour_not_started{
    "neighbour-not-started", "a work-group's local memory is used before it is sure to have started",
    "Put a barrier of the cluster before the first use of a neighbour's memory."};
inline constexpr rule neighbour_ended{
    "neighbour-ended", "a work-group's local memory is used when it may have ended",
    "Put a barrier of the cluster after the last use of a neighbour's memory."};
inline constexpr rule copy_in_flight{"copy-in-flight",
                                     "memory is used while an asynchronous copy may be under way",
                                     "Wait for the copy's event first. A barrier does not complete it."};
inline constexpr rule race_limit{"race-limit", "the launch is too large for race detection",
                                 "Check a smaller launch, or fewer iterations."};

// These need cohort++ --check.

inline constexpr rule out_of_bounds{
    "out-of-bounds", "memory outside an allocation is touched",
    "Guard the access, or allocate more. A size in bytes is the count times sizeof, and a range that has "
    "been rounded up has work-items beyond the data."};
inline constexpr rule use_after_free{
    "use-after-free", "memory is touched after it has been freed",
    "Free it after its last use. A pointer from an accessor lasts no longer than its command."};
inline constexpr rule freed_in_use{"freed-in-use", "memory is freed while a command may be using it",
                                   "Wait for the command, or for its queue, before sycl::free."};
inline constexpr rule device_memory_on_host{
    "device-memory-on-host", "the host touches device memory",
    "Copy it with queue::memcpy, or allocate it with malloc_shared. For a buffer, use a host_accessor."};
inline constexpr rule host_memory_in_kernel{"host-memory-in-kernel", "a kernel touches ordinary host memory",
                                            "Allocate it with malloc_device, malloc_shared or malloc_host. "
                                            "Capture a member's value, and not `this`."};
inline constexpr rule other_context{"other-context", "memory of another context is used",
                                    "Make both queues with one context, and allocate and free in that."};
inline constexpr rule uninitialised{"uninitialised", "a value that was never written is used",
                                    "Write or fill the memory first: device and local memory do not start as "
                                    "zeros. If the value was copied there, look at where it came from."};
inline constexpr rule missing_dependency{
    "missing-dependency", "nothing orders two accesses to the same memory",
    "Make the later command depend on the earlier one's event, use an in-order queue, or in a graph add an "
    "edge. The host must wait for a command before it touches what that uses."};

/// After any of these the launch runs on, so a run without its report still means something.
inline constexpr const rule* suppressible[] = {&skipped_collective,
                                               &divergent_shuffle,
                                               &different_call_sites,
                                               &non_uniform_argument,
                                               &data_race,
                                               &narrow_scope,
                                               &neighbour_not_started,
                                               &neighbour_ended,
                                               &copy_in_flight,
                                               &race_limit,
                                               &out_of_bounds,
                                               &use_after_free,
                                               &freed_in_use,
                                               &device_memory_on_host,
                                               &host_memory_in_kernel,
                                               &other_context,
                                               &uninitialised,
                                               &missing_dependency};

}  // namespace rules

inline bool lets_launch_run_on(const rule& broken) {
  return std::ranges::find(rules::suppressible, &broken) != std::end(rules::suppressible);
}

}  // namespace cohort::check
