// Bit-fields, __int128 and LLVM's own optimiser give integers that SPIR-V lacks. Each of up to 128 bits
// becomes two words of 64, whose bits beyond its width are zero.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>
#include <llvm/Transforms/Utils/Local.h>

#include "gpu/refusals.hpp"
#include "gpu/spirv/built_ins.hpp"
#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

bool is_odd(const Value* value) {
  return value->getType()->isIntegerTy() &&
         !is_contained({1U, 8U, 16U, 32U, 64U}, value->getType()->getIntegerBitWidth());
}
bool has_odd(const Instruction& each) { return is_odd(&each) || any_of(each.operand_values(), is_odd); }
unsigned width_of(const Value* value) { return value->getType()->getScalarSizeInBits(); }

/// In terms of what the splitter knows. Null if it needs no such help.
Value* in_simple_terms(Instruction& each) {
  IRBuilder<> b(&each);
  Value* const x = each.getNumOperands() != 0 ? each.getOperand(0) : nullptr;
  if (isa<BitCastInst>(each)) {
    AllocaInst* const variable = IRBuilder<>(&*each.getFunction()->getEntryBlock().begin())
                                     .CreateAlloca(ArrayType::get(b.getInt64Ty(), 2));
    b.CreateAlignedStore(x, variable, Align(8));
    return b.CreateAlignedLoad(each.getType(), variable, Align(8));
  }
  if (auto* const choice = dyn_cast<MinMaxIntrinsic>(&each))
    return b.CreateSelect(b.CreateICmp(choice->getPredicate(), x, choice->getRHS()), x, choice->getRHS());
  auto* const call = dyn_cast<IntrinsicInst>(&each);
  if (call != nullptr && call->getIntrinsicID() == Intrinsic::abs)
    return b.CreateSelect(b.CreateIsNeg(x), b.CreateNeg(x), x);
  if (each.isIntDivRem() && width_of(x) < 64) {
    const bool is_signed = each.getOpcode() == Instruction::SDiv || each.getOpcode() == Instruction::SRem;
    const auto wide = [&](unsigned operand) {
      return b.CreateIntCast(each.getOperand(operand), b.getInt64Ty(), is_signed);
    };
    return b.CreateTrunc(b.CreateBinOp(cast<BinaryOperator>(each).getOpcode(), wide(0), wide(1)),
                         each.getType());
  }
  if (isa<SIToFPInst, UIToFPInst>(each) && width_of(x) < 64)
    return b.CreateSIToFP(b.CreateIntCast(x, b.getInt64Ty(), isa<SIToFPInst>(each)), each.getType());
  if (isa<FPToSIInst, FPToUIInst>(each) && width_of(&each) < 64)
    return b.CreateTrunc(b.CreateFPToSI(x, b.getInt64Ty()), each.getType());
  return nullptr;
}

class integer_splitter {
 public:
  explicit integer_splitter(Function& unit) : unit_(unit), b_(unit.getContext()) {}

  /// Returns an instruction that it cannot split, or null.
  Instruction* run() {
    std::vector<Instruction*> odd;
    for (BasicBlock* const block : ReversePostOrderTraversal<Function*>(&unit_))
      append_range(odd, make_pointer_range(make_filter_range(*block, has_odd)));
    for (Instruction* const each : odd) {
      b_.SetInsertPoint(each);
      if (width_of(each) > 128 || !split(*each)) return each;
    }
    for (Instruction* const each : odd) {
      auto* const phi = dyn_cast<PHINode>(each);
      for (unsigned i = 0; phi != nullptr && i < phi->getNumIncomingValues(); ++i) {
        const words incoming = of(phi->getIncomingValue(i));
        cast<PHINode>(of(phi).low)->addIncoming(incoming.low, phi->getIncomingBlock(i));
        if (auto* const high = dyn_cast<PHINode>(of(phi).high))
          high->addIncoming(incoming.high, phi->getIncomingBlock(i));
      }
    }
    for (Instruction* const each : odd) each->dropAllReferences();
    for (Instruction* const each : odd) each->eraseFromParent();
    return nullptr;
  }

 private:
  struct words {
    Value* low = nullptr;
    Value* high = nullptr;
  };

  words of(Value* value) {
    if (const auto* const number = dyn_cast<ConstantInt>(value)) {
      const APInt bits = number->getValue().zextOrTrunc(128);
      return {b_.getInt(bits.trunc(64)), b_.getInt(bits.extractBits(64, 64))};
    }
    if (isa<UndefValue>(value)) return {zero(), zero()};
    return is_odd(value) ? split_.lookup(value) : words{b_.CreateZExt(value, b_.getInt64Ty()), zero()};
  }

