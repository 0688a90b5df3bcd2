// The passes that only SPIR-V needs, in the order of target.cpp. A *unit* is a kernel or an export: all that
// it calls is inlined, and it gets a module of its own.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <cohort/abi.hpp>

#include "common/named_pass.hpp"

namespace cohort::plugin::gpu::spirv {

using target::spirv::fact;

/// SPIR-V's address spaces.
enum : unsigned {
  private_space = 0,
  global_space = 1,
  constant_space = 2,
  local_space = 3,
  generic_space = 4
};

/// Notes a fact for the image. A unit may have several of one kind.
void add_fact(llvm::Function& unit, fact kind, llvm::StringRef text = "");
bool has_fact(const llvm::Function& unit, fact kind);

// On clang's own code.

/// Gives generic, private and global pointers the one address space that the shared passes expect.
void flatten_address_spaces(llvm::Module& module);

/// Maps the C library to OpenCL's.
void map_library_calls(llvm::Module& module);

/// Makes a loop of each atomic that SPIR-V lacks.
void widen_atomics(llvm::Module& module);
/// What follows "OpAtomic". Empty if SPIR-V lacks it.
llvm::StringRef name_of_update(llvm::AtomicRMWInst::BinOp operation);

/// Refuses recursion, and has every other call inlined.
void prepare_for_inlining(llvm::Module& module);

// After inlining.

/// A work-item cannot trap. It leaves word for the host, and returns.
void report_faults(llvm::Module& module);
/// Reads the member of the unit's fault_channel at that offset.
llvm::Value* read_fault_channel(llvm::IRBuilderBase& builder, std::size_t offset);
bool is_fault(const llvm::Function& declaration);
/// Takes the arguments of __assert_fail, but the first is the whole message.
inline constexpr llvm::StringLiteral fail_symbol = "cohort.spirv.fail";

/// Replaces each call of the function with that role.
void give_answer(target::role question, bool is_so, llvm::Function& unit);

/// Answers whether each unit is launched flat.
void choose_layouts(llvm::Module& module);

// After optimisation.

/// Gives the stops of each unit their form.
void take_turns(llvm::Module& module);

/// Makes two units of one that asks whether it is on a CPU.
void split_by_device(llvm::Module& module);

/// Gives printf a format that OpenCL takes.
void lower_printf(llvm::Module& module);

/// Fixes every rounding, and maps LLVM's maths to OpenCL's.
void map_intrinsics(llvm::Module& module);

/// Leaves no structure or array in a register.
void split_aggregates(llvm::Module& module);

/// Leaves only integers of 1, 8, 16, 32 and 64 bits.
void legalise_integers(llvm::Module& module);

/// Multiplies in place of each division of 32 bits that a driver might get wrong.
void expand_divisions(llvm::Module& module);

/// Removes what only an optimiser needs, and the types and operations that LLVM's back end gets wrong.
void simplify_for_back_end(llvm::Module& module);

/// Shows a driver which values differ between lanes only by the way that each has come.
void mark_joins(llvm::Module& module);

/// Undoes flatten_address_spaces, and gives each pointer the narrowest space that its origin shows.
nesting_pass restore_address_spaces;

/// For that pass: the kernel, or its replacement that takes the address of its captures.
llvm::Function& with_large_captures_in_memory(llvm::Function& kernel);

/// Makes atomics and fences order both local and global memory.
void lower_atomics(llvm::Module& module);

/// Translates each unit, and writes the image.
void write_image(llvm::Module& module);

}  // namespace cohort::plugin::gpu::spirv
