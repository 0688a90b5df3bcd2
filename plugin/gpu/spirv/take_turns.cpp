// Where work-items take turns, a unit becomes a loop:
//
//        start ──▶ code ──▶ stop 1 ─┐
//     ┌─▶ resume ─▶ code ──▶ stop 2 ─┤
//     │      └────▶ code ──▶ return ─┤
//     └───────── take_turn ◀─────────┘──▶ return
//
// Every way through the loop passes take_turn, which has the unit's only barriers. No work-item leaves before
// all have returned.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "common/calls.hpp"
#include "common/roles.hpp"
#include "gpu/refusals.hpp"
#include "gpu/spirv/carry_values.hpp"
#include "gpu/spirv/choose_form.hpp"
#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

void inline_now(CallInst& call) {
  call.setCallingConv(call.getCalledFunction()->getCallingConv());
  InlineFunctionInfo unused;
  InlineFunction(call, unused, false, nullptr, false);
}

class turn_loop {
 public:
  turn_loop(Function& unit, Function& take_turn, bool stops_for_lanes) : unit_(unit), b_(unit.getContext()) {
    for (BasicBlock& block : unit) {
      if (isa<ReturnInst>(block.getTerminator())) returns_.push_back(block.getTerminator());
    }
    BasicBlock& entry = unit.getEntryBlock();
    BasicBlock* const start = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
    entry.getTerminator()->eraseFromParent();
    b_.SetInsertPoint(&entry);
    if (DISubprogram* const scope = unit.getSubprogram())
      nowhere_ = DILocation::get(unit.getContext(), 0, 0, scope);
    for (AllocaInst** const each : {&kind_, &members_, &source_, &place_, &call_, &word_, &round_, &next_})
      *each = b_.CreateAlloca(b_.getInt32Ty());
    AllocaInst* const goes_on = b_.CreateAlloca(b_.getInt8Ty());
    if (!unit.getReturnType()->isVoidTy()) result_ = b_.CreateAlloca(unit.getReturnType());
    for (AllocaInst* const each : {kind_, members_, source_, place_, call_, word_, round_}) set(each, 0U);
    // A driver that knew where a work-item goes next would jump there, past the head of the loop or the place
    // where all meet. It cannot know that this is zero.
    Value* const zero =
        b_.CreateZExt(b_.CreateIsNull(read_fault_channel(b_, offsetof(target::spirv::fault_channel, kernel))),
                      b_.getInt32Ty());
    const auto hidden = [&](Value* value) { return b_.CreateXor(value, zero); };
    b_.CreateStore(hidden(b_.getInt32(start_place)), next_);

    BasicBlock* const resume = new_block();
    BasicBlock* const leave = new_block();
    meet_ = new_block();
    b_.CreateBr(resume);
    b_.SetInsertPoint(resume);
    dispatch_ = b_.CreateSwitch(get(next_), meet_);
    dispatch_->addCase(b_.getInt32(start_place), start);

    b_.SetInsertPoint(meet_);
    b_.SetCurrentDebugLocation(nowhere_);
    turn_ = b_.CreateCall(&take_turn, {hidden(get(kind_)), get(members_), get(source_), get(place_),
                                       get(call_), b_.getInt1(stops_for_lanes), word_, round_, goes_on});
    Value* const is_free = b_.CreateIsNotNull(get(goes_on));
    b_.CreateStore(hidden(b_.CreateSelect(is_free, get(place_), b_.getInt32(0))), next_);
    b_.CreateCondBr(turn_, leave, resume);
    b_.SetInsertPoint(leave);
    result_ != nullptr ? b_.CreateRet(get(result_)) : b_.CreateRetVoid();
  }

  /// A stop, or else the end of a turn of a loop that spins. They come in the order of the code.
  void cut_at(Instruction& point) {
    BasicBlock* const before = point.getParent();
    BasicBlock* const after = before->splitBasicBlock(&point);
    resumptions_.push_back(after);
    const auto place = static_cast<unsigned>(start_place + resumptions_.size());
    b_.SetInsertPoint(before->getTerminator());
    set(place_, place);
    auto* const stop = dyn_cast<CallInst>(&point);
    set(kind_, stop != nullptr ? kind_of(*stop) : stop_kind::yield);
    if (stop == nullptr) return;
    set(call_, meets_other_calls(*stop) ? 0 : place);
    b_.CreateStore(stop->getArgOperand(members_operand), members_);
    b_.CreateStore(b_.CreateFreeze(stop->getArgOperand(word_operand)), word_);
    b_.CreateStore(stop->getArgOperand(source_operand), source_);
    b_.SetInsertPoint(stop);
    stop->replaceAllUsesWith(get(word_));
    stop->eraseFromParent();
  }

