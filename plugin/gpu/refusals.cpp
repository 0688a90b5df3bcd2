#include "gpu/refusals.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <deque>

#include "common/calls.hpp"
#include "common/origin.hpp"
#include "gpu/linking.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::Function;
using llvm::Instruction;

/// Once the user's code has been inlined into Cohort's, only the line tells whose it is.
const llvm::DILocation* users_line_of(const Instruction& instruction) {
  const llvm::DILocation* const place = instruction.getDebugLoc().get();
  const llvm::DILocation* const own = users_line(place);
  return own != nullptr || origin_of(*instruction.getFunction()) != origin::user ? own : place;
}

/// The optimiser leaves some instructions without a line.
const Instruction* nearest_with_line(const Instruction* instruction) {
  for (const Instruction* each = instruction; each != nullptr; each = each->getNextNode()) {
    if (each->getDebugLoc() && each->getDebugLoc().getLine() != 0) return each;
  }
  return instruction;
}

std::string place_of(const Instruction& instruction) {
  const llvm::DILocation* place = users_line_of(instruction);
  if (place == nullptr) place = instruction.getDebugLoc().get();
  return place != nullptr ? file_and_line(*place) : "?";
}

std::string function_of(const Instruction& instruction) {
  const Function& function = *instruction.getFunction();
  return function.hasKernelCallingConv() ? "the kernel" : quoted_name(function);
}

/// Searches breadth first, so that each report shows a shortest chain of calls.
class reach_checker {
 public:
  reach_checker(llvm::ArrayRef<Function*> entries, const refusal_rules& rules) : rules_(rules) {
    for (const Function* const each : entries) reach(*each, nullptr);
    for (; !pending_.empty(); pending_.pop_front()) check(*pending_.front());
  }

  struct breach {
    std::string problem;
    const Instruction* culprit;
    const Instruction* marked;  ///< At the user's last line.
    std::string chain;
  };
  std::vector<breach> breaches;

 private:
  void reach(const Function& function, const Instruction* from) {
    if (reached_from_.try_emplace(&function, from).second) pending_.push_back(&function);
  }

  void check(const Function& function) {
    for (const Instruction& instruction : llvm::instructions(function)) {
      std::string problem = rules_.for_instruction(instruction);
      // The callee is the last operand, and says more than the arguments do.
      for (const llvm::Value* const operand : llvm::reverse(instruction.operand_values())) {
        const auto* const constant = llvm::dyn_cast<llvm::Constant>(operand);
        if (problem.empty() && constant != nullptr) problem = follow(*constant, instruction);
      }
      if (!problem.empty()) return report(problem, *nearest_with_line(&instruction));
    }
  }

  std::string follow(const llvm::Constant& constant, const Instruction& from) {
    if (const auto* const global = llvm::dyn_cast<llvm::GlobalValue>(&constant)) {
      if (followed_.contains(global)) return {};
      if (std::string problem = rules_.for_global(*global); !problem.empty()) return problem;
      followed_.insert(global);
      if (const auto* const function = llvm::dyn_cast<Function>(global)) {
        reach(*function, &from);
        return {};
      }
    }
    for (const llvm::Value* const part : constant.operand_values()) {
      const auto* const inner = llvm::dyn_cast<llvm::Constant>(part);
      if (std::string problem = inner == nullptr ? "" : follow(*inner, from); !problem.empty())
        return problem;
    }
    return {};
  }

  void report(const std::string& problem, const Instruction& culprit) {
    llvm::SmallVector<const Instruction*> chain;
    for (const Instruction* step = &culprit; step != nullptr;
         step = reached_from_.lookup(step->getFunction())) {
      chain.push_back(step);
    }
    // The chain starts at the user's kernel, and the caret goes on the user's last line.
    while (chain.size() > 1 && users_line_of(*chain.back()) == nullptr) chain.pop_back();
    const auto* const own = llvm::find_if(chain, [](auto* step) { return users_line_of(*step) != nullptr; });
    const Instruction& marked = own == chain.end() ? culprit : **own;
    if (!reported_.insert(place_of(marked)).second) return;

    std::string steps;
    for (const Instruction* const step : llvm::reverse(chain))
      steps += "\n    " + place_of(*step) + ": in " + function_of(*step);
    breaches.push_back({problem, &culprit, &marked, steps});
  }

