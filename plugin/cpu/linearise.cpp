// Each block has a variable for the lanes that wait at it, and each phi one for what they bring. A block
// at which none waits is skipped, so a uniform branch stays a plain branch.
#include "cpu/linearise.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include <cohort/abi.hpp>

#include "common/shared_name.hpp"
#include "cpu/lane_builder.hpp"
#include "cpu/markers.hpp"
#include "cpu/screen.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;
using target::vector_state;

/// Skips let paths reach a use without its definition. No lane takes those, so any value will do on them.
void repair_dominance(Function& function) {
  const DominatorTree dominators(function);
  for (Instruction* const value : to_vector(make_pointer_range(instructions(function)))) {
    SmallVector<Use*> undominated;
    BasicBlock* common = value->getParent();
    for (Use& use : value->uses()) {
      auto* const user = cast<Instruction>(use.getUser());
      if (user->getParent() == value->getParent() || dominators.dominates(value, use)) continue;
      undominated.push_back(&use);
      common = dominators.findNearestCommonDominator(common, user->getParent());
    }
    if (undominated.empty()) continue;
    SSAUpdater updater;
    updater.Initialize(value->getType(), "");
    updater.AddAvailableValue(common, UndefValue::get(value->getType()));
    updater.AddAvailableValue(value->getParent(), value);
    for (Use* const use : undominated) updater.RewriteUse(*use);
  }
}

class lineariser {
 public:
  lineariser(Function& region, const region_plan& plan, const slot_table& slots,
             const TargetTransformInfo& target)
      : region_(region),
        plan_(plan),
        blocks_(plan.shapes.blocks()),
        slots_(slots),
        b_(*BasicBlock::Create(region.getContext(), "", &region, &region.front()), plan.shapes, target) {}

  void run() {
    if (DISubprogram* const scope = region_.getSubprogram())
      nowhere_ = DILocation::get(region_.getContext(), 0, 0, scope);
    b_.SetCurrentDebugLocation(nowhere_);
    for (unsigned place = 0; place <= blocks_.end(); ++place) {
      BasicBlock* const body = b_.new_block();
      guarded_.push_back(
          {blocks_.has_all_lanes(place) ? body : b_.new_block(), body, variable(b_.getIntNTy(b_.lanes))});
    }
    write_loop_over_vectors();
    for (unsigned place = 0; place < blocks_.end(); ++place) write_block(place);

    removeUnreachableBlocks(region_);  // The work-item's own code.
    DominatorTree dominators(region_);
    repair_dominance(region_);
    PromoteMemToReg(variables_, dominators);
  }

 private:
  struct guarded_block {
    BasicBlock* test;  ///< Goes on to the body if any lane waits, and else to the next test.
    BasicBlock* body;
    AllocaInst* waiting;
  };

  /// One for each form that the phi has.
  struct phi_variables {
    AllocaInst* base = nullptr;
    AllocaInst* guard = nullptr;
    AllocaInst* vector = nullptr;
    AllocaInst* bits = nullptr;
  };

  AllocaInst* variable(Type* type) { return variables_.emplace_back(b_.variable(type)); }
  Value* read(AllocaInst* from) { return b_.CreateLoad(from->getAllocatedType(), from); }
  Value* field(std::size_t offset) { return b_.CreatePtrAdd(state_, b_.getInt64(offset)); }

  void write_loop_over_vectors() {
    reached_ = variable(b_.getInt64Ty());
    awaited_ = variable(b_.getInt64Ty());
    b_.CreateStore(b_.getInt64(0), reached_);
    BasicBlock* const before = b_.GetInsertBlock();
    BasicBlock* const loop = b_.new_block();
    b_.CreateBr(loop);
    b_.SetInsertPoint(loop);
    state_ = b_.CreatePHI(b_.getPtrTy(), 2);
    frame_ = b_.CreatePHI(b_.getPtrTy(), 2);
    for (const guarded_block& each : guarded_) b_.CreateStore(b_.getIntN(b_.lanes, 0), each.waiting);
    b_.CreateStore(b_.getInt64(0), awaited_);
    Value* const lanes = b_.CreateLoad(b_.getInt64Ty(), field(offsetof(vector_state, lanes)));
    first_item_ = b_.CreateLoad(b_.getInt32Ty(), field(offsetof(vector_state, first)));
    entered_ = plan_.is_whole ? b_.all_lanes() : b_.CreateTrunc(lanes, b_.getIntNTy(b_.lanes));
    b_.CreateCondBr(b_.CreateIsNull(lanes), guarded_.back().body, guarded_.front().body);

    b_.SetInsertPoint(guarded_.back().body);
    Value* const next = field(sizeof(vector_state));
    state_->addIncoming(region_.getArg(1), before);
    state_->addIncoming(next, b_.GetInsertBlock());
    frame_->addIncoming(region_.getArg(3), before);
    frame_->addIncoming(b_.CreatePtrAdd(frame_, b_.getInt64(slots_.frame_bytes)), b_.GetInsertBlock());
    BasicBlock* const after = b_.new_block();
    leave_loop_alone(b_.CreateCondBr(b_.CreateICmpEQ(next, region_.getArg(2)), after, loop));
    b_.SetInsertPoint(after);
    b_.CreateRet(read(reached_));
  }