  void finish() {
    carry_values(unit_, resumptions_);
    for (BasicBlock* const each : resumptions_) {
      each->getSinglePredecessor()->getTerminator()->setSuccessor(0, meet_);
      dispatch_->addCase(b_.getInt32(dispatch_->getNumCases() + start_place), each);
    }
    for (Instruction* const each : returns_) {
      b_.SetInsertPoint(each);
      if (result_ != nullptr) b_.CreateStore(each->getOperand(0), result_);
      set(kind_, stop_kind::end);
      b_.CreateBr(meet_);
      each->eraseFromParent();
    }
    // A variable's lifetime now spans several turns.
    for (Instruction& each : make_early_inc_range(instructions(unit_))) {
      if (isa<LifetimeIntrinsic, NoAliasScopeDeclInst>(each)) {
        each.eraseFromParent();
      } else {
        each.setMetadata(LLVMContext::MD_alias_scope, nullptr);
        each.setMetadata(LLVMContext::MD_noalias, nullptr);
      }
    }
    inline_now(*turn_);
  }

 private:
  static constexpr unsigned start_place = 1;  // 0 is for a work-item that goes on waiting.

  BasicBlock* new_block() { return BasicBlock::Create(unit_.getContext(), "", &unit_); }
  Value* number(auto value) { return b_.getInt32(static_cast<std::uint32_t>(value)); }
  Value* get(AllocaInst* variable) { return b_.CreateLoad(variable->getAllocatedType(), variable); }
  void set(AllocaInst* variable, auto value) { b_.CreateStore(number(value), variable); }

  Function& unit_;
  IRBuilder<> b_;
  DebugLoc nowhere_;
  std::vector<Instruction*> returns_;
  std::vector<BasicBlock*> resumptions_;
  BasicBlock* meet_ = nullptr;
  SwitchInst* dispatch_ = nullptr;
  CallInst* turn_ = nullptr;
  // The arguments of take_turn.
  AllocaInst* kind_ = nullptr;
  AllocaInst* members_ = nullptr;
  AllocaInst* source_ = nullptr;
  AllocaInst* place_ = nullptr;
  AllocaInst* call_ = nullptr;
  AllocaInst* word_ = nullptr;
  AllocaInst* round_ = nullptr;
  AllocaInst* next_ = nullptr;
  AllocaInst* result_ = nullptr;
};

void give_form(Function& unit, Function& at_once, Function& take_turn) {
  const form chosen = choose_form(unit);
  if (!chosen.spins.empty() && !unit.hasKernelCallingConv()) {
    return refuse_at_launch(*chosen.spins.front(),
                            "has a loop that may wait for a work-item that is in another file's code. "
                            "Define the function in a header");
  }
  give_answer(role::is_in_step, chosen.level != form::turns_at_every_stop, unit);
  if (chosen.calls_in_part) add_fact(unit, fact::parts_work_group);
  if (chosen.level == form::turns_at_every_stop) add_fact(unit, fact::parts_lanes);

  std::vector<Instruction*> cuts;
  std::vector<CallInst*> in_place;
  for (BasicBlock* const block : ReversePostOrderTraversal<Function*>(&unit)) {
    for (Instruction& each : *block) {
      if (is_contained(chosen.spins, &each)) cuts.push_back(&each);
      if (role_of_callee(each) != role::stop) continue;
      const bool is_barrier = is_of_work_group(cast<CallInst>(each));
      add_fact(unit, is_barrier ? fact::meets_work_group : fact::meets_lanes);
      const bool is_cut = chosen.level >= (is_barrier ? form::turns_at_barriers : form::turns_at_every_stop);
      is_cut ? cuts.push_back(&each) : in_place.push_back(cast<CallInst>(&each));
    }
  }
  if (!cuts.empty()) {
    add_fact(unit, fact::meets_work_group);
    turn_loop loop(unit, take_turn,
                   chosen.level == form::turns_at_every_stop && has_fact(unit, fact::meets_lanes));
    for (Instruction* const each : cuts) loop.cut_at(*each);
    loop.finish();
  }
  for (CallInst* const each : in_place) {
    each->setCalledFunction(&at_once);
    inline_now(*each);
  }
}

}  // namespace

void take_turns(Module& module) {
  Function* const take_turn = function_with(role::take_turn, module);
  Function* const at_once = function_with(role::at_once, module);
  if (take_turn == nullptr || at_once == nullptr) return;  // The file has no SYCL in it.
  for (Function* const unit : entries_of(module)) give_form(*unit, *at_once, *take_turn);
  for (Function& each : module) {
    if (marker_kind_of(each) != target::marker_kind::from_any_call) continue;
    for (CallInst* const call : calls_of(each)) {
      call->replaceAllUsesWith(call->getArgOperand(0));
      call->eraseFromParent();
    }
  }
  at_once->eraseFromParent();
  take_turn->eraseFromParent();
}

}  // namespace cohort::plugin::gpu::spirv
