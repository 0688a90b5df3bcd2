// Turns a hierarchical kernel into the nd_range kernel that its author would have written. Every work-item
// runs the work-group's code, so that its values stay in registers. Only the variables that work-items write
// move to local memory, only the leader stores there for the group, and barriers stand where they are needed.
//
// A kernel whose group scope does more than compute, load and store is left to share_group_scope.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "common/calls.hpp"
#include "common/roles.hpp"
#include "gpu/group_scope.hpp"
#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::CallInst;
using llvm::Function;
using llvm::Instruction;

/// What an instruction of the group's scope does to memory that the work-items share.
enum shared_access : unsigned { no_access = 0, all_read = 1, leader_writes = 2, items_run = 4 };

class replica {
 public:
  replica(Function& body, const target_info& gpu) : body_(body), scope_(body), gpu_(gpu) {}

  /// False if it cannot run in every work-item, or would be slower for that.
  bool classify() {
    for (Instruction* const each : scope_.instructions()) {
      const std::optional<unsigned> access = access_of(*each);
      if (!access) return false;
      if (*access != no_access) accesses_[each] = *access;
    }
    return !has_serial_loop();
  }

  void finish(Function& barrier, Function& is_leader) {
    for (Instruction* const each : needing_barriers()) call_before(*each, barrier);
    for (const auto& [each, access] : accesses_) {
      if ((access & leader_writes) == 0) continue;
      each->moveBefore(
          llvm::SplitBlockAndInsertIfThen(call_before(*each, is_leader), each->getIterator(), false)
              ->getIterator());
    }
    for (llvm::AllocaInst* const each : scope_.shared_variables()) move_variable(*each, gpu_.local_space);
  }

 private:
  static CallInst* call_before(Instruction& next, Function& callee) {
    llvm::IRBuilder<> builder(&next);
    if (llvm::DISubprogram* const source = next.getFunction()->getSubprogram(); source && !next.getDebugLoc())
      builder.SetCurrentDebugLocation(llvm::DILocation::get(next.getContext(), 0, 0, source));
    return builder.CreateCall(&callee);
  }

  /// Whether it is the work-item's own memory, or is constant.
  bool is_own(const llvm::Value* address) const {
    llvm::SmallVector<const llvm::Value*> origins;
    llvm::getUnderlyingObjects(address, origins, nullptr, 0);
    return llvm::all_of(origins, [&](const llvm::Value* each) {
      if (const auto* const variable = llvm::dyn_cast<llvm::AllocaInst>(each))
        return !llvm::is_contained(scope_.shared_variables(), variable);
      if (const auto* const global = llvm::dyn_cast<llvm::GlobalVariable>(each)) return global->isConstant();
      return llvm::isa<llvm::Argument>(each) || role_of_callee(*each) == role::launch_info;
    });
  }

  bool is_same_for_all(const CallInst& call) const {
    if (call.isLifetimeStartOrEnd() || llvm::isa<llvm::AssumeInst, llvm::NoAliasScopeDeclInst>(call) ||
        role_of_callee(call) == role::launch_info)
      return true;
    const Function* const callee = call.getCalledFunction();
    return callee != nullptr && callee->isDeclaration() && call.doesNotAccessMemory() &&
           !is_external(*callee) && (!gpu_.provides(*callee) || gpu_.is_uniform(call));
  }

