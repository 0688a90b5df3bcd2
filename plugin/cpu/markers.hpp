// The calls by which the library tells of its collectives (include/cohort/target/cpu/markers.hpp), and a few
// that these passes leave for each other.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <vector>

#include "common/roles.hpp"

namespace cohort::plugin::cpu {

using marker = target::marker_kind;

inline marker marker_of(const llvm::Function& function) { return marker_kind_of(function); }
/// `none` unless it is a call of a marker.
marker marker_of(const llvm::Value* value);

/// Its first operand is the mask of the members.
inline bool has_members(marker kind) {
  using enum marker;
  return llvm::is_contained({lane_barrier, ballot, shuffle, fold, meet_lanes}, kind);
}

std::vector<llvm::CallInst*> calls_of(marker kind, llvm::Function& in);
void answer(marker question, std::uint64_t value, llvm::Function& in);
/// For a marker that returns its argument.
void look_through(marker kind, llvm::Function& in);
unsigned constant_operand(const llvm::CallInst& call, unsigned index);

llvm::CallInst* call_marker(llvm::IRBuilderBase& builder, marker kind, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> arguments);

/// Only an optimised build with COHORT_WITH_PLUGIN has them.
bool has_markers(const llvm::Module& module);

/// Tells the optimiser what it may do with each of the library's markers.
void describe_markers(llvm::Module& module);

/// Leaves what is not vector code with no trace of them.
void remove_markers(llvm::Module& module);

}  // namespace cohort::plugin::cpu
