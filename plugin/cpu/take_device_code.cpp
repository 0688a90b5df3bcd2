// Puts the code of the CPU's pass, which has seen __SYCL_DEVICE_ONLY__, in place of the host's in each
// kernel. A kernel gets private copies of the functions and constants that it reaches, and shares the host's
// variables.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ValueHandle.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

#include "common/annotations.hpp"
#include "common/device_code.hpp"
#include "common/paired_code.hpp"
#include "common/passes.hpp"
#include "common/records.hpp"
#include "common/roles.hpp"
#include "common/shared_name.hpp"
#include "common/work_group_objects.hpp"
#include "cpu/kernel_record.hpp"
#include "cpu/passes.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

/// A kernel's record or a SYCL_EXTERNAL function, and the function of the CPU's pass that is to do its work.
struct replacement {
  GlobalObject* on_host;
  Function* code;
  std::vector<target::capture_move> moves{};
  std::uint64_t sub_group_size = 0;
};

std::unique_ptr<Module> take_cpu_module(Module& host) {
  const std::vector<annotation> carriers = take_annotations(host, device_code::module_annotation);
  if (carriers.empty()) return nullptr;
  cast<GlobalVariable>(carriers.front().subject)->eraseFromParent();
  SMDiagnostic failure;
  const std::string bytes = carriers.front().rest.str();
  std::unique_ptr<Module> code = parseIR({bytes, "the CPU's pass"}, failure, host.getContext());
  if (code == nullptr) host.getContext().emitError("cannot read the CPU's pass: " + failure.getMessage());
  return code;
}

std::vector<replacement> list_replacements(Module& host, Module& device) {
  StringMap<Constant*> records;
  for (const annotation& each : take_annotations(device, device_code::kernel_annotation))
    records[each.rest] = cast<GlobalVariable>(each.subject)->getInitializer();

  std::vector<replacement> found;
  for (const annotation& each : take_annotations(host, paired_code::annotation_for(device_code::target))) {
    paired_code code = paired_code::read(each.rest);
    const Constant* const record = records.lookup(code.symbol);
    if (record == nullptr) continue;  // Only code that the CPU's pass has no use for launches it.
    found.push_back({cast<GlobalVariable>(each.subject),
                     cast<Function>(read_pointer(*record, COHORT_FIELD(kernel_record, run_on_cpu), device)),
                     std::move(code.moves),
                     read_number(*record, COHORT_FIELD(kernel_record, demands.sub_group_size), device)});
  }
  SetVector<Function*> externals;
  for (const annotation& each : take_annotations(device, external_annotation))
    externals.insert(cast<Function>(each.subject));
  for (Function* const code : externals) {
    Function* const on_host = host.getFunction(code->getName());
    if (on_host != nullptr && !on_host->isDeclaration() && !code->isDeclaration() && !code->isVarArg() &&
        on_host->getFunctionType() == code->getFunctionType())
      found.push_back({on_host, code});
  }
  return found;
}

/// What `value` of the CPU's pass stands for in the host's, or null if it is to be copied.
GlobalValue* shared_with(const Module& host, const GlobalValue& value) {
  const auto* const variable = dyn_cast<GlobalVariable>(&value);
  const auto* const function = dyn_cast<Function>(&value);
  // A pass that looks for one of these expects just one.
  const bool is_landmark =
      function != nullptr && is_contained({role::start_tangle, role::tracked_lanes}, role_of(*function));
  // The host has no use for a work_group_static, and may have given its name to that of another lambda.
  const bool is_local_memory =
      variable != nullptr && variable->hasLocalLinkage() && is_per_work_group(*variable->getValueType());
  const bool is_state =
      variable != nullptr && !variable->isConstant() && !variable->hasPrivateLinkage() && !is_local_memory;
  return value.isDeclarationForLinker() || is_landmark || is_state ? host.getNamedValue(value.getName())
                                                                   : nullptr;
}

