// All that the passes of this folder need to know of one kind of GPU. Each kind has a folder below this one,
// which defines a target_info, and an entry in registry.cpp.
#pragma once

#include <llvm/IR/Intrinsics.h>
#include <llvm/TargetParser/Triple.h>

#include <string>

#include "common/named_pass.hpp"

namespace llvm {
class CallBase;
class GlobalVariable;
class InlineAsm;
class Instruction;
class IRBuilderBase;
class Value;
}  // namespace llvm

namespace cohort::plugin::gpu {

struct target_info {
  llvm::Triple::ArchType architecture;
  llvm::StringRef image_format;
  llvm::StringRef image_section;  ///< Of the host's object file, where the vendor's tools look.

  target_pipeline pipeline;
  llvm::ArrayRef<named_pass> own_passes;

  // The address spaces, by SYCL's names for them.
  unsigned global_space;
  unsigned local_space;
  unsigned constant_space;

  // These two are for a target that asks whether a sub-group can be short.
  unsigned sub_group_size;
  /// The number of work-items, as an i32.
  llvm::Value* (*work_group_size)(llvm::IRBuilderBase& builder);
  /// Whether a call of one of the target's own functions gives all of a work-group the same answer, if they
  /// pass the same arguments.
  bool (*is_uniform)(const llvm::CallBase& call);
  /// Whether it is worth assuming that no plain load races with a store, so that all get the same value.
  bool trusts_loads;
  /// Whether what it cannot run is a warning and an error of that kernel's launch, and so spares the file.
  bool refuses_at_launch;
  /// Whether images that are linked together can call through each other's pointers.
  bool links_pointers;

  /// Whether it is one of the target's own intrinsics, or a function that its driver has.
  bool (*provides)(const llvm::Function& declaration);
  llvm::StringRef library_prefix;  ///< Of the functions in its vendor's library.
  llvm::StringRef printf_symbol;
  /// Calls the driver's form of __assert_fail.
  llvm::Value* (*fail_assertion)(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> as_for_glibc);

  // These three are about assembly that has no role.
  llvm::StringRef assembly_language;
  bool (*is_in_own_language)(const llvm::InlineAsm& assembly);
  bool (*may_exit)(const llvm::InlineAsm& assembly);
  /// Of assembly with the role `atomic`, if it has any.
  bool (*acquires)(const llvm::Instruction& atomic);

  /// Lets a kernel hand the address of its first parameter to another image, with no copy in each work-item.
  void (*share_launch_info)(llvm::Function& kernel);

  /// What a variable or a function other than a kernel is called in the finished image. It has no colon.
  std::string (*name_in_image)(llvm::StringRef symbol);
};

}  // namespace cohort::plugin::gpu
