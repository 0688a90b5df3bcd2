#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include "common/calls.hpp"
#include "common/roles.hpp"
#include "gpu/indirect_calls.hpp"
#include "gpu/passes.hpp"
#include "gpu/refusals.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::Function;
using llvm::Instruction;
using llvm::StringRef;

bool is_of_iostreams(StringRef readable) {
  static const llvm::Regex pattern("^std::.*(stream|ios_base)");
  return pattern.match(readable);
}

constexpr const char* too_wide_for_atomic =
    "has an atomic of more than 8 bytes, or one that is not aligned. Use a smaller one, or a lock";

// Each of these says what is wrong and what to do, or nothing.

std::string problem_with_declaration(const Function& function, const target_info& gpu) {
  const StringRef name = function.getName();
  const std::string readable = llvm::demangle(name);
  if (function.isIntrinsic()) {
    using namespace llvm::Intrinsic;
    if (llvm::is_contained({returnaddress, frameaddress, clear_cache}, function.getIntrinsicID()))
      return "uses " + quoted_name(function) +
             ", which only a CPU has. Keep it under #ifndef __SYCL_DEVICE_ONLY__";
    if (!function.isTargetIntrinsic() || gpu.provides(function)) return {};
    return "uses the CPU instruction " + quoted_name(function) +
           ". Keep it under #ifndef __SYCL_DEVICE_ONLY__";
  }
  if (is_external(function) || gpu.provides(function) || role_of(function) == role::launch_info) return {};
  if (role_of(function) == role::task_number)
    return "calls parallel_for_work_item outside a work-group's own code. Launch with "
           "parallel_for_work_group";
  if (name.starts_with("__atomic_")) return too_wide_for_atomic;
  if (name == "__dynamic_cast") return "has a dynamic_cast. Use a static_cast";
  if (is_of_iostreams(readable)) return "uses iostreams, through " + quoted_name(function) + ". Use printf";
  if (StringRef(readable).starts_with("operator new") || StringRef(readable).starts_with("operator delete") ||
      name == "malloc" || name == "free") {
    return "manages the heap, through " + quoted_name(function) +
           ". Allocate with sycl::malloc_device beforehand";
  }
  return "calls " + quoted_name(function) +
         ", which has no body in this file, and so is undefined on the GPU. Define it here or in a header, "
         "or declare it SYCL_EXTERNAL";
}

std::string problem_with_variable(const llvm::GlobalVariable& variable, const target_info& gpu) {
  const StringRef name = variable.getName();
  if (variable.getAddressSpace() == gpu.local_space) return {};
  if (llvm::is_contained<StringRef>({"_ZSt4cout", "_ZSt4cerr", "_ZSt4clog", "_ZSt3cin"}, name)) {
    return "uses iostreams, through " + quoted_name(variable) + ". Use printf";
  }
  if (name.starts_with("_ZGV")) return "initialises a static variable at run time. Make it constexpr";
  if (name.starts_with("_ZTV") || name.starts_with("_ZTI")) {
    return "needs the " + quoted_name(variable) + ". A kernel can use neither virtual functions nor typeid";
  }
  if (variable.isDeclaration())
    return "uses " + quoted_name(variable) + ", which has no value in this file. Capture a copy";
  if (variable.isConstant()) return {};
  return "uses the host's variable " + quoted_name(variable) +
         ". Make it constexpr or a device_global, or capture a copy or a USM pointer";
}

std::string problem_with_global(const llvm::GlobalValue& global, const target_info& gpu) {
  if (const auto* const variable = llvm::dyn_cast<llvm::GlobalVariable>(&global))
    return problem_with_variable(*variable, gpu);
  if (llvm::isa<llvm::GlobalIFunc>(global))
    return "calls " + quoted_name(global) + ", which the host's loader chooses. Call one version of it";
  return global.isDeclaration() ? problem_with_declaration(llvm::cast<Function>(global), gpu) : "";
}

std::string problem_with_indirect_call(const llvm::CallBase& call, const target_info& gpu) {
  if (is_virtual(call)) return "calls a virtual function. Call it by its class, or use a template";
  const std::string remedy = ". Pass a lambda or a functor, or take the function's address in the kernel";
  if (calls_captured_pointer(call))
    return "calls a captured pointer, which can only be to a function of the host's" + remedy;
  if (gpu.links_pointers && llvm::any_of(*call.getModule(), is_external)) return {};
  return "calls through a pointer, but no kernel takes the address of a function of that type" + remedy;
}

std::string problem_with_instruction(const Instruction& instruction, const target_info& gpu) {
  const auto has_wide_real = [](const llvm::Value* value) { return is_wide_real(*value->getType()); };
  if (has_wide_real(&instruction) || llvm::any_of(instruction.operand_values(), has_wide_real))
    return "uses long double or a wider type. Use double";
  const auto is_over_a_word = [](const llvm::Value* value) {
    return value->getType()->getScalarSizeInBits() > 64;
  };
  if (instruction.isAtomic() &&
      (is_over_a_word(&instruction) || llvm::any_of(instruction.operand_values(), is_over_a_word)))
    return too_wide_for_atomic;
  const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call != nullptr && call->isIndirectCall()) return problem_with_indirect_call(*call, gpu);
  if (call == nullptr || !call->isInlineAsm()) return {};
  if (gpu.is_in_own_language(*llvm::cast<llvm::InlineAsm>(call->getCalledOperand()))) return {};
  return "has assembly that is not " + gpu.assembly_language.str() +
         ". Keep it under #ifndef __SYCL_DEVICE_ONLY__";
}

}  // namespace

void reject_unsupported(llvm::Module& module, const target_info& gpu) {
  const auto for_instruction = [&](const Instruction& each) { return problem_with_instruction(each, gpu); };
  const auto for_global = [&](const llvm::GlobalValue& each) { return problem_with_global(each, gpu); };
  const refusal_rules rules{for_instruction, for_global};
  gpu.refuses_at_launch ? refuse_at_launch(module, rules) : refuse(module, rules);
}

}  // namespace cohort::plugin::gpu