/// Knows what stands in the way of each function of the CPU's pass, or of any that it leads to.
class hindrances {
 public:
  hindrances(const Module& host, const Module& device, gpu_code_test is_for_gpu) {
    for (const Function& function : device) {
      for (const Instruction& each : instructions(function)) {
        const auto* const call = dyn_cast<CallBase>(&each);
        if (call != nullptr && is_for_gpu(*call)) spread(function, "has code that only a GPU can run");
      }
    }
    const DataLayout& layout = host.getDataLayout();
    for (const GlobalVariable& variable : device.globals()) {
      const GlobalValue* const shared = shared_with(host, variable);
      if (shared == nullptr || shared->isDeclaration() || variable.isDeclaration()) continue;
      if (layout.getTypeAllocSize(shared->getValueType()) < layout.getTypeAllocSize(variable.getValueType()))
        spread(variable, "uses a variable that is smaller in the host's pass");
    }
  }

  StringRef of(const Function& function) const { return reasons_.lookup(&function); }

 private:
  void spread(const Value& start, StringRef reason) {
    for (SmallVector<const Value*> pending{&start}; !pending.empty();) {
      const Value* const each = pending.pop_back_val();
      if (!reasons_.try_emplace(each, reason).second) continue;
      for (const User* const user : each->users()) {
        const auto* const instruction = dyn_cast<Instruction>(user);
        pending.push_back(instruction != nullptr ? instruction->getFunction() : user);
      }
    }
  }

  DenseMap<const Value*, StringRef> reasons_;
};

/// gcov and split DWARF allow a file only one unit of debug information.
void join_compile_units(Module& host) {
  NamedMDNode* const units = host.getNamedMetadata("llvm.dbg.cu");
  if (units == nullptr) return;
  auto* const own = cast<DICompileUnit>(units->getOperand(0));
  units->clearOperands();
  units->addOperand(own);
  DebugInfoFinder finder;
  finder.processModule(host);
  for (DISubprogram* const each : finder.subprograms()) {
    if (each->getUnit() != nullptr) each->replaceUnit(own);
  }
}

void move_object(GlobalValue& value, Module& host) {
  auto* const variable = dyn_cast<GlobalVariable>(&value);
  // Other files' kernels may have an inline variable too.
  const bool is_inline_state =
      variable != nullptr && !variable->isConstant() && variable->hasLinkOnceLinkage();
  if (!value.isDeclarationForLinker() && !value.hasLocalLinkage() && !is_inline_state)
    value.setLinkage(GlobalValue::InternalLinkage);
  if (auto* const object = dyn_cast<GlobalObject>(&value))
    object->setComdat(is_inline_state ? host.getOrInsertComdat(value.getName()) : nullptr);

  value.removeFromParent();
  if (variable != nullptr) {
    variable->eraseMetadata(LLVMContext::MD_dbg);
    host.insertGlobalVariable(variable);
  } else if (auto* const function = dyn_cast<Function>(&value)) {
    host.getFunctionList().push_back(function);
  } else if (auto* const alias = dyn_cast<GlobalAlias>(&value)) {
    host.insertAlias(alias);
  } else {
    host.insertIFunc(cast<GlobalIFunc>(&value));
  }
}

/// LLVM's linker would not join variables that are local to the file, and would merge types by their layout.
void move_into_host(Module& host, std::unique_ptr<Module> device) {
  SmallVector<GlobalValue*> moving;
  for (GlobalValue& each : device->global_values()) {
    if (each.hasAppendingLinkage()) continue;  // The host runs the constructors.
    if (GlobalValue* const shared = shared_with(host, each)) {
      each.replaceAllUsesWith(shared);
    } else {
      moving.push_back(&each);
    }
  }
  for (GlobalValue* const each : moving) move_object(*each, host);
}

