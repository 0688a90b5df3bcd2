// The passes that serve any GPU. A target's pipeline says which it takes, and in what order.
#pragma once

#include "gpu/target_info.hpp"

namespace cohort::plugin::gpu {

/// Metadata by which a target's pass tells write_manifest that no bound on the stack is known.
inline constexpr llvm::StringLiteral unbounded_stack_mark = "cohort.unbounded-stack";

/// The value of an attribute that is a list of numbers.
template <class Numbers>
std::string listed(const Numbers& all) {
  std::string text;
  for (const auto each : all) text += std::to_string(each) + ' ';
  return text;
}

/// On a kernel that the runtime may compile again: its launch_values, packed as in the manifest.
inline constexpr llvm::StringLiteral launch_values_attribute = "cohort-launch-values";
/// On a kernel that has a disjoint twin: the offsets of its captured pointers.
inline constexpr llvm::StringLiteral read_pointers_attribute = "cohort-read-pointers";
inline constexpr llvm::StringLiteral written_pointers_attribute = "cohort-written-pointers";

// On clang's own code.

/// Marks the SYCL_EXTERNAL functions that the image is to export or import. It exports them only if the file
/// has no kernels, or if the driver asks for the functions alone.
void mark_external_functions(llvm::Module& module);

/// Moves each work_group_static to local memory.
void move_to_local_memory(llvm::Module& module, const target_info& gpu);

/// Leaves only kernels, exports and what they reach. It drops exception handling, which nothing on a GPU can
/// trigger.
void isolate_kernels(llvm::Module& module, const target_info& gpu);

/// Reports a function that an asm label has given the name of an intrinsic that it does not fit.
void check_intrinsics(llvm::Module& module);

/// Makes each throw a fault with a message.
void trap_throws(llvm::Module& module, const target_info& gpu);

/// Makes each `goto *` a switch.
void lower_computed_gotos(llvm::Module& module);

/// Makes each call through a pointer a choice among direct calls, unless it cannot work.
void resolve_indirect_calls(llvm::Module& module, const target_info& gpu);

/// Reaches each device_global through a constant, its slot, which the runtime sets when it loads the image.
void redirect_device_globals(llvm::Module& module, const target_info& gpu);
bool is_slot(const llvm::GlobalVariable& variable);

/// Has every work-item of a hierarchical kernel run the work-group's code, where that is right and faster.
void replicate_group_scope(llvm::Module& module, const target_info& gpu);

/// Lets the work-items of any other hierarchical kernel reach the variables of the one that leads them.
void share_group_scope(llvm::Module& module, const target_info& gpu);

/// Gives memchr, memcmp, strcmp and strlen a body.
void define_string_functions(llvm::Module& module);

/// Reports what a kernel reaches that a GPU cannot run, with the calls that lead there.
void reject_unsupported(llvm::Module& module, const target_info& gpu);

/// Converts between reals and 128-bit integers with 64-bit instructions.
void lower_wide_conversions(llvm::Module& module);

/// Hands the kernel's launch_info parameter down to every function that asks for it.
void pass_launch_info(llvm::Module& module, const target_info& gpu);

/// clang takes all assembly for a collective. This lets lane ids and bit searches move like other arithmetic.
void relax_plain_assembly(llvm::Module& module);

/// Has Cohort's own functions inlined, except at -O0.
void inline_library(llvm::Module& module);

// After inlining.

/// Reads a captured structure in place of a copy of it that nothing writes.
void read_captures_in_place(llvm::Module& module);

/// Tells each collective what can be proved about the work-items that come to it.
void answer_proof_queries(llvm::Module& module, const target_info& gpu);

/// Takes the collectives' memory ordering out of loops that touch no memory.
void hoist_memory_order(llvm::Module& module, const target_info& gpu);

/// Copies each kernel that would be faster if its captured pointers were known to lead to different arrays.
void add_disjoint_twins(llvm::Module& module, const target_info& gpu);

/// Unrolls the loops whose trip count LLVM cannot or will not compute.
void unroll_strided_loops(llvm::Module& module);

void align_private_arrays(llvm::Module& module);

// After optimisation.

/// Copies and clears large objects a word at a time.
void widen_large_copies(llvm::Module& module);

/// Fixes every rounding, and notes which kernels the runtime may compile again, and what they read.
void list_launch_values(llvm::Module& module, const target_info& gpu);

/// Where the driver wants the image, for a target that writes its own. Empty under opt.
std::string image_path();

/// Appends to the image's manifest. Symbols must still have the host's names.
void write_manifest(llvm::Module& module, const target_info& gpu);

/// Makes a fatal error of the back end an ordinary one.
void report_back_end_failure(llvm::Module& module);

// In the host's compiler pass.

/// Puts the finished images into the object file, and adds their code to the kernels' records.
void embed_images(llvm::Module& module);

}  // namespace cohort::plugin::gpu
