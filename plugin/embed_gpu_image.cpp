#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "manifest.hpp"
#include "passes.hpp"

namespace cohort::plugin {
namespace {

llvm::GlobalVariable* add_constant(llvm::Module& module, llvm::Constant* value) {
  return new llvm::GlobalVariable(module, value->getType(), true, llvm::GlobalValue::InternalLinkage, value,
                                  "cohort.gpu");
}

llvm::Constant* add_text(llvm::Module& module, llvm::StringRef text) {
  return add_constant(module, llvm::ConstantDataArray::getString(module.getContext(), text));
}

/// A pointer to the fields, with a null pointer after them.
llvm::Constant* add_list(llvm::Module& module, std::vector<llvm::Constant*> fields) {
  fields.push_back(llvm::Constant::getNullValue(llvm::PointerType::get(module.getContext(), 0)));
  return add_constant(module, llvm::ConstantStruct::getAnon(fields));
}

/// An image goes by one symbol for each function that it defines. So the host's own linker finds the images
/// that a kernel needs, in archives and shared libraries too, and names a function that none defines.
std::string symbol_for(const std::string& function) { return function + ".sycl_external_gpu_code"; }

llvm::Constant* list_needed_images(llvm::Module& module, const std::set<std::string>& functions) {
  std::vector<llvm::Constant*> images;
  images.reserve(functions.size());
  for (const std::string& function : functions)
    images.push_back(
        module.getOrInsertGlobal(symbol_for(function), llvm::Type::getInt8Ty(module.getContext())));
  return add_list(module, images);
}

/// Each has the layout of target::gpu_variable.
llvm::Constant* list_variables(llvm::Module& module, const std::set<std::string>& slots) {
  std::vector<llvm::Constant*> fields;
  for (const std::string& slot : slots) {
    llvm::GlobalVariable* const variable = module.getNamedGlobal(variable_of_slot(slot));
    if (variable == nullptr) {
      module.getContext().emitError("only the GPU's pass uses '" + llvm::demangle(variable_of_slot(slot)) +
                                    "'. Use it outside #ifdef __SYCL_DEVICE_ONLY__ as well");
      continue;
    }
    const std::uint64_t bytes = module.getDataLayout().getTypeAllocSize(variable->getValueType());
    fields.insert(fields.end(), {add_text(module, ptx_name(slot)), variable,
                                 llvm::ConstantInt::get(llvm::Type::getInt64Ty(module.getContext()), bytes)});
  }
  return add_list(module, fields);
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
  manifest::names_by_kind names = manifest::read(image_path.str());
  // The layout of target::gpu_image.
  llvm::GlobalVariable* const image =
      add_constant(module, llvm::ConstantStruct::getAnon({bytes, add_text(module, architectures),
                                                          list_needed_images(module, names[manifest::needs]),
                                                          list_variables(module, names[manifest::slot])}));
  for (const std::string& function : names[manifest::defines])
    llvm::GlobalAlias::create(llvm::GlobalValue::WeakAnyLinkage, symbol_for(function), image);
  if (llvm::GlobalVariable* const declared = module.getNamedGlobal("__cohort_gpu_image")) {
    declared->replaceAllUsesWith(image);
    declared->eraseFromParent();
  }
  register_before_main(module, image);
}

}  // namespace cohort::plugin
