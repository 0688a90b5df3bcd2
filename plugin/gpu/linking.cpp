#include "gpu/linking.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

namespace cohort::plugin::gpu {

void link_what_is_called(llvm::Module& module, std::unique_ptr<llvm::Module> library) {
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  // libdevice never writes its tables, but does not say so, and they would pass for the host's variables.
  for (llvm::GlobalVariable& table : library->globals()) table.setConstant(table.hasInitializer());
  llvm::Linker::linkModules(
      module, std::move(library), llvm::Linker::LinkOnlyNeeded,
      [](llvm::Module& linked, const llvm::StringSet<>& added) {
        for (const auto& name : added) {
          linked.getNamedValue(name.getKey())->setLinkage(llvm::GlobalValue::InternalLinkage);
        }
      });
}

void drop_unreached(llvm::Module& module) {
  llvm::ModuleAnalysisManager unused;
  llvm::GlobalDCEPass().run(module, unused);
}

}  // namespace cohort::plugin::gpu
