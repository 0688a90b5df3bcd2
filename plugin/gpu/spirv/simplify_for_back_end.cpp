// LLVM's back end has to guess the type behind each pointer, and drivers read only plain SPIR-V. So memory is
// left as arrays of numbers, and addresses as steps along those.
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

#include "common/calls.hpp"
#include "common/roles.hpp"
#include "gpu/passes.hpp"
#include "gpu/refusals.hpp"
#include "gpu/spirv/built_ins.hpp"
#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

/// Any other real might not be on the device.
bool is_plain_number(const Type* type) {
  return type->isFloatTy() ||
         (type->isIntegerTy() && is_contained({8U, 16U, 32U, 64U}, type->getIntegerBitWidth()));
}

Type* as_numbers(Type* type, Align alignment, const DataLayout& layout) {
  Type* element = type;
  while (element->isArrayTy()) element = element->getArrayElementType();
  const std::uint64_t bytes = std::max<std::uint64_t>(1, layout.getTypeAllocSize(type));
  if (!is_plain_number(element) || layout.getTypeAllocSize(type) == 0)
    element = Type::getIntNTy(
        type->getContext(),
        static_cast<unsigned>(8 * std::min(commonAlignment(alignment, bytes), Align(8)).value()));
  return ArrayType::get(element, bytes / layout.getTypeAllocSize(element));
}

/// A narrow atomic works on the whole word around it.
constexpr Align word_alignment = Align::Constant<4>();

Type* as_whole_words(Type* type, Align alignment, const DataLayout& layout) {
  const std::uint64_t bytes = layout.getTypeAllocSize(type);
  if (!isAligned(word_alignment, bytes))
    type = ArrayType::get(Type::getInt8Ty(type->getContext()), alignTo(bytes, word_alignment));
  return as_numbers(type, alignment, layout);
}

void flatten(GlobalVariable& variable) {
  const DataLayout& layout = variable.getDataLayout();
  if (!variable.hasInitializer() || variable.getAddressSpace() == constant_space ||
      variable.getInitializer()->needsRelocation())
    return;
  variable.setAlignment(std::max(layout.getPreferredAlign(&variable), word_alignment));
  auto* const type =
      cast<ArrayType>(as_whole_words(variable.getValueType(), variable.getAlign().valueOrOne(), layout));
  if (isa<UndefValue>(variable.getInitializer())) return variable.replaceInitializer(UndefValue::get(type));
  std::vector<Constant*> elements;
  for (std::uint64_t i = 0; i < type->getNumElements(); ++i) {
    const APInt offset(64, i * layout.getTypeAllocSize(type->getElementType()));
    Constant* const read =
        ConstantFoldLoadFromConst(variable.getInitializer(), type->getElementType(), offset, layout);
    elements.push_back(
        read == nullptr || isa<UndefValue>(read) ? Constant::getNullValue(type->getElementType()) : read);
  }
  variable.replaceInitializer(ConstantArray::get(type, elements));
}

Value* with_overflow(IRBuilder<>& b, WithOverflowInst& call) {
  Value* const x = call.getLHS();
  Value* const y = call.getRHS();
  Value* const result = b.CreateBinOp(call.getBinaryOp(), x, y);
  Value* overflows = nullptr;
  if (call.getBinaryOp() == Instruction::Mul) {
    Value* const high = call_built_in(b, call.isSigned() ? "__spirv_ocl_s_mul_hi" : "__spirv_ocl_u_mul_hi",
                                      x->getType(), {x, y});
    overflows =
        b.CreateICmpNE(high, call.isSigned() ? b.CreateAShr(result, x->getType()->getIntegerBitWidth() - 1)
                                             : Constant::getNullValue(x->getType()));
  } else if (call.isSigned()) {
    Value* const should_fall = call.getBinaryOp() == Instruction::Add
                                   ? b.CreateIsNeg(y)
                                   : b.CreateICmpSGT(y, Constant::getNullValue(y->getType()));
    overflows = b.CreateXor(b.CreateICmpSLT(result, x), should_fall);
  } else {
    overflows = call.getBinaryOp() == Instruction::Add ? b.CreateICmpULT(result, x) : b.CreateICmpULT(x, y);
  }
  return b.CreateInsertValue(b.CreateInsertValue(PoisonValue::get(call.getType()), result, 0), overflows, 1);
}

