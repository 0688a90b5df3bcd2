// A vector form takes the mask of its lanes, and a block of memory with a row for the result and for each
// argument. So the two files need not agree on an instruction set.
#include "cpu/external_calls.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <cohort/abi.hpp>

#include "common/calls.hpp"
#include "cpu/markers.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

constexpr unsigned lanes_of_a_call = 32;
constexpr unsigned row_bytes = 8 * lanes_of_a_call;
constexpr Align row_alignment = Align::Constant<64>();
constexpr unsigned mask_row = 0;
constexpr unsigned result_row = 1;
constexpr unsigned first_argument_row = 2;

Value* row_of(IRBuilderBase& builder, Value* block, unsigned row) {
  return builder.CreateInBoundsPtrAdd(block, builder.getInt64(std::uint64_t{row} * row_bytes));
}

Type* in_row(Type* type) { return type->isIntegerTy(1) ? Type::getInt8Ty(type->getContext()) : type; }

bool passes_only_lane_values(const Function& function) {
  const auto fits = [](const Type* type) {
    return fits_in_lane(type) && isPowerOf2_32(std::max(1U, type->getScalarSizeInBits()));
  };
  return !function.isVarArg() && (function.getReturnType()->isVoidTy() || fits(function.getReturnType())) &&
         all_of(function.args(),
                [&](const Argument& each) { return fits(each.getType()) && !each.hasByValAttr(); });
}

FunctionType* type_of_form(LLVMContext& context) {
  return FunctionType::get(Type::getVoidTy(context), PointerType::getUnqual(context), false);
}

Function* vector_form_of(Function& function) {
  const std::string name = function.getName().str() + ".cohort_for_lanes";
  Module& module = *function.getParent();
  if (Function* const known = module.getFunction(name)) return known;
  return Function::Create(type_of_form(module.getContext()), GlobalValue::ExternalWeakLinkage, name, module);
}

void copy_target(const Function& from, Function& to) {
  for (const Attribute& each : from.getAttributes().getFnAttrs()) {
    if (each.isStringAttribute() && !each.getKindAsString().starts_with("cohort")) to.addFnAttr(each);
  }
  to.setUWTableKind(from.getUWTableKind());
}

/// What one lane does, as a kernel whose object is the block.
Function* lane_of_call(Function& function) {
  LLVMContext& context = function.getContext();
  Function* const kernel = Function::Create(type_of_form(context), GlobalValue::InternalLinkage,
                                            function.getName() + ".lane", function.getParent());
  copy_target(function, *kernel);
  const auto new_block = [&] { return BasicBlock::Create(context, "", kernel); };
  IRBuilder<> b(new_block());
  Value* const lane = call_marker(b, marker::lane, b.getInt32Ty(), {});
  Value* const mask = b.CreateLoad(b.getInt32Ty(), row_of(b, kernel->getArg(0), mask_row));
  const auto element = [&](Type* type, unsigned row) {
    return b.CreateInBoundsGEP(in_row(type), row_of(b, kernel->getArg(0), row), lane);
  };
  // The second copy needs no masks. A masked load has to wait until the caller's store is in the cache.
  BasicBlock* const calls[] = {new_block(), new_block()};
  BasicBlock* const some = new_block();
  BasicBlock* const end = new_block();
  b.CreateCondBr(b.CreateICmpEQ(mask, b.getInt32(~0U)), calls[1], some);
  b.SetInsertPoint(some);
  b.CreateCondBr(b.CreateTrunc(b.CreateLShr(mask, lane), b.getInt1Ty()), calls[0], end);
  for (BasicBlock* const block : calls) {
    b.SetInsertPoint(block);
    SmallVector<Value*> arguments;
    for (const Argument& each : function.args()) {
      Type* const type = each.getType();
      arguments.push_back(b.CreateTrunc(
          b.CreateLoad(in_row(type), element(type, first_argument_row + each.getArgNo())), type));
    }
    CallInst* const call = b.CreateCall(&function, arguments);
    call->setAttributes(function.getAttributes().removeFnAttributes(context));
    if (Type* const type = call->getType(); !type->isVoidTy())
      b.CreateStore(b.CreateZExt(call, in_row(type)), element(type, result_row));
    b.CreateRetVoid();
  }
  b.SetInsertPoint(end);
  b.CreateRetVoid();
  return kernel;
}

