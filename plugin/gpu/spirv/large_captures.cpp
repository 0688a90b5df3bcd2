// Intel's GPUs take 2 KiB of parameters, which the table of specialization constants alone would fill.
#include <llvm/IR/Module.h>

#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {

using namespace llvm;

namespace {

constexpr unsigned place_of_captures = 1;
/// With a kernel's other parameters, it is within the 1,024 bytes that OpenCL promises.
constexpr std::uint64_t most_bytes_by_value = 640;

/// Captures that the kernel writes need a copy for each work-item.
void read_through(Argument& address, Argument& by_value) {
  IRBuilder<> b(&*address.getParent()->getEntryBlock().begin());
  if (by_value.onlyReadsMemory()) {
    for (User* const generic : by_value.users()) generic->setOperand(0, &address);
    return;
  }
  // The array inside, as every other variable is one.
  AllocaInst* const copy = b.CreateAlloca(by_value.getParamByValType()->getStructElementType(0));
  copy->setAlignment(std::max(copy->getAlign(), by_value.getParamAlign().valueOrOne()));
  b.SetInsertPointPastAllocas(address.getParent());
  b.CreateMemCpy(copy, copy->getAlign(), &address, copy->getAlign(),
                 by_value.getPassPointeeByValueCopySize(copy->getDataLayout()));
  by_value.replaceAllUsesWith(copy);
}

}  // namespace

Function& with_large_captures_in_memory(Function& kernel) {
  if (kernel.arg_size() <= place_of_captures ||
      kernel.getArg(place_of_captures)->getPassPointeeByValueCopySize(kernel.getDataLayout()) <=
          most_bytes_by_value)
    return kernel;
  LLVMContext& context = kernel.getContext();
  SmallVector<Type*> parameters(kernel.getFunctionType()->params());
  parameters[place_of_captures] = PointerType::get(context, global_space);
  Function& fresh = *Function::Create(FunctionType::get(kernel.getReturnType(), parameters, false),
                                      kernel.getLinkage(), 0, "", kernel.getParent());
  fresh.copyAttributesFrom(&kernel);
  fresh.setAttributes(kernel.getAttributes().removeParamAttributes(context, place_of_captures));
  fresh.copyMetadata(&kernel, 0);
  fresh.takeName(&kernel);
  fresh.splice(fresh.begin(), &kernel);
  for (auto [before, after] : zip(kernel.args(), fresh.args())) {
    before.getArgNo() == place_of_captures ? read_through(after, before) : before.replaceAllUsesWith(&after);
  }
  kernel.replaceAllUsesWith(&fresh);
  kernel.eraseFromParent();
  add_fact(fresh, fact::has_captures_in_memory);
  return fresh;
}

}  // namespace cohort::plugin::gpu::spirv