  words with_sign(Value* value) {
    const unsigned width = width_of(value);
    const auto extend = [&](Value* word, unsigned used) {
      return b_.CreateAShr(b_.CreateShl(word, 64 - used), 64 - used);
    };
    const words x = of(value);
    if (width > 64) return {x.low, extend(x.high, width - 64)};
    Value* const low = extend(x.low, width);
    return {low, b_.CreateAShr(low, 63)};
  }

  Value* zero() { return b_.getInt64(0); }

  void define(Instruction& result, words x) {
    const unsigned width = width_of(&result);
    if (!is_odd(&result)) return result.replaceAllUsesWith(b_.CreateTrunc(x.low, result.getType()));
    const auto keep = [&](Value* word, unsigned used) {
      return b_.CreateAnd(word, maskTrailingOnes<std::uint64_t>(used));
    };
    split_[&result] = {keep(x.low, std::min(width, 64U)), keep(x.high, std::max(width, 64U) - 64)};
  }

  bool split(Instruction& each) {
    if (any_of(each.operand_values(), [](const Value* part) {
          return is_odd(part) && (width_of(part) > 128 || isa<Argument>(part));
        }))
      return false;
    if (isa<PHINode>(each)) {
      split_[&each] = {b_.CreatePHI(b_.getInt64Ty(), 2),
                       width_of(&each) > 64 ? b_.CreatePHI(b_.getInt64Ty(), 2) : zero()};
    } else if (auto* const store = dyn_cast<StoreInst>(&each)) {
      access(*store, store->getValueOperand()->getType(), of(store->getValueOperand()));
    } else if (const words made = result_of(each); made.low != nullptr) {
      define(each, made);
    } else {
      return false;
    }
    return true;
  }

  words result_of(Instruction& each) {
    if (each.getNumOperands() == 0) return {};
    Value* const first = each.getOperand(0);
    if (isa<LoadInst>(each)) return access(each, each.getType(), {zero(), zero()});
    if (isa<ZExtInst, TruncInst>(each)) return of(first);
    if (isa<SExtInst>(each)) return with_sign(first);
    if (isa<FreezeInst>(each)) return {b_.CreateFreeze(of(first).low), b_.CreateFreeze(of(first).high)};
    if (isa<SelectInst>(each)) return choose(first, of(each.getOperand(1)), of(each.getOperand(2)));
    if (auto* const test = dyn_cast<ICmpInst>(&each))
      return {b_.CreateZExt(compare(*test), b_.getInt64Ty()), zero()};
    if (auto* const call = dyn_cast<IntrinsicInst>(&each)) return count_bits(call->getIntrinsicID(), first);
    if (!isa<BinaryOperator>(each)) return {};
    const Instruction::BinaryOps operation = cast<BinaryOperator>(each).getOpcode();
    return compute(operation, operation == Instruction::AShr ? with_sign(first) : of(first),
                   of(each.getOperand(1)));
  }

  words choose(Value* condition, words x, words y) {
    return {b_.CreateSelect(condition, x.low, y.low), b_.CreateSelect(condition, x.high, y.high)};
  }

  Value* compare(ICmpInst& test) {
    const auto operand = [&](unsigned i) {
      return test.isSigned() ? with_sign(test.getOperand(i)) : of(test.getOperand(i));
    };
    const words x = operand(0);
    const words y = operand(1);
    return b_.CreateSelect(b_.CreateICmpEQ(x.high, y.high),
                           b_.CreateICmp(test.getUnsignedPredicate(), x.low, y.low),
                           b_.CreateICmp(test.getPredicate(), x.high, y.high));
  }

  words compute(Instruction::BinaryOps operation, words x, words y) {
    const auto each_word = [&] {
      return words{b_.CreateBinOp(operation, x.low, y.low), b_.CreateBinOp(operation, x.high, y.high)};
    };
    const auto is_below = [&](Value* a, Value* b) {
      return b_.CreateZExt(b_.CreateICmpULT(a, b), b_.getInt64Ty());
    };
    if (Instruction::isBitwiseLogicOp(operation)) return each_word();
    if (Instruction::isShift(operation)) return shift(operation, x, y.low);
    if (operation == Instruction::Add || operation == Instruction::Sub) {
      const words sum = each_word();
      Value* const carry = operation == Instruction::Add ? is_below(sum.low, x.low) : is_below(x.low, y.low);
      return {sum.low, b_.CreateBinOp(operation, sum.high, carry)};
    }
    if (operation != Instruction::Mul) return {};
    Value* const carry = call_built_in(b_, "__spirv_ocl_u_mul_hi", b_.getInt64Ty(), {x.low, y.low});
    return {b_.CreateMul(x.low, y.low),
            b_.CreateAdd(carry, b_.CreateAdd(b_.CreateMul(x.low, y.high), b_.CreateMul(x.high, y.low)))};
  }