  std::optional<unsigned> access_of(const Instruction& each) const {
    if (scope_.starts_items(each)) return items_run;
    if (each.isAtomic() || each.isVolatile()) return std::nullopt;
    const auto unless_own = [&](const llvm::Value* address, unsigned kind) {
      return is_own(address) ? 0 : kind;
    };
    if (const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&each))
      return unless_own(load->getPointerOperand(), all_read);
    if (const auto* const store = llvm::dyn_cast<llvm::StoreInst>(&each))
      return unless_own(store->getPointerOperand(), leader_writes);
    if (const auto* const block = llvm::dyn_cast<llvm::MemIntrinsic>(&each)) {
      const auto* const copy = llvm::dyn_cast<llvm::MemTransferInst>(block);
      return unless_own(block->getDest(), leader_writes) |
             (copy != nullptr ? unless_own(copy->getSource(), all_read) : 0);
    }
    if (const auto* const variable = llvm::dyn_cast<llvm::AllocaInst>(&each))
      return variable->isStaticAlloca() ? std::optional(0U) : std::nullopt;
    const auto* const call = llvm::dyn_cast<CallInst>(&each);
    const bool is_harmless =
        call != nullptr ? scope_.is_marker(each) || is_same_for_all(*call) : !each.mayReadOrWriteMemory();
    return is_harmless ? std::optional(0U) : std::nullopt;
  }

  /// One that works on memory and gives the work-items nothing to do. A leader runs it faster alone.
  bool has_serial_loop() const {
    const llvm::DominatorTree dominators(body_);
    const llvm::LoopInfo loops(dominators);
    return llvm::any_of(loops.getLoopsInPreorder(), [&](const llvm::Loop* loop) {
      unsigned seen = no_access;
      for (const auto& [each, access] : accesses_) seen |= loop->contains(each) ? access : 0;
      return seen != no_access && (seen & items_run) == 0;
    });
  }

  llvm::SetVector<Instruction*> needing_barriers() const {
    llvm::SetVector<Instruction*> found;
    llvm::DenseMap<const llvm::BasicBlock*, unsigned> since_barrier;  // At the block's start.
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (llvm::BasicBlock& block : body_) {
        unsigned earlier = since_barrier[&block];
        for (Instruction& each : block) {
          const unsigned access = accesses_.lookup(&each);
          if (access == no_access) continue;
          const bool is_in_order = earlier == no_access || (earlier == access && access == all_read) ||
                                   (earlier == access && access == leader_writes);
          if (!is_in_order) found.insert(&each);
          earlier = access;
        }
        for (const llvm::BasicBlock* const next : llvm::successors(&block)) {
          has_grown |= (earlier & ~since_barrier[next]) != 0;
          since_barrier[next] |= earlier;
        }
      }
    }
    return found;
  }

  Function& body_;
  group_scope scope_;
  const target_info& gpu_;
  llvm::MapVector<Instruction*, unsigned> accesses_;
};

/// Removes the code that the answer rules out.
void settle_question(CallInst& question, bool is_so) {
  Function& asker = *question.getFunction();
  question.replaceAllUsesWith(llvm::ConstantInt::getBool(question.getType(), is_so));
  question.eraseFromParent();
  llvm::removeUnreachableBlocks(asker);
}

bool replicate(CallInst& request, const target_info& gpu) {
  const auto function_at = [&](unsigned index) -> Function& {
    return *llvm::cast<Function>(request.getArgOperand(index));
  };
  if (function_at(0).hasOptNone()) return false;
  llvm::ValueToValueMapTy copies;
  Function* const body = llvm::CloneFunction(&function_at(0), copies);
  {
    replica candidate(*body, gpu);
    if (candidate.classify()) {
      candidate.finish(function_at(2), function_at(3));
      llvm::IRBuilder<>(&request).CreateCall(body, {request.getArgOperand(1)});
    }
  }
  if (!body->use_empty()) return true;
  body->eraseFromParent();
  return false;
}

}  // namespace

void replicate_group_scope(llvm::Module& module, const target_info& gpu) {
  if (Function* const request = function_with(role::replicate, module)) {
    for (CallInst* const each : calls_of(*request)) settle_question(*each, replicate(*each, gpu));
  }
  if (Function* const question = function_with(role::run_own_share, module)) {
    for (CallInst* const each : calls_of(*question)) settle_question(*each, false);
  }
}

}  // namespace cohort::plugin::gpu