/// The back end would call a function of its own for these, or has nothing.
Value* for_intrinsic(IRBuilder<>& b, IntrinsicInst& call) {
  if (auto* const checked = dyn_cast<WithOverflowInst>(&call)) return with_overflow(b, *checked);
  Type* const type = call.getType();
  if (type->isVoidTy() || call.arg_empty()) return nullptr;
  Value* const x = call.getArgOperand(0);
  const unsigned width = type->getScalarSizeInBits();
  const auto opencl = [&](const char* name, ArrayRef<Value*> arguments) {
    return call_built_in(b, Twine("__spirv_ocl_") + name, type, arguments);
  };
  const auto reverse_pieces = [&](unsigned smallest) {
    Value* value = x;
    for (unsigned piece = width / 2; piece >= smallest; piece /= 2) {
      Value* const lower = b.getInt(APInt::getSplat(width, APInt::getLowBitsSet(2 * piece, piece)));
      value = b.CreateOr(b.CreateShl(b.CreateAnd(value, lower), piece),
                         b.CreateAnd(b.CreateLShr(value, piece), lower));
    }
    return value;
  };
  switch (const Intrinsic::ID id = call.getIntrinsicID()) {
    case Intrinsic::bswap: return reverse_pieces(8);
    case Intrinsic::bitreverse: return reverse_pieces(1);
    case Intrinsic::uadd_sat: return opencl("u_add_sat", {x, call.getArgOperand(1)});
    case Intrinsic::sadd_sat: return opencl("s_add_sat", {x, call.getArgOperand(1)});
    case Intrinsic::usub_sat: return opencl("u_sub_sat", {x, call.getArgOperand(1)});
    case Intrinsic::ssub_sat: return opencl("s_sub_sat", {x, call.getArgOperand(1)});
    case Intrinsic::ptrmask:
      return b.CreatePtrAdd(x, b.CreateNeg(b.CreateAnd(b.CreatePtrToInt(x, b.getInt64Ty()),
                                                       b.CreateNot(call.getArgOperand(1)))));
    case Intrinsic::scmp:
    case Intrinsic::ucmp: {
      const auto& order = cast<CmpIntrinsic>(call);
      const auto holds = [&](CmpInst::Predicate test) {
        return b.CreateZExt(b.CreateICmp(test, x, order.getRHS()), type);
      };
      return b.CreateSub(holds(order.getGTPredicate()), holds(order.getLTPredicate()));
    }
    case Intrinsic::fshl:
    case Intrinsic::fshr: {
      Value* const y = call.getArgOperand(1);
      if (x == y)
        return opencl("rotate", {x, id == Intrinsic::fshl ? call.getArgOperand(2)
                                                          : b.CreateNeg(call.getArgOperand(2))});
      Value* const distance = b.CreateAnd(call.getArgOperand(2), width - 1);
      Value* const others = b.CreateXor(distance, width - 1);
      return id == Intrinsic::fshl
                 ? b.CreateOr(b.CreateShl(x, distance), b.CreateLShr(b.CreateLShr(y, 1), others))
                 : b.CreateOr(b.CreateLShr(y, distance), b.CreateShl(b.CreateShl(x, 1), others));
    }
    default: return nullptr;
  }
}

bool is_only_hint(const Instruction& each) {
  const auto* const call = dyn_cast<CallInst>(&each);
  return call != nullptr && call->use_empty() &&
         (call->isInlineAsm() || isAssumeLikeIntrinsic(call) ||
          call->getIntrinsicID() == Intrinsic::prefetch);
}

/// A slot's value is a specialization constant, which the runtime sets as it builds the module.
Value* for_slot(IRBuilder<>& b, const GlobalVariable& slot, SetVector<const GlobalVariable*>& slots) {
  if (slots.insert(&slot)) add_fact(*b.GetInsertBlock()->getParent(), fact::slot, slot.getName());
  const auto id =
      static_cast<std::uint32_t>(find(slots, &slot) - slots.begin()) + target::spirv::first_slot_constant;
  return b.CreateIntToPtr(
      call_built_in(b, "__spirv_SpecConstant", b.getInt64Ty(), {b.getInt32(id), b.getInt64(0)}),
      b.getPtrTy());
}

/// Unless a driver knows that an id fits, it cannot tell that neighbours' stay consecutive as an `int`.
void bound_global_id(Instruction& id) {
  IRBuilder<> b(id.getNextNode());
  Value* const bound = call_built_in(b, "__spirv_SpecConstant", b.getInt64Ty(),
                                     {b.getInt32(target::spirv::id_bound_constant), b.getInt64(0)});
  b.CreateAssumption(b.CreateICmpULT(&id, bound));
}

