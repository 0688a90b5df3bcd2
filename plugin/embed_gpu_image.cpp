#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "passes.hpp"

namespace cohort::plugin {
namespace {

llvm::GlobalVariable* add_constant(llvm::Module& module, llvm::Constant* value) {
  return new llvm::GlobalVariable(module, value->getType(), true, llvm::GlobalValue::InternalLinkage, value,
                                  "cohort.gpu");
}

/// Before the program's own constructors, which may already look for a device.
void register_before_main(llvm::Module& module, llvm::GlobalVariable* image) {
  constexpr int priority = 101;
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Function* const constructor =
      llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                             llvm::GlobalValue::InternalLinkage, "cohort.register", module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", constructor));
  builder.CreateCall(
      module.getOrInsertFunction("__cohort_register_gpu_image", builder.getVoidTy(), builder.getPtrTy()),
      image);
  builder.CreateRetVoid();
  llvm::appendToGlobalCtors(module, constructor, priority);
}

}  // namespace

void embed_gpu_image(llvm::Module& module, llvm::StringRef image_path, llvm::StringRef architectures) {
  llvm::LLVMContext& context = module.getContext();
  const auto file = llvm::MemoryBuffer::getFile(image_path);
  if (!file) return context.emitError("cannot read " + image_path + ": " + file.getError().message());

  llvm::GlobalVariable* const bytes =
      add_constant(module, llvm::ConstantDataArray::getString(context, (*file)->getBuffer(), false));
  bytes->setAlignment(llvm::Align(8));
  bytes->setSection(".nv_fatbin");  // Where cuobjdump looks.
  // The layout of target::gpu_image.
  llvm::GlobalVariable* const image = add_constant(
      module, llvm::ConstantStruct::getAnon(
                  {bytes, add_constant(module, llvm::ConstantDataArray::getString(context, architectures))}));
  if (llvm::GlobalVariable* const declared = module.getNamedGlobal("__cohort_gpu_image")) {
    declared->replaceAllUsesWith(image);
    declared->eraseFromParent();
  }
  register_before_main(module, image);
}

}  // namespace cohort::plugin