  void write_block(unsigned place) {
    const guarded_block& here = guarded_[place];
    b_.SetCurrentDebugLocation(nowhere_);
    if (here.test != here.body) {
      b_.SetInsertPoint(here.test);
      b_.CreateCondBr(b_.CreateIsNull(read(here.waiting)), first_test(blocks_.waiting_during(place)),
                      here.body);
    }
    b_.SetInsertPoint(here.body);
    b_.mask = blocks_.has_all_lanes(place) ? entered_ : read(here.waiting);
    b_.CreateStore(b_.getIntN(b_.lanes, 0), here.waiting);
    for (Instruction& each : *blocks_.order()[place]) {
      b_.SetCurrentDebugLocation(each.getDebugLoc() ? each.getDebugLoc() : nowhere_);
      each.isTerminator() ? write_terminator(each, place) : b_.define(&each, widen(each));
    }
  }

  BasicBlock* first_test(const BitVector& candidates) const {
    return guarded_[static_cast<unsigned>(candidates.find_first())].test;
  }

  void write_terminator(Instruction& last, unsigned place) {
    BitVector candidates = blocks_.waiting_during(place);
    auto* const branch = dyn_cast<BranchInst>(&last);
    if (branch == nullptr) {
      isa<ReturnInst>(last) ? static_cast<void>(b_.CreateBr(first_test(candidates.set(blocks_.end()))))
                            : static_cast<void>(b_.CreateUnreachable());
    } else if (branch->isUnconditional()) {
      go_together(place, branch->getSuccessor(0));
    } else if (plan_.shapes.of(branch->getCondition()).is_uniform()) {
      BasicBlock* const arms[] = {b_.new_block(), b_.new_block()};
      b_.CreateCondBr(b_.base(branch->getCondition()), arms[0], arms[1],
                      branch->getMetadata(LLVMContext::MD_prof));
      for (const unsigned i : {0U, 1U}) {
        b_.SetInsertPoint(arms[i]);
        go_together(place, branch->getSuccessor(i));
      }
    } else {
      Value* const taken = b_.CreateAnd(b_.bits(branch->getCondition()), b_.mask);
      send(place, branch->getSuccessor(0), taken);
      send(place, branch->getSuccessor(1), b_.CreateXor(taken, b_.mask),
           branch->getSuccessor(0) == branch->getSuccessor(1));
      for (const BasicBlock* const each : branch->successors()) candidates.set(blocks_.place_of(each));
      b_.CreateBr(first_test(candidates));
    }
  }

  void go_together(unsigned from, BasicBlock* to) {
    send(from, to, b_.mask);
    BitVector candidates = blocks_.waiting_during(from);
    const unsigned place = blocks_.place_of(to);
    const bool is_next = candidates.set(place).find_first() == static_cast<int>(place);
    b_.CreateBr(is_next ? guarded_[place].body : first_test(candidates));
  }