void define_form(Function& function, Function& region, const frame_layout& frame) {
  Function* const form = vector_form_of(function);
  form->setLinkage(GlobalValue::WeakAnyLinkage);
  form->setVisibility(function.getVisibility());
  copy_target(region, *form);
  IRBuilder<> b(BasicBlock::Create(function.getContext(), "", form));
  const auto bytes = [&](std::uint64_t count) {
    AllocaInst* const made = b.CreateAlloca(ArrayType::get(b.getInt8Ty(), count));
    made->setAlignment(Align(target::frame_alignment));
    return made;
  };
  Value* const state = bytes(sizeof(target::vector_state));
  Value* const frames = bytes(frame.bytes());
  b.CreateMemSet(state, b.getInt8(0), sizeof(target::vector_state), Align(8));
  b.CreateStore(b.getInt64(maskTrailingOnes<std::uint64_t>(lanes_of_a_call)),
                b.CreatePtrAdd(state, b.getInt64(offsetof(target::vector_state, lanes))));
  Value* const end = b.CreatePtrAdd(state, b.getInt64(sizeof(target::vector_state)));
  CallInst* const call = b.CreateCall(&region, {form->getArg(0), state, end, frames});
  b.CreateRetVoid();
  InlineFunctionInfo unused;
  InlineFunction(*call, unused);
}

void try_vector_form(Function& function, flattener& inliner, optimiser& passes) {
  constexpr std::uint64_t most_frame_bytes = 16 << 10;  // It is on the caller's stack.
  Function* const kernel = lane_of_call(function);
  inliner.inline_calls(*kernel);
  stripDebugInfo(*kernel);
  variant form{.lanes = lanes_of_a_call, .is_regular = true, .is_optional = true};
  specialise(*kernel, form, inliner, passes);
  frame_layout frame;
  std::vector<region> regions;
  function_list externals;
  if (!check_legality(*kernel, inliner, passes, externals) &&
      !place_private_memory(*kernel, form.lanes, frame) && frame.bytes() <= most_frame_bytes &&
      !cut_into_regions(*kernel, passes, regions) && !widen(regions, form, frame, passes) &&
      !verifyFunction(*regions.front().function))
    define_form(function, *regions.front().function, frame);
  for (const region& each : regions) passes.erase(*each.function);
  passes.erase(*kernel);
}

Value* lanes_of(lane_builder& b, Value* vector, unsigned first, unsigned count) {
  return b.CreateShuffleVector(vector, createSequentialMask(first, count, 0));
}

}  // namespace

void export_to_vector_code(Function& function, flattener& inliner, optimiser& passes) {
  if (!can_run_in_turn(function, inliner, passes)) return;
  auto* const voucher = cast<GlobalVariable>(voucher_for(function, *function.getParent()));
  voucher->setLinkage(GlobalValue::WeakAnyLinkage);
  voucher->setInitializer(Constant::getNullValue(voucher->getValueType()));
  voucher->setVisibility(function.getVisibility());
  if (passes_only_lane_values(function)) try_vector_form(function, inliner, passes);
}

Constant* voucher_for(const Function& function, Module& module) {
  const std::string name = function.getName().str() + ".cohort_runs_in_turn";
  Type* const byte = Type::getInt8Ty(module.getContext());
  return module.getOrInsertGlobal(name, byte, [&] {
    return new GlobalVariable(module, byte, true, GlobalValue::ExternalWeakLinkage, nullptr, name);
  });
}

bool may_have_vector_form(const Instruction& instruction) {
  const Function* const callee = callee_of(instruction);
  // On x86-64 the form takes AVX2 for granted.
  return callee != nullptr && callee->isDeclaration() && role_of(*callee) == role::external &&
         passes_only_lane_values(*callee) && !callee->doesNotReturn() &&
         (instruction.getModule()->getTargetTriple().getArch() != Triple::x86_64 ||
          has_feature(*instruction.getFunction(), "+avx2"));
}

Value* widen_external_call(lane_builder& b, CallInst& call) {
  Function* const form = vector_form_of(*call.getCalledFunction());
  const auto all_at_once = [&]() -> Value* {
    AllocaInst* const block = b.variable(
        ArrayType::get(b.getInt8Ty(), std::uint64_t{first_argument_row + call.arg_size()} * row_bytes));
    block->setAlignment(row_alignment);
    const unsigned count = std::min(b.lanes, lanes_of_a_call);
    SmallVector<Value*> results;
    for (unsigned first = 0; first < b.lanes; first += count) {
      b.CreateStore(b.CreateZExtOrTrunc(b.CreateLShr(b.mask, first), b.getInt32Ty()),
                    row_of(b, block, mask_row));
      for (const Use& each : call.args()) {
        b.CreateAlignedStore(lanes_of(b, b.CreateFreeze(b.to_storable(b.vector(each))), first, count),
                             row_of(b, block, first_argument_row + each.getOperandNo()), row_alignment);
      }
      b.CreateCall(form, block);
      if (call.use_empty()) continue;
      results.push_back(b.CreateAlignedLoad(FixedVectorType::get(in_row(call.getType()), count),
                                            row_of(b, block, result_row), row_alignment));
    }
    if (results.empty()) return nullptr;
    return b.CreateTrunc(results.size() == 1 ? results.front() : concatenateVectors(b, results),
                         b.wide(call.getType()));
  };
  return b.choose(b.CreateIsNotNull(form), all_at_once, [&] { return b.in_turn(call).vector; });
}

}  // namespace cohort::plugin::cpu