/// A memcpy stays. Intel's runtime for CPUs loses track of a pointer that is copied in pieces, and drops
/// stores through it.
void simplify(Function& unit) {
  const DataLayout& layout = unit.getDataLayout();
  const TargetTransformInfo any_target(layout);
  for (Instruction* const each : to_vector(make_pointer_range(instructions(unit)))) {
    if (role_of_callee(*each) == role::require_aspect) {
      StringRef name;
      getConstantStringInfo(each->getOperand(0), name);
      add_fact(unit, fact::aspect, name);
    } else if (auto* const move = dyn_cast<MemMoveInst>(each)) {
      expandMemMoveAsLoop(move, any_target);
    } else if (auto* const fill = dyn_cast<MemSetInst>(each)) {
      expandMemSetAsLoop(fill);
    } else if (!is_only_hint(*each)) {
      continue;
    }
    each->eraseFromParent();
  }

  SetVector<const GlobalVariable*> slots;
  for (Instruction* const each : to_vector(make_pointer_range(instructions(unit)))) {
    each->dropUnknownNonDebugMetadata();
    IRBuilder<> b(each);
    Value* simpler = nullptr;
    if (auto* const variable = dyn_cast<AllocaInst>(each)) {
      Type* const bytes = ArrayType::get(variable->getAllocatedType(),
                                         cast<ConstantInt>(variable->getArraySize())->getZExtValue());
      variable->setAlignment(std::max(variable->getAlign(), word_alignment));
      variable->setAllocatedType(as_whole_words(bytes, variable->getAlign(), layout));
      variable->setOperand(0, b.getInt32(1));
      variable->moveBefore(unit.getEntryBlock().begin());
    } else if (auto* const step = dyn_cast<GetElementPtrInst>(each)) {
      if (step->getNumIndices() != 1 || !is_plain_number(step->getSourceElementType()))
        simpler = b.CreatePtrAdd(step->getPointerOperand(), emitGEPOffset(&b, layout, step), "",
                                 step->getNoWrapFlags());
    } else if (auto* const copy = dyn_cast<MemCpyInst>(each)) {
      // SPIR-V 1.3 has one alignment for both sides, and the back end gives the destination's.
      copy->setDestAlignment(
          std::min(copy->getDestAlign().valueOrOne(), copy->getSourceAlign().valueOrOne()));
    } else if (auto* const call = dyn_cast<IntrinsicInst>(each)) {
      simpler = for_intrinsic(b, *call);
    } else if (callee_of(*each) != nullptr && is_built_in(*callee_of(*each), "BuiltInGlobalInvocationId")) {
      bound_global_id(*each);
    } else if (const auto* const slot =
                   isa<LoadInst>(each) ? dyn_cast<GlobalVariable>(each->getOperand(0)) : nullptr;
               slot && is_slot(*slot)) {
      simpler = b.CreateBitOrPointerCast(for_slot(b, *slot, slots), each->getType());
    }
    if (simpler == nullptr) continue;
    each->replaceAllUsesWith(simpler);
    each->eraseFromParent();
  }
  // A driver that makes vector code computes with these in lanes that are switched off, and may then drop the
  // kernel.
  for (Instruction& each : instructions(unit)) {
    for (Use& operand : each.operands()) {
      if (isa<UndefValue>(operand) && !operand->getType()->isAggregateType())
        operand = Constant::getNullValue(operand->getType());
    }
  }
  for (Argument& each : unit.args()) {
    if (!each.hasByValAttr()) continue;
    Type* const numbers = as_numbers(each.getParamByValType(), each.getParamAlign().valueOrOne(), layout);
    each.removeAttr(Attribute::ByVal);
    each.addAttr(Attribute::getWithByValType(unit.getContext(), StructType::get(numbers)));
  }
}

}  // namespace

void simplify_for_back_end(Module& module) {
  SmallVector<Constant*> variables;
  for (GlobalVariable& each : module.globals()) variables.push_back(&each);
  convertUsersOfConstantsToInstructions(variables);
  for (Function* const unit : entries_of(module)) simplify(*unit);
  for (GlobalVariable& each : module.globals()) flatten(each);
  StripDebugInfo(module);
}

}  // namespace cohort::plugin::gpu::spirv
