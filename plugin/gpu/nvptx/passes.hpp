// The passes that only NVIDIA's GPUs need. target.cpp has their order.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

#include "common/named_pass.hpp"

namespace cohort::plugin::gpu::nvptx {

// On clang's own code.

/// Has ptxas fit a kernel to its required work-group size, as __launch_bounds__ does.
void bound_launches(llvm::Module& module);

/// Finds the assembly with no role in which a work-item may wait for another.
void mark_waiting_ptx(llvm::Module& module);

/// Gives a float's functions the hardware's approximations where fast maths allows them, and small constant
/// powers their products.
void approximate_math(llvm::Module& module);

/// Points calls of the C library at libdevice, or at the driver's assert.
void map_library_calls(llvm::Module& module);

/// Gives the language's own atomics their order and scope, and lets them take a private address.
void lower_native_atomics(llvm::Module& module);

/// Has LLVM take Cohort's shuffles, votes and atomics for free when it weighs the size of code.
void discount_assembly(llvm::Module& module);

// After inlining.

/// Tells each atomic whether its address is private, where that is known.
void answer_private_tests(llvm::Module& module);

/// Tells each wait for an asynchronous copy how many batches have begun since, and each use of a mailbox its
/// round.
void keep_counts(llvm::Module& module);

/// Moves the assembly that is to run once to the start of its kernel.
void move_to_start(llvm::Module& module);

/// Removes the fences of a cluster's collectives from a kernel in which they have nothing to order.
void drop_idle_fences(llvm::Module& module);

/// Around the late loop passes: lets them copy collectives that name their members.
void allow_unrolling(llvm::Module& module);
void end_unrolling(llvm::Module& module);

// After optimisation.

/// Reports what is beyond PTX, such as too much static local memory.
void check_limits(llvm::Module& module);

/// Has an atomic name the address space that its operand is known to be in.
void name_address_spaces(llvm::Module& module);

/// Wraps indices into local memory after they are scaled, not before.
nesting_pass scale_ring_indices;

/// Compares the bytes of words within those words.
void widen_comparisons(llvm::Module& module);

/// Keeps ptxas from converting a floating-point value whose bits are stored.
void protect_float_bits(llvm::Module& module);

/// Keeps ptxas from working out an approximate instruction, whichever parameters become constants.
void hide_from_folding(llvm::Module& module);

/// Starts each kernel that may be launched early with a wait for the one before it.
void await_predecessor(llvm::Module& module);

/// Keeps ptxas from assuming that lanes return together from a call that recurses or waits.
void admit_divergent_calls(llvm::Module& module);

/// Tells the runtime if ptxas cannot know how much stack the image's kernels need.
void mark_unbounded_stack(llvm::Module& module);

/// Starts each of a program's own asm statements with a comment that names its line, for the driver.
void note_source_lines(llvm::Module& module);

/// Gives each symbol but the kernels a name that PTX allows, the same in every file.
void name_symbols(llvm::Module& module);
std::string ptx_name(llvm::StringRef symbol);

}  // namespace cohort::plugin::gpu::nvptx