  words shift(Instruction::BinaryOps operation, words x, Value* distance) {
    Value* const within = b_.CreateAnd(distance, 63);
    Value* const others = b_.CreateXor(within, 63);  // With one more step, since none may be of 64.
    Value* const is_far = b_.CreateICmpUGT(distance, b_.getInt64(63));
    if (operation == Instruction::Shl) {
      Value* const low = b_.CreateShl(x.low, within);
      return choose(
          is_far, {zero(), low},
          {low, b_.CreateOr(b_.CreateShl(x.high, within), b_.CreateLShr(b_.CreateLShr(x.low, 1), others))});
    }
    Value* const high = b_.CreateBinOp(operation, x.high, within);
    return choose(
        is_far, {high, operation == Instruction::AShr ? b_.CreateAShr(x.high, 63) : zero()},
        {b_.CreateOr(b_.CreateLShr(x.low, within), b_.CreateShl(b_.CreateShl(x.high, 1), others)), high});
  }

  words count_bits(Intrinsic::ID id, Value* value) {
    if (!is_contained({Intrinsic::ctpop, Intrinsic::ctlz, Intrinsic::cttz}, id)) return {};
    const words x = of(value);
    if (id == Intrinsic::ctpop)
      return {b_.CreateAdd(b_.CreateUnaryIntrinsic(id, x.low), b_.CreateUnaryIntrinsic(id, x.high)), zero()};
    Value* const first = id == Intrinsic::ctlz ? x.high : x.low;
    const auto zeros = [&](Value* word) { return b_.CreateBinaryIntrinsic(id, word, b_.getFalse()); };
    Value* const count = b_.CreateAdd(
        zeros(first),
        b_.CreateSelect(b_.CreateIsNull(first), zeros(first == x.high ? x.low : x.high), zero()));
    Value* const width = b_.getInt64(width_of(value));
    return {id == Intrinsic::ctlz ? b_.CreateSub(b_.CreateAdd(count, width), b_.getInt64(128))
                                  : b_.CreateBinaryIntrinsic(Intrinsic::umin, count, width),
            zero()};
  }

  /// Stores `x`, or adds to it what it loads.
  words access(Instruction& old, Type* type, words x) {
    const std::uint64_t bytes = unit_.getDataLayout().getTypeStoreSize(type);
    for (std::uint64_t done = 0, piece = 0; done < bytes; done += piece) {
      piece = bit_floor(std::min<std::uint64_t>(bytes - done, 8));
      Type* const part = b_.getIntNTy(static_cast<unsigned>(8 * piece));
      Value* const address = b_.CreateInBoundsPtrAdd(getLoadStorePointerOperand(&old), b_.getInt64(done));
      const Align alignment = commonAlignment(getLoadStoreAlignment(&old), done);
      Value*& word = done < 8 ? x.low : x.high;
      if (isa<StoreInst>(old)) {
        b_.CreateAlignedStore(b_.CreateTrunc(b_.CreateLShr(word, done % 8 * 8), part), address, alignment,
                              old.isVolatile());
      } else {
        Value* const loaded = b_.CreateAlignedLoad(part, address, alignment, old.isVolatile());
        word = b_.CreateOr(word, b_.CreateShl(b_.CreateZExt(loaded, b_.getInt64Ty()), done % 8 * 8));
      }
    }
    return x;
  }

  Function& unit_;
  IRBuilder<> b_;
  DenseMap<const Value*, words> split_;
};

}  // namespace

void legalise_integers(Module& module) {
  for (Function* const unit : entries_of(module)) {
    const auto odd = to_vector(make_pointer_range(make_filter_range(instructions(*unit), has_odd)));
    if (odd.empty()) continue;
    for (Instruction* const each : odd) {
      if (Value* const simpler = in_simple_terms(*each)) {
        each->replaceAllUsesWith(simpler);
        each->eraseFromParent();
      } else if (each->isIntDivRem()) {
        const bool divides = each->getOpcode() == Instruction::UDiv || each->getOpcode() == Instruction::SDiv;
        (divides ? expandDivision : expandRemainder)(cast<BinaryOperator>(each));
      }
    }
    removeUnreachableBlocks(*unit);
    if (Instruction* const left = integer_splitter(*unit).run())
      refuse_at_launch(*left, std::string("has a '") + left->getOpcodeName() +
                                  "' of an integer whose width SPIR-V lacks. Use 64 bits at most");
  }
}

}  // namespace cohort::plugin::gpu::spirv
