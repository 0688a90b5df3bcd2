// Writes vector code. It knows what each value of a work-item has become, and which lanes are active.
#pragma once

#include <llvm/Analysis/TargetFolder.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IRBuilder.h>

#include "cpu/shapes.hpp"

namespace cohort::plugin::cpu {

/// The forms that one value has. The unused ones are cleared away later.
struct forms {
  llvm::Value* base = nullptr;    ///< If the shape has one. A uniform value is its base.
  llvm::Value* guard = nullptr;   ///< Whether a guarded value is linear.
  llvm::Value* vector = nullptr;  ///< Holds anything at all in inactive lanes.
  llvm::Value* bits = nullptr;    ///< Of a condition: a mask, which may have any inactive lane.
  llvm::Value* array = nullptr;   ///< For a type that fits no lane.
};

inline unsigned register_bits_of(const llvm::TargetTransformInfo& target) {
  const llvm::TypeSize bits = target.getRegisterBitWidth(llvm::TargetTransformInfo::RGK_FixedWidthVector);
  return std::max(64U, static_cast<unsigned>(bits.getFixedValue()));
}

class lane_builder : public llvm::IRBuilder<llvm::TargetFolder> {
 public:
  lane_builder(llvm::BasicBlock& entry, const shape_analysis& analysis,
               const llvm::TargetTransformInfo& machine);

  const shape_analysis& shapes;
  const llvm::TargetTransformInfo& target;
  const unsigned lanes;

  /// The active lanes, as an integer with a bit for each. There is at least one.
  llvm::Value* mask = nullptr;
  llvm::ConstantInt* all_lanes();
  bool has_all_lanes() { return mask == all_lanes(); }
  bool has_mask_registers() const;
  unsigned register_bits() const { return register_bits_of(target); }
  llvm::Value* mask_as_vector(llvm::Value* bits);
  llvm::Value* mask_from_vector(llvm::Value* conditions);
  llvm::Value* lowest_lane(llvm::Value* bits);
  llvm::Value* highest_lane(llvm::Value* bits);

  llvm::VectorType* wide(llvm::Type* type) const { return llvm::FixedVectorType::get(type, lanes); }
  llvm::Value* splat(llvm::Value* scalar) { return CreateVectorSplat(lanes, scalar); }
  /// `base` + `count` * `stride`, for an integer or a pointer. `count` may be a vector.
  llvm::Value* step(llvm::Value* base, llvm::Value* count, std::int64_t stride);
  /// The vector of a linear value.
  llvm::Value* spread(llvm::Value* base, std::int64_t stride);

  // These take a value of the work-item's code.
  void define(const llvm::Value* value, forms made) { forms_[value] = made; }
  forms forms_of(llvm::Value* value) const;
  llvm::Value* base(llvm::Value* value) const { return forms_of(value).base; }
  llvm::Value* vector(llvm::Value* value);
  llvm::Value* bits(llvm::Value* condition);

  /// A copy of `instruction` with other operands, or the constant that it comes to.
  llvm::Value* copy(const llvm::Instruction& instruction,
                    llvm::function_ref<llvm::Value*(llvm::Value*)> operand, llvm::Type* type = nullptr);

  using step_function = llvm::function_ref<llvm::Value*()>;
  /// An if and an else. Returns what they return.
  llvm::Value* choose(llvm::Value* condition, step_function likely, step_function otherwise);

  /// Runs `instruction` for each active lane in turn.
  forms in_turn(llvm::Instruction& instruction);
  /// Gives each active lane the element of `values` that its element of `sources` names.
  llvm::Value* read_in_turn(llvm::Value* values, llvm::Value* sources);
  /// Puts a vector in memory, until two more have been.
  llvm::Value* spill(llvm::Value* vector);
  llvm::AllocaInst* variable(llvm::Type* type);
  llvm::BasicBlock* new_block();

  /// A vector with whole bytes for each lane, and back.
  llvm::Value* to_storable(llvm::Value* value);
  llvm::Type* storable(llvm::Type* scalar);

 private:
  class lane_loop;
  llvm::Value* scratch(unsigned index);

  llvm::BasicBlock& entry_;
  llvm::DenseMap<const llvm::Value*, forms> forms_;
  std::vector<llvm::AllocaInst*> scratch_;
  unsigned spills_ = 0;
};

// Each of these writes the vector code of one instruction.

forms widen_arithmetic(lane_builder& builder, llvm::Instruction& instruction);
forms widen_division(lane_builder& builder, llvm::Instruction& division);
/// Null unless libmvec has the function.
llvm::Value* widen_math(lane_builder& builder, llvm::Instruction& instruction);
forms widen_load(lane_builder& builder, llvm::LoadInst& load);
void widen_store(lane_builder& builder, llvm::StoreInst& store);
forms widen_atomic(lane_builder& builder, llvm::AtomicRMWInst& update);
forms widen_collective(lane_builder& builder, llvm::CallInst& call);

/// Those that would become a call for every lane, active or not.
bool is_library_call(llvm::Intrinsic::ID id);
/// Such as "sin", for either type. Empty unless the instruction is a call that libmvec can take.
llvm::StringRef vector_math_name(const llvm::Instruction& instruction);

/// Whether lanes take elements a few apart, as the same member of consecutive structures.
bool is_interleaved(shape address, std::int64_t bytes);
/// Whether one update can stand for those of all lanes.
bool is_foldable(const llvm::AtomicRMWInst& update, const shape_analysis& shapes);

/// Keeps later passes from copying the loop that this branch closes.
void leave_loop_alone(llvm::Instruction* back_edge);

}  // namespace cohort::plugin::cpu
