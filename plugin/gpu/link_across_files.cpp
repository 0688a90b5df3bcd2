// SYCL_EXTERNAL functions and device_global variables, in the GPU's pass.
//
// A file makes up to two images. One has its kernels, with private copies of the functions that the file
// defines, so they are inlined as ever. The other has its SYCL_EXTERNAL functions, and no kernels, whose
// names could clash with another file's. The manifest tells the driver and the host's pass what an image
// holds.
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <cohort/abi.hpp>

#include "common/annotations.hpp"
#include "common/calls.hpp"
#include "common/manifest.hpp"
#include "common/passes.hpp"
#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::Function;

constexpr llvm::StringLiteral withheld_mark = "cohort.withheld";
constexpr llvm::StringLiteral slot_prefix = "__cohort_slot_";

llvm::cl::opt<std::string> manifest_path("cohort-manifest",
                                         llvm::cl::desc("Where the GPU's pass lists symbols"));
llvm::cl::opt<bool> wants_functions_alone(
    "cohort-functions-alone", llvm::cl::desc("Compile the SYCL_EXTERNAL functions, and no kernels"));

/// The class has an ABI tag, which the compiler copies into the name of each such variable.
bool is_device_global(const llvm::GlobalVariable& variable) {
  static const std::string tag =
      "B" + std::to_string(std::strlen(COHORT_DEVICE_GLOBAL_TAG)) + COHORT_DEVICE_GLOBAL_TAG;
  return variable.getName().contains(tag) && variable.getValueType()->isStructTy() &&
         (variable.isDeclaration() || !variable.isConstant());
}

/// Differs between any two images that are linked together: one that adds no function is left out.
std::string image_id(const llvm::Module& module) {
  std::string exported;
  for (const Function& function : module) {
    if (is_external(function) && !function.isDeclaration()) exported += function.getName();
  }
  return llvm::utohexstr(llvm::xxh3_64bits(exported));
}

void list_facts(const Function& kernel, llvm::raw_ostream& out) {
  if (!kernel.hasFnAttribute(read_pointers_attribute))
    out << manifest::no_twin << ' ' << kernel.getName() << '\n';
  if (!kernel.hasFnAttribute(launch_values_attribute))
    out << manifest::not_specialised << ' ' << kernel.getName() << '\n';
  for (const auto& [kind, attribute] : {std::pair{manifest::reads, read_pointers_attribute},
                                        std::pair{manifest::writes, written_pointers_attribute},
                                        std::pair{manifest::value, launch_values_attribute}}) {
    llvm::SmallVector<llvm::StringRef> numbers;
    kernel.getFnAttribute(attribute).getValueAsString().split(numbers, ' ', -1, false);
    for (const llvm::StringRef number : numbers)
      out << kind << ' ' << kernel.getName() << ':' << number << '\n';
  }
}

}  // namespace

void mark_external_functions(llvm::Module& module) {
  llvm::SmallVector<Function*> defined;
  for (const annotation& each : take_annotations(module, external_annotation)) {
    auto* const function = llvm::dyn_cast<Function>(each.subject);
    if (function == nullptr) continue;
    if (function->isDeclaration()) function->addFnAttr(external_attribute);
    // Whoever calls an inline function has its body.
    if (!function->isDeclaration() && !function->isDiscardableIfUnused()) defined.push_back(function);
  }
  if (defined.empty()) return;
  if (!wants_functions_alone && llvm::any_of(module, [](Function& f) { return f.hasKernelCallingConv(); })) {
    module.getOrInsertNamedMetadata(withheld_mark);
    return;
  }
  for (Function* const function : defined) function->addFnAttr(external_attribute);
  for (Function& function : llvm::make_early_inc_range(module)) {
    if (function.hasKernelCallingConv()) function.eraseFromParent();
  }
}

std::string image_path() { return manifest::image_of(manifest_path); }

bool is_slot(const llvm::GlobalVariable& variable) { return variable.getName().starts_with(slot_prefix); }

void redirect_device_globals(llvm::Module& module, const target_info& gpu) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (!is_device_global(variable)) continue;
    auto* const slot = new llvm::GlobalVariable(
        module, variable.getType(), true, llvm::GlobalValue::LinkOnceAnyLinkage,
        llvm::Constant::getNullValue(variable.getType()),
        slot_prefix + image_id(module) + "_" + variable.getName(), nullptr, llvm::GlobalValue::NotThreadLocal,
        gpu.constant_space, /*isExternallyInitialized=*/true);
    llvm::convertUsersOfConstantsToInstructions(&variable);
    for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
      auto* const user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
      if (user == nullptr) continue;
      llvm::BasicBlock& entry = user->getFunction()->getEntryBlock();
      use.set(llvm::IRBuilder<>(&entry, entry.getFirstNonPHIOrDbgOrAlloca())
                  .CreateLoad(variable.getType(), slot));
    }
  }
}

void write_manifest(llvm::Module& module, const target_info& gpu) {
  const llvm::StringRef path = manifest_path;
  if (path.empty()) return;
  std::error_code failure;
  llvm::raw_fd_ostream out(path, failure, llvm::sys::fs::OF_Append);
  if (failure) return module.getContext().emitError("cannot write " + path + ": " + failure.message());
  out << manifest::target << ' ' << module.getTargetTriple().str() << '\n';
  out << manifest::format << ' ' << gpu.image_format << '\n';
  out << manifest::section << ' ' << gpu.image_section << '\n';
  if (module.getNamedMetadata(unbounded_stack_mark) != nullptr) out << manifest::unbounded << " stack\n";
  if (llvm::NamedMDNode* const withheld = module.getNamedMetadata(withheld_mark)) {
    out << manifest::withholds << " functions\n";
    withheld->eraseFromParent();
  }
  for (const Function& function : module) {
    if (const std::uint64_t lanes = function.getFnAttributeAsParsedInteger(sub_group_size_attribute))
      out << manifest::sub_group_size << ' ' << function.getName() << ':' << lanes << '\n';
    if (function.hasKernelCallingConv()) list_facts(function, out);
    if (!is_external(function) || (function.isDeclaration() && function.use_empty())) continue;
    out << (function.isDeclaration() ? manifest::needs : manifest::defines) << ' ' << function.getName()
        << '\n';
  }
  for (const llvm::GlobalVariable& slot : module.globals()) {
    llvm::StringRef id_and_variable = slot.getName();
    if (!id_and_variable.consume_front(slot_prefix)) continue;
    out << manifest::slot << ' ' << gpu.name_in_image(slot.getName()) << ':'
        << id_and_variable.split('_').second << '\n';
  }
}

}  // namespace cohort::plugin::gpu
