#include <llvm/IR/Module.h>

#include "common/passes.hpp"
#include "gpu/nvptx/passes.hpp"

namespace cohort::plugin::gpu::nvptx {

void bound_launches(llvm::Module& module) {
  constexpr std::uint64_t largest_block = 1024;  // The launch of a larger one is refused.
  for (llvm::Function& kernel : module) {
    const std::uint64_t work_items = kernel.getFnAttributeAsParsedInteger(work_group_size_attribute);
    if (work_items != 0 && work_items <= largest_block)
      kernel.addFnAttr("nvvm.maxntid", std::to_string(work_items));
  }
}

}  // namespace cohort::plugin::gpu::nvptx