/// Calls `code` with the kernel object as the CPU's pass lays it out.
Function* with_captures_moved(Function& code, ArrayRef<target::capture_move> moves) {
  Function* const adaptor = Function::Create(code.getFunctionType(), GlobalValue::InternalLinkage,
                                             code.getName(), code.getParent());
  adaptor->copyAttributesFrom(&code);
  IRBuilder<> builder(BasicBlock::Create(code.getContext(), "entry", adaptor));
  AllocaInst* const object = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), moves.back().to));
  object->setAlignment(Align(target::frame_alignment));
  for (const target::capture_move& each : moves.drop_back()) {
    builder.CreateMemCpy(builder.CreatePtrAdd(object, builder.getInt64(each.to)), {},
                         builder.CreatePtrAdd(adaptor->getArg(0), builder.getInt64(each.from)), {},
                         each.bytes);
  }
  builder.CreateCall(&code, object);
  builder.CreateRetVoid();
  return adaptor;
}

/// Other files call the one symbol from their kernels and from the host, so it has to ask which it is.
void divert_kernels(Function& on_host, Function& code) {
  LLVMContext& context = on_host.getContext();
  BasicBlock& entry = on_host.getEntryBlock();
  BasicBlock* const for_host = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  BasicBlock* const for_kernel = BasicBlock::Create(context, "", &on_host, for_host);
  entry.getTerminator()->eraseFromParent();
  IRBuilder<> builder(&entry);
  if (DISubprogram* const scope = on_host.getSubprogram())
    builder.SetCurrentDebugLocation(DILocation::get(context, 0, 0, scope));
  const FunctionCallee question = on_host.getParent()->getOrInsertFunction(
      COHORT_SHARED_NAME(__cohort_is_in_kernel), builder.getInt32Ty());
  builder.CreateCondBr(builder.CreateIsNotNull(builder.CreateCall(question)), for_kernel, for_host);

  builder.SetInsertPoint(for_kernel);
  const SmallVector<Value*> arguments(make_pointer_range(on_host.args()));
  CallInst* const call = builder.CreateCall(&code, arguments);
  call->setCallingConv(code.getCallingConv());
  call->setAttributes(code.getAttributes().removeFnAttributes(context));
  builder.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
}

}  // namespace

void take_device_code(Module& host, gpu_code_test is_for_gpu) {
  std::unique_ptr<Module> device = take_cpu_module(host);
  if (device == nullptr) return;
  read_roles(*device);
  keep_origins(*device);
  apply_kernel_attributes(*device);
  name_variable_keys(*device);
  make_work_group_objects_static(*device);

  std::vector<replacement> wanted = list_replacements(host, *device);
  const hindrances hindered(host, *device, is_for_gpu);
  std::erase_if(wanted, [&](const replacement& each) {
    const StringRef reason = hindered.of(*each.code);
    if (reason.empty()) return false;
    auto* const record = dyn_cast<GlobalVariable>(each.on_host);
    const Function& place =
        record != nullptr ? kernel_record(*record).users_function() : *cast<Function>(each.on_host);
    host.getContext().diagnose(
        OptimizationRemarkMissed("cohort", "HostCode", &place)
        << "on the CPU this runs without __SYCL_DEVICE_ONLY__, since with that macro it " << reason);
    return true;
  });
  std::vector<std::pair<WeakVH, std::string>> names;
  for (Function& each : *device) names.emplace_back(&each, each.getName());
  move_into_host(host, std::move(device));

  for (const replacement& each : wanted) {
    if (auto* const record = dyn_cast<GlobalVariable>(each.on_host)) {
      write_pointer(*record, COHORT_FIELD(kernel_record, run_on_cpu),
                    each.moves.empty() ? each.code : with_captures_moved(*each.code, each.moves));
      write_number(*record, COHORT_FIELD(kernel_record, demands.sub_group_size), each.sub_group_size);
    } else {
      divert_kernels(*cast<Function>(each.on_host), *each.code);
    }
  }
  ModuleAnalysisManager unused;
  GlobalDCEPass().run(host, unused);
  // A copy has got a number after its name, which it needs only if the host's function is still there.
  for (const auto& [copy, name] : names) {
    if (copy != nullptr && host.getNamedValue(name) == nullptr) copy->setName(name);
  }
  join_compile_units(host);
}

}  // namespace cohort::plugin::cpu
