// ptxas works out an approximate instruction of a constant itself, and gets other bits than the hardware. A
// kernel must give the same bits when the runtime has made constants of its parameters. So an operand that
// could then be a constant passes through an operation that ptxas cannot see through.
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "common/roles.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

using llvm::Instruction;
using llvm::Value;

bool names_approximation(llvm::StringRef text) { return text.contains(".approx") || text.contains(".full"); }

/// The operands that go through an approximation.
llvm::SmallVector<llvm::Use*> approximated_by(Instruction& each) {
  const bool is_of_double = each.getType()->getScalarType()->isDoubleTy();
  if (each.getOpcode() == Instruction::FDiv || each.getOpcode() == Instruction::FRem) {
    if (each.hasApproxFunc() && !is_of_double) return {&each.getOperandUse(1)};
    return {};
  }
  auto* const call = llvm::dyn_cast<llvm::CallInst>(&each);
  if (call == nullptr) return {};
  namespace ids = llvm::Intrinsic;
  const ids::ID id = call->getIntrinsicID();
  const auto* const assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand());
  const bool is_approximate =
      llvm::is_contained({ids::exp2, ids::log2, ids::sin, ids::cos, ids::tanh}, id) ||
      (id == ids::sqrt && call->hasApproxFunc()) ||
      (id != ids::not_intrinsic && names_approximation(call->getCalledFunction()->getName())) ||
      (assembly != nullptr && names_approximation(assembly->getAsmString()));
  return is_approximate ? llvm::to_vector(llvm::make_pointer_range(call->args()))
                        : llvm::SmallVector<llvm::Use*>();
}

/// The values that ptxas might come to know, whichever parameters are constants.
class foldable_values {
 public:
  explicit foldable_values(llvm::Function& function) {
    for (const llvm::Argument& each : function.args()) found_.insert(&each);
    for (const Instruction& each : llvm::instructions(function)) consider(each);
    for (std::size_t i = 0; i < found_.size(); ++i) {
      if (const auto* const store = llvm::dyn_cast<llvm::StoreInst>(found_[i])) forward(*store);
      for (const llvm::User* const user : found_[i]->users()) consider(*llvm::cast<Instruction>(user));
    }
  }

  bool contains(const Value* value) const { return found_.contains(value); }

 private:
  bool may_be_known(const Value* value) const { return llvm::isa<llvm::Constant>(value) || contains(value); }

  void consider(const Instruction& each) {
    if (!contains(&each) && may_fold(each)) found_.insert(&each);
  }

  bool may_fold(const Instruction& each) const {
    const auto known = [this](const Value* operand) { return may_be_known(operand); };
    if (const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&each)) {
      return llvm::isa<llvm::Argument, llvm::AllocaInst>(
          llvm::getUnderlyingObject(load->getPointerOperand(), 0));
    }
    if (const auto* const store = llvm::dyn_cast<llvm::StoreInst>(&each))
      return known(store->getValueOperand());
    if (llvm::isa<llvm::PHINode, llvm::SelectInst>(each))
      return llvm::any_of(llvm::drop_begin(each.operands(), llvm::isa<llvm::SelectInst>(each) ? 1 : 0),
                          known);

    const auto* const call = llvm::dyn_cast<llvm::CallInst>(&each);
    if (call != nullptr && !call->isInlineAsm() && !llvm::isa<llvm::IntrinsicInst>(call)) return true;
    const auto operands = call != nullptr ? call->args() : each.operands();
    // Among integers one constant is enough, such as a factor of zero.
    const auto decides = [this](const Value* operand) {
      return !operand->getType()->isFPOrFPVectorTy() && contains(operand);
    };
    return llvm::all_of(operands, known) || llvm::any_of(operands, decides);
  }

  /// ptxas hands a stored value to a later load, unless a barrier lies between.
  void forward(const llvm::StoreInst& store) {
    const Value* const object = llvm::getUnderlyingObject(store.getPointerOperand(), 0);
    llvm::SmallSetVector<const Instruction*, 8> starts;
    starts.insert(&store);
    for (std::size_t i = 0; i < starts.size(); ++i) {
      const Instruction* each = starts[i];
      for (; each != nullptr && assembly_role_of(*each) != assembly_role::group_barrier;
           each = each->getNextNode()) {
        const auto* const load = llvm::dyn_cast<llvm::LoadInst>(each);
        if (load != nullptr && llvm::getUnderlyingObject(load->getPointerOperand(), 0) == object)
          found_.insert(load);
      }
      if (each != nullptr) continue;
      for (const llvm::BasicBlock* const next : llvm::successors(starts[i]->getParent()))
        starts.insert(&next->front());
    }
  }

  llvm::SetVector<const Value*> found_;
};

void hide(llvm::Use& operand, Value& zero) {
  llvm::IRBuilder<> builder(llvm::cast<Instruction>(operand.getUser()));
  llvm::Type* const bits =
      builder.getIntNTy(static_cast<unsigned>(operand->getType()->getPrimitiveSizeInBits().getFixedValue()));
  Value* const same =
      builder.CreateXor(builder.CreateBitCast(operand, bits), builder.CreateZExtOrTrunc(&zero, bits));
  operand.set(builder.CreateBitCast(same, operand->getType()));
}

}  // namespace

void hide_from_folding(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.hasOptNone()) continue;
    llvm::SmallVector<llvm::Use*> operands;
    for (Instruction& each : llvm::instructions(function)) operands.append(approximated_by(each));
    if (operands.empty()) continue;
    const foldable_values foldable(function);
    llvm::erase_if(operands, [&](const llvm::Use* each) {
      return !foldable.contains(*each) || each->get()->getType()->getPrimitiveSizeInBits() == 0;
    });
    if (operands.empty()) continue;

    llvm::IRBuilder<> builder(&function.front(), function.front().getFirstNonPHIOrDbgOrAlloca());
    llvm::CallInst* const zero = builder.CreateCall(
        llvm::InlineAsm::get(llvm::FunctionType::get(builder.getInt32Ty(), false),
                             "mov.u32 $0, %dynamic_smem_size; shr.u32 $0, $0, 31;", "=r", false));
    set_assembly_role(*zero, assembly_role::plain);
    for (llvm::Use* const each : operands) hide(*each, *zero);
  }
}

}  // namespace cohort::plugin::gpu::nvptx
