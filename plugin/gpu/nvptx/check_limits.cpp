// What ptxas or LLVM's back end would refuse with no line. Optimisation often removes such things, so this
// check follows it.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "common/origin.hpp"
#include "gpu/nvptx/passes.hpp"
#include "gpu/refusals.hpp"

namespace cohort::plugin::gpu::nvptx {
namespace {

using llvm::Function;
using llvm::GlobalVariable;
using llvm::Instruction;
using constant_set = llvm::SetVector<const llvm::Constant*>;

// In bytes. They are the same for every architecture.
constexpr std::uint64_t static_local_memory_limit = 48 << 10;
constexpr std::uint64_t private_memory_limit = 512 << 10;
constexpr std::uint64_t parameter_alignment_limit = 128;

/// The constants, functions and variables that `start` refers to, directly or not.
constant_set reached_from(const llvm::GlobalObject& start) {
  constant_set reached;
  const auto add_operands = [&](const llvm::User& user) {
    for (const llvm::Value* const operand : user.operand_values()) {
      if (llvm::isa<llvm::Constant>(operand) && !llvm::isa<llvm::ConstantData>(operand))
        reached.insert(llvm::cast<llvm::Constant>(operand));
    }
  };
  const auto look_into = [&](const llvm::Constant& holder) {
    if (!llvm::isa<Function>(holder)) return add_operands(holder);
    if (llvm::isa<Function>(start))
      llvm::for_each(llvm::instructions(llvm::cast<Function>(holder)), add_operands);
  };
  look_into(start);
  for (std::size_t i = 0; i < reached.size(); ++i) look_into(*reached[i]);
  return reached;
}

bool holds_wide_real(const llvm::Type* type) {
  return is_wide_real(*type) || llvm::any_of(type->subtypes(), holds_wide_real);
}

std::uint64_t bytes_of(const GlobalVariable& variable) {
  return variable.getDataLayout().getTypeAllocSize(variable.getValueType());
}

std::string problem_with_parameter(llvm::Type& type, llvm::MaybeAlign alignment,
                                   const llvm::DataLayout& layout) {
  if (layout.getTypeAllocSize(&type) == 0) return "passes by value an object of no size. Give it a member";
  if (std::max(alignment.valueOrOne(), layout.getABITypeAlign(&type)) <= parameter_alignment_limit) return {};
  return "captures or passes by value an object that is aligned to more than " +
         std::to_string(parameter_alignment_limit) + " bytes. Use a pointer to it";
}

std::string problem_with_call(const llvm::CallBase& call) {
  if (call.isInlineAsm() || call.getIntrinsicID() != llvm::Intrinsic::not_intrinsic) return {};
  for (unsigned i = 0; i < call.arg_size(); ++i) {
    llvm::Type* const type = call.getParamByValType(i);
    if (type == nullptr) continue;
    if (auto problem = problem_with_parameter(*type, call.getParamAlign(i), call.getDataLayout());
        !problem.empty())
      return problem;
  }
  return {};
}

/// Where the user's code starts, in or below `function`, or else its own start.
const Instruction* first_users_instruction(const Function& function) {
  llvm::SmallVector<const llvm::Constant*> reached{&function};
  llvm::append_range(reached, reached_from(function));
  for (const llvm::Constant* const each : reached) {
    if (!llvm::isa<Function>(each)) continue;
    for (const Instruction& instruction : llvm::instructions(llvm::cast<Function>(*each))) {
      if (users_line(instruction.getDebugLoc().get()) != nullptr) return &instruction;
    }
  }
  return &function.front().front();
}

class limit_checker {
 public:
  explicit limit_checker(const llvm::Module& module) {
    for (const Function& function : module) {
      if (function.isDeclaration()) continue;
      add_up_private_memory(function);
      if (!function.hasKernelCallingConv()) continue;
      add_up_local_memory(function);
      check_captures(function);
    }
    for (const GlobalVariable& variable : module.globals()) check_initialiser(variable);
  }

  std::string problem_with(const llvm::Value& value) const { return problems_.lookup(&value); }

 private:
  void add_up_private_memory(const Function& function) {
    std::uint64_t total = 0;
    for (const Instruction& instruction : function.getEntryBlock()) {
      const auto* const variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (variable == nullptr || !variable->isStaticAlloca()) continue;
      // The back end lets those with a limited lifetime overlap.
      const std::uint64_t bytes =
          variable->getAllocationSize(function.getDataLayout()).value_or(llvm::TypeSize::getZero());
      total = function.hasOptNone() ? total + bytes : std::max(total, bytes);
    }
    if (total <= private_memory_limit) return;
    problems_[first_users_instruction(function)] =
        "has " + std::to_string(total) + " bytes of variables, and a work-item's stack holds " +
        std::to_string(private_memory_limit) + ". Allocate with sycl::malloc_device beforehand";
  }

  void add_up_local_memory(const Function& kernel) {
    std::uint64_t total = 0;
    for (const llvm::Constant* const each : reached_from(kernel)) {
      const auto* const variable = llvm::dyn_cast<GlobalVariable>(each);
      if (variable != nullptr && variable->getAddressSpace() == llvm::NVPTXAS::ADDRESS_SPACE_SHARED)
        total += bytes_of(*variable);
    }
    if (total <= static_local_memory_limit) return;
    problems_[first_users_instruction(kernel)] = "takes " + std::to_string(total) +
                                                 " bytes of static local memory, for group_local_memory, "
                                                 "work_group_static, collectives and a hierarchical kernel's "
                                                 "variables, and the limit is " +
                                                 std::to_string(static_local_memory_limit) +
                                                 ". Use a local_accessor, which may be larger";
  }

  void check_captures(const Function& kernel) {
    for (const llvm::Argument& parameter : kernel.args()) {
      if (!parameter.hasByValAttr()) continue;
      std::string problem = problem_with_parameter(*parameter.getParamByValType(), parameter.getParamAlign(),
                                                   kernel.getDataLayout());
      if (!problem.empty()) problems_[first_users_instruction(kernel)] = std::move(problem);
    }
  }

  void check_initialiser(const GlobalVariable& variable) {
    if (!variable.hasInitializer()) return;
    if (reached_from(variable).contains(&variable)) {
      problems_[&variable] = "uses the constant " + quoted_name(variable) +
                             ", whose pointers lead back to itself. Link its parts by indices";
    } else if (holds_wide_real(variable.getValueType()) && !variable.getInitializer()->isNullValue() &&
               !llvm::isa<llvm::UndefValue>(variable.getInitializer())) {
      problems_[&variable] =
          "uses the constant " + quoted_name(variable) + ", which holds a long double. Use double";
    }
  }

  llvm::DenseMap<const llvm::Value*, std::string> problems_;
};

}  // namespace

void check_limits(llvm::Module& module) {
  const limit_checker found(module);
  const auto for_instruction = [&](const Instruction& instruction) {
    const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const std::string problem = found.problem_with(instruction);
    return problem.empty() && call != nullptr ? problem_with_call(*call) : problem;
  };
  refuse(module,
         {for_instruction, [&](const llvm::GlobalValue& global) { return found.problem_with(global); }});
}

}  // namespace cohort::plugin::gpu::nvptx
