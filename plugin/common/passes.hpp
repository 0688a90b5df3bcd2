// The passes that the host's compiler pass and every GPU's start with.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Module;
}

namespace cohort::plugin {

/// Turns the headers' annotations of roles into attributes, which copies of a function or a call keep.
void read_roles(llvm::Module& module);

/// Lets a source line tell whose code it is in, even after inlining.
void keep_origins(llvm::Module& module);

/// Makes each work_group_static of a block a static variable. Nothing may have copied its function yet.
void make_work_group_objects_static(llvm::Module& module);

/// Gives each specialization constant a number on which the compiler passes agree.
void name_variable_keys(llvm::Module& module);

/// Moves what the front end made of a kernel's attributes into the kernel's record.
void apply_kernel_attributes(llvm::Module& module);
/// What that leaves on a GPU's kernel whose work-groups must have a certain number of work-items.
inline constexpr llvm::StringLiteral work_group_size_attribute = "cohort-work-group-size";
/// Likewise for its sub-groups.
inline constexpr llvm::StringLiteral sub_group_size_attribute = "cohort-sub-group-size";

}  // namespace cohort::plugin
