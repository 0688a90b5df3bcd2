// LLVM's back end aborts on what it cannot translate. It runs in a child process, so that costs only one
// unit.
#include "gpu/spirv/translate.hpp"

#include <fcntl.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Signals.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/passes.hpp"
#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

/// Intel's older GPU drivers read no later version.
constexpr StringLiteral triple_of_modules = "spirv64v1.3-unknown-unknown";

/// In the child, which may ruin the module.
void move_to_own_module(Function& unit, Module& alone) {
  SetVector<Constant*> reached;
  reached.insert(&unit);
  const auto add_operands = [&](User& user) {
    for (Value* const each : user.operand_values()) {
      if (auto* const constant = dyn_cast<Constant>(each)) reached.insert(constant);
    }
  };
  for (Instruction& each : instructions(unit)) add_operands(each);
  for (std::size_t i = 1; i < reached.size(); ++i) add_operands(*reached[i]);

  SmallVector<Constant*> variables;
  for (Constant* const each : reverse(reached)) {
    if (auto* const variable = dyn_cast<GlobalVariable>(each)) {
      variable->removeFromParent();
      alone.insertGlobalVariable(variable);
      variables.push_back(variable);
    } else if (auto* const function = dyn_cast<Function>(each)) {
      function->removeFromParent();
      alone.getFunctionList().push_back(function);
      if (StringRef name = function->getName(); name.consume_front(COHORT_SPIRV_PREFIX))
        function->setName(name.str());
    }
  }
  convertUsersOfConstantsToInstructions(variables, &unit, false);
}

/// A driver aligns that parameter for the type behind it, which the back end takes from its only use.
void align_local_memory(Function& kernel) {
  Argument* const local = &kernel.args().end()[-1];
  if (local->use_empty()) return;
  Type* const word = Type::getInt64Ty(kernel.getContext());
  auto* const start =
      GetElementPtrInst::Create(FixedVectorType::get(word, 16), local, ConstantInt::get(word, 0), "",
                                kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  local->replaceUsesWithIf(start, [&](const Use& use) { return use.getUser() != start; });
}

/// The back end would give a variable the type, and so the size, of a pointer that is read from its start.
void keep_sizes(Function& unit) {
  IRBuilder<> b(unit.getContext());
  for (Instruction& each : instructions(unit)) {
    auto* const variable = dyn_cast_or_null<AllocaInst>(getLoadStorePointerOperand(&each));
    if (variable == nullptr || !getLoadStoreType(&each)->isPointerTy()) continue;
    b.SetInsertPoint(&each);
    each.setOperand(isa<LoadInst>(each) ? 0 : 1,
                    b.CreateConstGEP2_32(variable->getAllocatedType(), variable, 0, 0));
  }
}

/// Intel's runtime for CPUs puts a loop over lanes around a kernel. Unless its variables are born in that
/// loop, it may carry one from lane to lane, and then cannot make vector code.
void start_lifetimes(Function& unit) {
  IRBuilder<> b(unit.getContext());
  b.SetInsertPointPastAllocas(&unit);
  for (Instruction& each : unit.getEntryBlock()) {
    if (isa<AllocaInst>(each)) b.CreateLifetimeStart(&each);
  }
}

void prepare(Function& unit, StringRef symbol) {
  LLVMContext& context = unit.getContext();
  const bool has_lanes = has_fact(unit, fact::is_flat) || unit.hasFnAttribute(sub_group_size_attribute);
  unit.clearMetadata();
  unit.setName(symbol);
  unit.setLinkage(GlobalValue::ExternalLinkage);
  // The runtime writes the true size in its place.
  if (has_lanes && unit.hasKernelCallingConv()) {
    unit.setMetadata(
        "intel_reqd_sub_group_size",
        MDNode::get(context, ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), 16))));
  }
  if (unit.hasKernelCallingConv()) align_local_memory(unit);
  keep_sizes(unit);
  start_lifetimes(unit);
  for (Function& each : *unit.getParent()) {
    if (each.isIntrinsic()) continue;
    const AttributeList before = each.getAttributes();
    each.setAttributes({});
    for (Argument& parameter : each.args()) {
      if (const Attribute by_value = before.getParamAttr(parameter.getArgNo(), Attribute::ByVal);
          by_value.isValid())
        parameter.addAttr(by_value);
    }
  }
  for (Instruction& each : instructions(unit)) each.setName("");
  for (BasicBlock& each : unit) each.setName("");
}

[[noreturn]] void translate_in_child(Function& unit, StringRef symbol, int code, int log) {
  constexpr rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  dup2(log, STDERR_FILENO);
  sys::unregisterHandlers();  // They would remove the parent's output.
  remove_fatal_error_handler();
  install_fatal_error_handler([](void*, const char* reason, bool) {
    errs() << reason;
    _exit(1);
  });
  unit.getContext().setDiagnosticHandler(std::make_unique<DiagnosticHandler>());

  const Triple triple(triple_of_modules);
  std::string failure;
  const Target* const target = TargetRegistry::lookupTarget(triple, failure);
  if (target == nullptr) report_fatal_error(Twine(failure));
  const std::unique_ptr<TargetMachine> machine(
      target->createTargetMachine(triple, "", "", {}, {}, {}, CodeGenOptLevel::None));
  Module alone("", unit.getContext());
  alone.setTargetTriple(triple);
  alone.setDataLayout(machine->createDataLayout());
  move_to_own_module(unit, alone);
  prepare(unit, symbol);

  raw_fd_ostream out(code, false);
  legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, out, nullptr, CodeGenFileType::ObjectFile);
  passes.run(alone);
  out.flush();
  _exit(0);
}

std::string contents_of(int file) {
  const auto buffer = MemoryBuffer::getOpenFile(file, "", ~std::uint64_t{0}, false, true);
  std::string contents = buffer ? (*buffer)->getBuffer().str() : "";
  close(file);
  return contents;
}

}  // namespace

Expected<std::string> translate(Function& unit, StringRef symbol) {
  const int code = memfd_create("code", MFD_CLOEXEC);
  const int log = memfd_create("log", MFD_CLOEXEC);
  const pid_t child = code < 0 || log < 0 ? -1 : fork();
  if (child < 0) reportFatalUsageError(Twine("cannot start a process for SPIR-V: ") + std::strerror(errno));
  if (child == 0) translate_in_child(unit, symbol, code, log);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  std::string module = contents_of(code);
  const std::string said = contents_of(log);
  if (status == 0 && !module.empty()) return module;
  return createStringError(said.empty() ? "it crashed" : StringRef(said).trim().take_front(300));
}

}  // namespace cohort::plugin::gpu::spirv