  const refusal_rules& rules_;
  llvm::DenseMap<const Function*, const Instruction*> reached_from_;
  llvm::DenseSet<const llvm::GlobalValue*> followed_;
  std::deque<const Function*> pending_;
  llvm::StringSet<> reported_;
};

llvm::DebugLoc caret_for(const Instruction& marked) {
  const llvm::DILocation* const own = users_line_of(marked);
  return own != nullptr ? own : marked.getDebugLoc().get();
}

std::string with_place(const std::string& problem, const Instruction& culprit) {
  return culprit.getDebugLoc() ? problem + " (" + place_of(culprit) + ")" : problem;
}

void give_refusal(Function& entry, const std::string& why) {
  entry.getContext().diagnose(llvm::DiagnosticInfoGeneric(
      "through OpenCL, a " + llvm::Twine(entry.hasKernelCallingConv() ? "kernel" : "SYCL_EXTERNAL function") +
          " will be refused: it " + why,
      llvm::DS_Warning));
  entry.addFnAttr(refusal_attribute, why);
  llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> notes;
  entry.getAllMetadata(notes);
  entry.dropAllReferences();
  for (const auto& [kind, note] : notes) entry.addMetadata(kind, *note);
  llvm::BasicBlock* const body = llvm::BasicBlock::Create(entry.getContext(), "", &entry);
  new llvm::UnreachableInst(entry.getContext(), body);
}

}  // namespace

std::vector<Function*> entries_of(llvm::Module& module) {
  std::vector<Function*> entries;
  for (Function& each : module) {
    if (!each.isDeclaration() && (each.hasKernelCallingConv() || is_external(each)) &&
        !each.hasFnAttribute(refusal_attribute))
      entries.push_back(&each);
  }
  return entries;
}

std::string quoted_name(const llvm::Value& value) { return "'" + llvm::demangle(value.getName()) + "'"; }

bool is_wide_real(const llvm::Type& type) {
  return type.isFPOrFPVectorTy() && type.getScalarSizeInBits() > 64;
}

void discard_code(llvm::Module& module) {
  for (Function& function : module) function.deleteBody();
  drop_unreached(module);
}

void refuse(llvm::Module& module, const refusal_rules& rules) {
  const reach_checker checker(entries_of(module), rules);
  for (const auto& [problem, culprit, marked, chain] : checker.breaches) {
    std::string message = "a GPU cannot run " + function_of(*culprit);
    message.append(": it ")
        .append(problem)
        .append(" (or build with --gpu=none). The kernel gets there through:")
        .append(chain);
    module.getContext().diagnose(
        llvm::DiagnosticInfoUnsupported(*marked->getFunction(), message, caret_for(*marked)));
  }
  if (!checker.breaches.empty()) discard_code(module);
}

void refuse_at_launch(llvm::Module& module, const refusal_rules& rules) {
  if (reach_checker(entries_of(module), rules).breaches.empty()) return;
  // One may call another, so all are judged before any is emptied.
  std::vector<std::pair<Function*, std::string>> refused;
  for (Function* const entry : entries_of(module)) {
    const reach_checker checker(entry, rules);
    if (!checker.breaches.empty())
      refused.emplace_back(entry,
                           with_place(checker.breaches.front().problem, *checker.breaches.front().marked));
  }
  for (const auto& [entry, why] : refused) give_refusal(*entry, why);
  drop_unreached(module);
}

void refuse_at_launch(Instruction& culprit, const std::string& problem) {
  give_refusal(*culprit.getFunction(), with_place(problem, *nearest_with_line(&culprit)));
}

}  // namespace cohort::plugin::gpu
