#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <deque>

#include "passes.hpp"
#include "source_place.hpp"

namespace cohort::plugin {
namespace {

using llvm::Function;
using llvm::Instruction;
using llvm::StringRef;

std::string quoted(const llvm::Value& value) { return "'" + llvm::demangle(value.getName()) + "'"; }

/// clang loads the table from the object, the function from the table, and then passes that same object.
bool is_virtual(const llvm::CallBase& call) {
  const auto* const function = llvm::dyn_cast<llvm::LoadInst>(call.getCalledOperand());
  if (function == nullptr) return false;
  const auto* const table =
      llvm::dyn_cast<llvm::LoadInst>(function->getPointerOperand()->stripInBoundsConstantOffsets());
  return table != nullptr && !llvm::isa<llvm::AllocaInst>(table->getPointerOperand()->stripPointerCasts()) &&
         llvm::is_contained(call.args(), table->getPointerOperand());
}

/// A PTX statement ends in a semicolon, and all but a few have a dot, as in `add.s32`.
bool looks_like_ptx(StringRef code) {
  code = code.trim();
  if (code.empty() || code.starts_with("//")) return true;
  return code.contains(';') && (code.contains('.') || code.contains("trap") || code.contains("exit") ||
                                code.contains("brkpt") || code.contains("pmevent"));
}

// Each of these says what is wrong and what to do, or nothing.

std::string problem_with_declaration(const Function& function) {
  const StringRef name = function.getName();
  const std::string readable = llvm::demangle(name);
  if (function.isIntrinsic()) {
    if (!function.isTargetIntrinsic() || name.starts_with("llvm.nvvm.")) return {};
    return "uses the CPU instruction " + quoted(function) + ". Keep it under #ifndef __SYCL_DEVICE_ONLY__";
  }
  if (is_external(function)) return {};
  if (llvm::is_contained<StringRef>({"vprintf", "__assertfail", "__nvvm_reflect", launch_info_query}, name))
    return {};
  if (name == "__cohort_task_number")
    return "calls parallel_for_work_item outside a work-group's own code. Launch with "
           "parallel_for_work_group";
  if (name == "__cxa_allocate_exception" || name == "__cxa_throw" || name == "__cxa_rethrow") {
    return "has a 'throw'. Report the error through memory, or use assert";
  }
  if (StringRef(readable).starts_with("std::__throw_")) {
    return "can throw, through " + quoted(function) + ". Use an unchecked operation";
  }
  if (StringRef(readable).contains("stream"))
    return "uses iostreams, through " + quoted(function) + ". Use printf";
  if (StringRef(readable).starts_with("operator new") || StringRef(readable).starts_with("operator delete") ||
      name == "malloc" || name == "free") {
    return "manages the heap, through " + quoted(function) + ". Allocate with sycl::malloc_device beforehand";
  }
  return "calls " + quoted(function) +
         ", which has no body in this file. Define it here or in a header, or declare it SYCL_EXTERNAL";
}

std::string problem_with_variable(const llvm::GlobalVariable& variable) {
  const StringRef name = variable.getName();
  if (variable.getAddressSpace() == shared_address_space) return {};
  if (llvm::is_contained<StringRef>({"_ZSt4cout", "_ZSt4cerr", "_ZSt4clog", "_ZSt3cin"}, name)) {
    return "uses iostreams, through " + quoted(variable) + ". Use printf";
  }
  if (name.starts_with("_ZGV")) return "initialises a static variable at run time. Make it constexpr";
  if (name.starts_with("_ZTV") || name.starts_with("_ZTI")) {
    return "needs the " + quoted(variable) + ". A kernel can use neither virtual functions nor typeid";
  }
  if (variable.isDeclaration())
    return "uses " + quoted(variable) + ", which has no value in this file. Capture a copy";
  if (variable.isConstant()) return {};
  return "uses the host's variable " + quoted(variable) +
         ". Make it constexpr or a device_global, or capture a copy or a USM pointer";
}

std::string problem_with_instruction(const Instruction& instruction) {
  const llvm::Type* const type = instruction.getType()->getScalarType();
  if (type->isFloatingPointTy() && type->getPrimitiveSizeInBits() > 64)
    return "uses long double or a wider type. Use double";
  const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call != nullptr && is_virtual(*call))
    return "calls a virtual function. Call it by its class, or use a template";
  if (call == nullptr || !call->isInlineAsm()) return {};
  const auto& assembly = *llvm::cast<llvm::InlineAsm>(call->getCalledOperand());
  bool is_ptx = looks_like_ptx(assembly.getAsmString());
  // No PTX operand is a named register or memory.
  for (const llvm::InlineAsm::ConstraintInfo& constraint : assembly.ParseConstraints()) {
    for (const StringRef code : constraint.Codes) {
      is_ptx &= code == "{memory}" || code.find_first_not_of("bchrlqfdnNi0123456789") == StringRef::npos;
    }
  }
  return is_ptx ? "" : "has assembly that is not PTX. Keep it under #ifndef __SYCL_DEVICE_ONLY__";
}

std::string place_of(const Instruction& instruction) {
  const llvm::DebugLoc& place = instruction.getDebugLoc();
  return place ? file_and_line(*place.get()) : "?";
}

/// Searches breadth first, so that each report shows a shortest chain of calls.
class reach_checker {
 public:
  explicit reach_checker(const llvm::Module& module) {
    for (const Function& function : module) {
      if (function.hasKernelCallingConv() || is_external(function)) reach(function, nullptr);
    }
    for (; !pending_.empty(); pending_.pop_front()) check(*pending_.front());
  }