  void send(unsigned from, BasicBlock* to, Value* lanes, bool follows_others = false) {
    AllocaInst* const waiting = guarded_[blocks_.place_of(to)].waiting;
    const bool joins_others = blocks_.waiting_during(from)[blocks_.place_of(to)];
    b_.CreateStore(joins_others || follows_others ? b_.CreateOr(read(waiting), lanes) : lanes, waiting);
    for (PHINode& phi : to->phis()) {
      Value* const incoming = phi.getIncomingValueForBlock(blocks_.order()[from]);
      if (isa<UndefValue>(incoming)) continue;
      const phi_variables brought = brought_to(phi);
      if (brought.base != nullptr) b_.CreateStore(b_.base(incoming), brought.base);
      if (brought.guard != nullptr) {
        Value* const guard = b_.forms_of(incoming).guard;
        b_.CreateStore(guard != nullptr ? guard : b_.getTrue(), brought.guard);
      }
      if (brought.bits != nullptr) {
        Value* const own = b_.CreateAnd(b_.bits(incoming), lanes);
        b_.CreateStore(joins_others ? b_.CreateOr(own, b_.CreateAnd(read(brought.bits), b_.CreateNot(lanes)))
                                    : b_.bits(incoming),
                       brought.bits);
      }
      if (brought.vector != nullptr) {
        b_.CreateStore(joins_others ? b_.CreateSelect(b_.mask_as_vector(lanes), b_.vector(incoming),
                                                      read(brought.vector))
                                    : b_.vector(incoming),
                       brought.vector);
      }
    }
  }

  phi_variables brought_to(PHINode& phi) {
    const auto [place, is_new] = brought_.try_emplace(&phi);
    phi_variables& brought = place->second;
    if (!is_new) return brought;
    const auto fresh = [&](Type* type) {
      AllocaInst* const made = variable(type);
      forget(made, IRBuilder<>(state_->getParent()->getTerminator()));
      return made;
    };
    const shape form = plan_.shapes.of(&phi);
    if (form.has_base()) brought.base = fresh(phi.getType());
    if (form.kind == shape::guarded) brought.guard = fresh(b_.getInt1Ty());
    if (form.kind == shape::linear) return brought;
    if (phi.getType()->isIntegerTy(1)) {
      brought.bits = fresh(b_.mask->getType());
    } else {
      brought.vector = fresh(b_.wide(phi.getType()));
    }
    return brought;
  }

  /// Or the old value would be kept through the next turn of every loop.
  static void forget(AllocaInst* brought, IRBuilderBase&& builder) {
    Type* const type = brought->getAllocatedType();
    builder.CreateStore(type->isVectorTy() ? UndefValue::get(type) : Constant::getNullValue(type), brought);
  }

  forms widen(Instruction& instruction) {
    if (auto* const phi = dyn_cast<PHINode>(&instruction)) {
      const auto take = [&](AllocaInst* from) -> Value* {
        if (from == nullptr) return nullptr;
        Value* const value = read(from);
        forget(from, IRBuilder<>(b_.GetInsertBlock()));
        return value;
      };
      const phi_variables brought = brought_to(*phi);
      return {take(brought.base), take(brought.guard), take(brought.vector), take(brought.bits)};
    }
    if (is_checked_build()) screen_accesses(b_, instruction, first_item_);
    if (auto* const load = dyn_cast<LoadInst>(&instruction)) return widen_load(b_, *load);
    if (auto* const update = dyn_cast<AtomicRMWInst>(&instruction)) return widen_atomic(b_, *update);
    if (auto* const store = dyn_cast<StoreInst>(&instruction)) {
      widen_store(b_, *store);
      return {};
    }
    if (isa<AssumeInst, NoAliasScopeDeclInst>(instruction)) return {};
    const marker kind = marker_of(&instruction);
    if (kind == marker::none || kind == marker::in_turn) return widen_arithmetic(b_, instruction);
    return widen_marker(cast<CallInst>(instruction), kind);
  }

  forms widen_marker(CallInst& call, marker kind) {
    switch (kind) {
      case marker::lane: return {b_.getInt32(0)};
      case marker::first_item: return {first_item_};
      case marker::frame: return {frame_};
      case marker::restore: return restore(call);
      case marker::save: save(call); return {};
      case marker::leave: leave(constant_operand(call, 0)); return {};
      default: look_for_members(&call); return widen_collective(b_, call);
    }
  }

  bool holds_base(const CallInst& call) const {
    return slots_.shapes.lookup_or(constant_operand(call, 0), {shape::linear}).has_base();
  }
  Value* slot_of(const CallInst& call) {
    return b_.CreatePtrAdd(frame_, b_.getInt64(slots_.offsets.lookup(constant_operand(call, 0))));
  }

  void save(CallInst& call) {
    Value* const value = call.getArgOperand(1);
    if (isa<UndefValue>(value)) return;
    b_.CreateAlignedStore(holds_base(call)                   ? b_.base(value)
                          : value->getType()->isIntegerTy(1) ? b_.bits(value)
                                                             : b_.to_storable(b_.vector(value)),
                          slot_of(call), Align(8));
  }

