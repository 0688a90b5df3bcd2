#include <llvm/IR/Module.h>

#include "common/roles.hpp"
#include "cpu/kernel_record.hpp"
#include "cpu/passes.hpp"

namespace cohort::plugin::cpu {

void describe_local_memory(llvm::Module& module) {
  llvm::Function* const look_up = function_with(role::work_group_memory, module);
  if (look_up == nullptr) return;
  // Its answer changes only with a switch of fibers, so a loop that makes none need ask only once.
  look_up->setMemoryEffects(llvm::MemoryEffects::inaccessibleMemOnly(llvm::ModRefInfo::Ref));
  look_up->setDoesNotThrow();
  look_up->setWillReturn();
  for (llvm::GlobalVariable& each : module.globals()) {
    if (kernel_record::is_one(each)) kernel_record(each).count_local_memory();
  }
}

}  // namespace cohort::plugin::cpu
