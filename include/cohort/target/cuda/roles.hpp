// NVIDIA: the comments that tell the plugin what a piece of assembly does. plugin/assembly_roles.cpp reads
// them. Assembly with no role is left as clang makes it: a collective that may do anything.
#pragma once

/// Arithmetic, which involves no other lane.
#define COHORT_PTX_PLAIN "/*cohort:plain*/ "
/// Touches no memory, and stays right if lanes run different copies of it, since it names its members.
#define COHORT_PTX_LANES "/*cohort:lanes*/ "
/// A barrier of the lanes in its operand.
#define COHORT_PTX_LANE_BARRIER "/*cohort:lane_barrier*/ "
/// Likewise, but needed only for the order that it gives to memory accesses.
#define COHORT_PTX_ORDER "/*cohort:order*/ "
/// A work-group barrier whose result does not come from memory.
#define COHORT_PTX_GROUP_VOTE "/*cohort:group_vote*/ "
/// One instruction whose first input is a generic address.
#define COHORT_PTX_ATOMIC "/*cohort:atomic*/ "
/// Ends the caller after a fault, when results no longer matter.
#define COHORT_PTX_GIVE_UP "/*cohort:give_up*/ "

// The questions of target/proofs.hpp.
#define COHORT_PTX_ALL_COME "/*cohort:all_come*/ "
#define COHORT_PTX_IN_STEP "/*cohort:in_step*/ "
#define COHORT_PTX_NONE_SHORT "/*cohort:none_short*/ "