  forms restore(CallInst& call) {
    const auto load = [&](Type* type) { return b_.CreateAlignedLoad(type, slot_of(call), Align(8)); };
    Type* const type = call.getType();
    if (!slots_.offsets.contains(constant_operand(call, 0))) return {UndefValue::get(type)};
    if (holds_base(call)) return {load(type)};
    if (type->isIntegerTy(1)) return {.bits = load(b_.mask->getType())};
    return {.vector = b_.CreateTrunc(load(b_.wide(b_.storable(type))), b_.wide(type))};
  }

  void leave(unsigned stop) {
    b_.CreateStore(b_.CreateOr(read(reached_), std::uint64_t{1} << stop), reached_);
    if (stop != 0) {
      look_for_members(nullptr);
      b_.CreateStore(b_.getInt32(stop), field(offsetof(vector_state, stop)));
      return;
    }
    Value* const lanes = field(offsetof(vector_state, lanes));
    Value* const others = b_.CreateNot(b_.CreateZExt(b_.mask, b_.getInt64Ty()));
    b_.CreateStore(b_.CreateAnd(b_.CreateLoad(b_.getInt64Ty(), lanes), others), lanes);
  }

  /// Tells the runtime if members are away, or if lanes have come that were not waited for. Null is a stop.
  void look_for_members(CallInst* collective) {
    if (plan_.unproved.empty() || (collective != nullptr && !has_members(marker_of(collective)))) return;
    Type* const word = b_.getInt64Ty();
    Value* away = b_.getIntN(b_.lanes, 0);
    Value* missing = away;
    if (const auto found = plan_.unproved.find(collective); found != plan_.unproved.end()) {
      for (const unsigned each : found->second.set_bits())
        away = b_.CreateOr(read(guarded_[each].waiting), away);
      missing = b_.CreateAnd(named_by_any(collective->getArgOperand(0)), away);
    }
    Value* const arrived = b_.CreateZExt(b_.mask, word);
    Value* const suspect = b_.CreateOr(b_.CreateAnd(read(awaited_), arrived), b_.CreateZExt(missing, word));
    b_.choose(
        b_.CreateIsNull(suspect), [] { return nullptr; },
        [&] {
          const FunctionCallee note = region_.getParent()->getOrInsertFunction(
              COHORT_SHARED_NAME(scheduler::__cohort_note_absence), word, word, b_.getPtrTy(), word, word,
              b_.getInt32Ty());
          Value* const members = collective != nullptr ? b_.spill(b_.vector(collective->getArgOperand(0)))
                                                       : Constant::getNullValue(b_.getPtrTy());
          CallInst* const call =
              b_.CreateCall(note, {arrived, members, b_.CreateZExt(away, word), read(awaited_), first_item_});
          call->addFnAttr(Attribute::Cold);
          return b_.CreateStore(call, awaited_);
        });
  }

  Value* named_by_any(Value* members) {
    Type* const type = b_.mask->getType();
    if (plan_.shapes.of(members).is_uniform()) return b_.CreateTrunc(b_.base(members), type);
    Value* const each = b_.CreateTrunc(b_.vector(members), b_.wide(type));
    return b_.CreateOrReduce(
        b_.CreateSelect(b_.mask_as_vector(b_.mask), each, Constant::getNullValue(each->getType())));
  }

  Function& region_;
  const region_plan& plan_;
  const schedule& blocks_;
  const slot_table& slots_;
  lane_builder b_;
  DebugLoc nowhere_;
  std::vector<guarded_block> guarded_;
  std::vector<AllocaInst*> variables_;
  DenseMap<PHINode*, phi_variables> brought_;
  PHINode* state_ = nullptr;
  PHINode* frame_ = nullptr;
  Value* first_item_ = nullptr;
  Value* entered_ = nullptr;
  AllocaInst* reached_ = nullptr;
  AllocaInst* awaited_ = nullptr;
};

}  // namespace

void linearise(Function& region, const region_plan& plan, const slot_table& slots,
               const TargetTransformInfo& target) {
  region.addParamAttr(1, Attribute::NoAlias);
  region.addFnAttr("min-legal-vector-width", "0");
  lineariser(region, plan, slots, target).run();
}

}  // namespace cohort::plugin::cpu
