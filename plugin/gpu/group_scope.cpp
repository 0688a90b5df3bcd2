#include "gpu/group_scope.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "common/calls.hpp"
#include "common/roles.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::AllocaInst;
using llvm::CallInst;
using llvm::Function;
using llvm::Instruction;

/// The limits end a recursion. A call that stays only leaves more variables in memory.
void inline_calls(Function& body) {
  constexpr int deepest = 32;
  constexpr unsigned most_instructions = 50'000;
  for (int depth = 0; depth < deepest && body.getInstructionCount() < most_instructions; ++depth) {
    llvm::SmallVector<CallInst*> calls;
    for (Instruction& each : llvm::instructions(body)) {
      auto* const call = llvm::dyn_cast<CallInst>(&each);
      const Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee != nullptr && !callee->isDeclaration() && !call->isNoInline() &&
          role_of(*callee) == role::none && llvm::isInlineViable(*call->getCalledFunction()).isSuccess())
        calls.push_back(call);
    }
    if (calls.empty()) return;
    for (CallInst* const call : calls) {
      llvm::InlineFunctionInfo info;
      llvm::InlineFunction(*call, info, true);
    }
  }
}

Function* declare_marker(Function& body, llvm::ArrayRef<llvm::Type*> parameters = {}) {
  Function* const marker =
      Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(body.getContext()), parameters, false),
                       Function::ExternalLinkage, "cohort.group_scope", body.getParent());
  marker->setConvergent();  // So it is not copied into a work-item's own branches.
  return marker;
}