  bool found_problems() const { return !reported_.empty(); }

 private:
  void reach(const Function& function, const Instruction* from) {
    if (reached_from_.try_emplace(&function, from).second) pending_.push_back(&function);
  }

  void check(const Function& function) {
    for (const Instruction& instruction : llvm::instructions(function)) {
      std::string problem = problem_with_instruction(instruction);
      // The callee is the last operand, and says more than the arguments do.
      for (const llvm::Value* const operand : llvm::reverse(instruction.operand_values())) {
        const auto* const constant = llvm::dyn_cast<llvm::Constant>(operand);
        if (problem.empty() && constant != nullptr) problem = follow(*constant, instruction);
      }
      if (!problem.empty()) return report(problem, instruction);
    }
  }

  std::string follow(const llvm::Constant& constant, const Instruction& from) {
    if (const auto* const function = llvm::dyn_cast<Function>(&constant)) {
      if (function->isDeclaration()) return problem_with_declaration(*function);
      reach(*function, &from);
      return {};
    }
    if (const auto* const variable = llvm::dyn_cast<llvm::GlobalVariable>(&constant)) {
      if (std::string problem = problem_with_variable(*variable); !problem.empty()) return problem;
      if (!followed_.insert(variable).second) return {};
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
    while (chain.size() > 1 && is_library_function(*chain.back()->getFunction())) chain.pop_back();
    const auto* const own =
        llvm::find_if(chain, [](auto* step) { return !is_library_function(*step->getFunction()); });
    const Instruction& marked = own == chain.end() ? culprit : **own;
    if (!reported_.insert(place_of(marked)).second) return;

    std::string message = "a GPU cannot run " + quoted(*culprit.getFunction()) + ": it " + problem +
                          " (or build with --gpu=none). The kernel gets there through:";
    for (const Instruction* const step : llvm::reverse(chain)) {
      message += "\n    " + place_of(*step) + ": in " + quoted(*step->getFunction());
    }
    culprit.getContext().diagnose(
        llvm::DiagnosticInfoUnsupported(*marked.getFunction(), message, marked.getDebugLoc()));
  }

  llvm::DenseMap<const Function*, const Instruction*> reached_from_;
  llvm::DenseSet<const llvm::GlobalVariable*> followed_;
  std::deque<const Function*> pending_;
  llvm::StringSet<> reported_;
};

}  // namespace

bool is_library_function(const Function& function) {
  return is_cohort_function(function) ||
         llvm::any_of(llvm::ArrayRef<StringRef>{"_ZTS", "_ZSt", "_ZNSt", "_ZNKSt", "_ZN9__gnu_cxx"},
                      [&](StringRef prefix) { return function.getName().starts_with(prefix); });
}

void reject_unsupported(llvm::Module& module) {
  if (!reach_checker(module).found_problems()) return;
  // clang carries on after an error, and the back end would crash on what was found.
  for (Function& function : module) function.deleteBody();
}

}  // namespace cohort::plugin