/// Whether all uses of the variable are in sight, and only `group_code` writes it.
bool can_be_replicated(const AllocaInst& variable, const llvm::SetVector<Instruction*>& group_code,
                       const Function& pin) {
  // An array that is filled by index would be in each work-item's slow memory.
  constexpr std::uint64_t largest_array = 128;
  const bool is_small =
      variable.getAllocationSize(variable.getDataLayout()).value_or(llvm::TypeSize::getZero()) <=
      largest_array;
  struct pointer {
    const llvm::Value* value;
    bool may_be_written;
  };
  llvm::SmallVector<pointer> unseen{{&variable, true}};
  llvm::SmallPtrSet<const llvm::Value*, 8> merged;
  while (!unseen.empty()) {
    const auto [value, may_be_written] = unseen.pop_back_val();
    for (const llvm::Use& use : value->uses()) {
      auto* const user = llvm::cast<Instruction>(use.getUser());
      const bool is_written = (llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1) ||
                              (llvm::isa<llvm::MemIntrinsic>(user) && use.getOperandNo() == 0);
      if (const auto* const element = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
        unseen.push_back({user, may_be_written && (is_small || element->hasAllConstantIndices())});
      } else if (llvm::isa<llvm::PHINode, llvm::SelectInst>(user)) {
        if (merged.insert(user).second) unseen.push_back({user, false});
      } else if (is_written) {
        if (!may_be_written || !group_code.contains(user)) return false;
      } else if (!llvm::isa<llvm::LoadInst, llvm::MemTransferInst>(user) && !user->isLifetimeStartOrEnd() &&
                 callee_of(*user) != &pin) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

group_scope::group_scope(Function& body)
    : body_(body),
      start_(declare_marker(body)),
      end_(declare_marker(body)),
      pin_(declare_marker(body, llvm::PointerType::get(body.getContext(), 0))) {
  bracket_tasks();
  inline_calls(body_);
  promote_variables();
}

group_scope::~group_scope() {
  for (Function* const marker : {start_, end_, pin_}) {
    for (CallInst* const call : calls_of(*marker)) call->eraseFromParent();
    marker->eraseFromParent();
  }
}

void group_scope::bracket_tasks() {
  inline_calls(body_);
  for (Instruction& each : llvm::make_early_inc_range(llvm::instructions(body_))) {
    if (auto* const variable = llvm::dyn_cast<AllocaInst>(&each)) shared_.push_back(variable);
    if (role_of_callee(each) != role::run_own_share) continue;
    llvm::IRBuilder<> builder(&each);
    builder.CreateCall(start_);
    builder.CreateCall(llvm::cast<Function>(each.getOperand(0)), {each.getOperand(1)});
    builder.CreateCall(end_);
    each.replaceAllUsesWith(builder.getTrue());
    each.eraseFromParent();
  }
  llvm::IRBuilder<> builder(&body_.front(), body_.front().getFirstNonPHIOrDbgOrAlloca());
  llvm::erase_if(shared_, [](const AllocaInst* each) { return !each->isStaticAlloca(); });
  for (AllocaInst* const each : shared_) {
    each->moveBefore(body_.front().begin());
    builder.CreateCall(pin_, {each});
  }
  llvm::removeUnreachableBlocks(body_);
}

// A lambda that captures by reference hides the uses of those variables until it has been taken apart itself.
void group_scope::promote_variables() {
  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager of_loops;
  llvm::FunctionAnalysisManager analyses;
  llvm::CGSCCAnalysisManager of_calls;
  llvm::ModuleAnalysisManager of_module;
  builder.registerLoopAnalyses(of_loops);
  builder.registerFunctionAnalyses(analyses);
  builder.registerModuleAnalyses(of_module);
  builder.crossRegisterProxies(of_loops, analyses, of_calls, of_module);
  // Unrolling takes out the loops over an id's dimensions.
  llvm::FunctionPassManager simplify;
  llvm::cantFail(builder.parsePassPipeline(simplify,
                                           "sroa<preserve-cfg>,instsimplify,simplifycfg,"
                                           "loop(loop-rotate,loop-unroll-full),sroa<preserve-cfg>,adce"));

  for (std::size_t before = 0; before != shared_.size();) {
    before = shared_.size();
    analyses.clear();
    simplify.run(body_, analyses);
    const llvm::SetVector<Instruction*> group_code = instructions();
    for (CallInst* const pin : calls_of(*pin_)) {
      auto* const variable = llvm::cast<AllocaInst>(pin->getArgOperand(0));
      if (!can_be_replicated(*variable, group_code, *pin_)) continue;
      llvm::erase(shared_, variable);
      pin->eraseFromParent();
    }
  }
}

llvm::SetVector<Instruction*> group_scope::instructions() const {
  llvm::SetVector<Instruction*> found;
  llvm::SmallVector<Instruction*> unseen{&body_.front().front()};
  llvm::append_range(unseen, calls_of(*end_));
  while (!unseen.empty()) {
    Instruction* const each = unseen.pop_back_val();
    if (!found.insert(each) || starts_items(*each)) continue;
    if (!each->isTerminator()) {
      unseen.push_back(each->getNextNode());
      continue;
    }
    for (llvm::BasicBlock* const next : llvm::successors(each)) unseen.push_back(&next->front());
  }
  return found;
}

bool group_scope::starts_items(const Instruction& instruction) const {
  return callee_of(instruction) == start_;
}

bool group_scope::is_marker(const Instruction& instruction) const {
  return llvm::is_contained({start_, end_, pin_}, callee_of(instruction));
}

void move_variable(AllocaInst& variable, unsigned local_space) {
  llvm::Type* const type = variable.getAllocatedType();
  auto* const shared = new llvm::GlobalVariable(
      *variable.getModule(), type, false, llvm::GlobalValue::InternalLinkage, llvm::UndefValue::get(type),
      "group_scope", nullptr, llvm::GlobalValue::NotThreadLocal, local_space);
  shared->setAlignment(variable.getAlign());
  for (llvm::User* const user : llvm::make_early_inc_range(variable.users())) {
    auto* const instruction = llvm::cast<Instruction>(user);
    if (instruction->isLifetimeStartOrEnd()) instruction->eraseFromParent();
  }
  variable.replaceAllUsesWith(llvm::ConstantExpr::getAddrSpaceCast(shared, variable.getType()));
  variable.eraseFromParent();
}

}  // namespace cohort::plugin::gpu
