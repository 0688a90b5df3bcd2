// A structure that is passed by value is copied to each work-item's private memory, which is slow, and the
// back end copies a large one a byte at a time.
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {
namespace {

/// Below this the back end writes each move out, as wide as it can be.
constexpr std::uint64_t least_bytes_in_a_loop = 128;
constexpr std::uint64_t widest_move = 16;

/// Moves whole words in a loop, and leaves the operation the rest.
void move_in_words(llvm::MemIntrinsic& operation, std::uint64_t bytes) {
  const llvm::DataLayout& layout = operation.getDataLayout();
  auto* const copy = llvm::dyn_cast<llvm::MemCpyInst>(&operation);
  llvm::Align alignment = std::max(operation.getDestAlign().valueOrOne(),
                                   llvm::getKnownAlignment(operation.getRawDest(), layout));
  if (copy != nullptr) {
    alignment = std::min(alignment, std::max(copy->getSourceAlign().valueOrOne(),
                                             llvm::getKnownAlignment(copy->getRawSource(), layout)));
  }
  const std::uint64_t word_bytes = std::min(alignment.value(), widest_move);
  if (word_bytes < 4) return;

  llvm::IRBuilder<> builder(&operation);
  llvm::Type* const word = word_bytes == 4
                               ? builder.getInt32Ty()
                               : static_cast<llvm::Type*>(llvm::FixedVectorType::get(
                                     builder.getInt32Ty(), static_cast<unsigned>(word_bytes / 4)));
  const auto [body, index] = llvm::SplitBlockAndInsertSimpleForLoop(
      builder.getInt32(static_cast<std::uint32_t>(bytes / word_bytes)), operation.getIterator());
  builder.SetInsertPoint(body);
  builder.SetCurrentDebugLocation(operation.getDebugLoc());
  const auto word_of = [&, at = index](llvm::Value* start) {
    return builder.CreateInBoundsGEP(word, start, at);
  };
  llvm::Value* const value =
      copy != nullptr
          ? builder.CreateAlignedLoad(word, word_of(copy->getRawSource()), llvm::Align(word_bytes))
          : builder.CreateBitCast(
                builder.CreateVectorSplat(static_cast<unsigned>(word_bytes), operation.getArgOperand(1)),
                word);
  builder.CreateAlignedStore(value, word_of(operation.getRawDest()), llvm::Align(word_bytes));

  const std::uint64_t rest = bytes % word_bytes;
  if (rest == 0) return static_cast<void>(operation.eraseFromParent());
  builder.SetInsertPoint(&operation);
  const auto advance = [&](llvm::Value* start) {
    return builder.CreateInBoundsPtrAdd(start, builder.getInt64(bytes - rest));
  };
  operation.setDest(advance(operation.getRawDest()));
  if (copy != nullptr) copy->setSource(advance(copy->getRawSource()));
  operation.setLength(rest);
  for (unsigned i = 0; i < operation.arg_size(); ++i) {
    operation.removeParamAttr(i, llvm::Attribute::Dereferenceable);
    operation.removeParamAttr(i, llvm::Attribute::Alignment);
  }
}

/// The copy that fills the variable, if nothing else writes it and its address stays with its readers.
llvm::MemCpyInst* only_writer_of(llvm::AllocaInst& variable) {
  llvm::MemCpyInst* writer = nullptr;
  llvm::SetVector<llvm::Value*> addresses;
  addresses.insert(&variable);
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    for (const llvm::Use& use : addresses[i]->uses()) {
      auto* const user = llvm::cast<llvm::Instruction>(use.getUser());
      const auto* const call = llvm::dyn_cast<llvm::CallBase>(user);
      const unsigned place = use.getOperandNo();
      if (llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(user)) {
        addresses.insert(user);
      } else if (llvm::isa<llvm::MemCpyInst>(user) && place == 0 && i == 0 && writer == nullptr) {
        writer = llvm::cast<llvm::MemCpyInst>(user);
      } else if (!llvm::isa<llvm::LoadInst>(user) && !user->isLifetimeStartOrEnd() &&
                 !(call != nullptr && call->isArgOperand(&use) && call->onlyReadsMemory(place) &&
                   call->doesNotCapture(place))) {
        return nullptr;
      }
      if (user->isVolatile()) return nullptr;
    }
  }
  return writer;
}

void read_in_place(llvm::AllocaInst& variable) {
  llvm::MemCpyInst* const copy = only_writer_of(variable);
  const llvm::DataLayout& layout = variable.getDataLayout();
  const auto bytes = variable.getAllocationSize(layout);
  if (copy == nullptr || !bytes ||
      !llvm::PatternMatch::match(copy->getLength(),
                                 llvm::PatternMatch::m_SpecificInt(bytes->getFixedValue())))
    return;
  std::int64_t offset = 0;
  auto* const parameter = llvm::dyn_cast<llvm::Argument>(
      llvm::GetPointerBaseWithConstantOffset(copy->getRawSource(), offset, layout));
  if (parameter == nullptr || !parameter->hasByValAttr() || !parameter->onlyReadsMemory() ||
      llvm::getKnownAlignment(copy->getRawSource(), layout) < variable.getAlign())
    return;
  copy->eraseFromParent();
  for (llvm::User* const user : llvm::make_early_inc_range(variable.users())) {
    if (llvm::isa<llvm::LifetimeIntrinsic>(user)) llvm::cast<llvm::Instruction>(user)->eraseFromParent();
  }
  llvm::IRBuilder<> builder(&variable);
  variable.replaceAllUsesWith(
      builder.CreateInBoundsPtrAdd(parameter, builder.getInt64(static_cast<std::uint64_t>(offset))));
  variable.eraseFromParent();
}

}  // namespace

void read_captures_in_place(llvm::Module& module) {
  for (llvm::Function& kernel : module) {
    if (!kernel.hasKernelCallingConv() || kernel.isDeclaration()) continue;
    const auto variables = llvm::to_vector(llvm::make_filter_range(
        llvm::make_pointer_range(kernel.getEntryBlock()), llvm::IsaPred<llvm::AllocaInst>));
    for (llvm::Instruction* const each : variables) read_in_place(*llvm::cast<llvm::AllocaInst>(each));
  }
}

void widen_large_copies(llvm::Module& module) {
  for (llvm::Function& function : module) {
    std::vector<std::pair<llvm::MemIntrinsic*, std::uint64_t>> large;
    for (llvm::Instruction& each : llvm::instructions(function)) {
      auto* const operation = llvm::dyn_cast<llvm::MemIntrinsic>(&each);
      if (operation == nullptr || operation->isVolatile() || llvm::isa<llvm::MemMoveInst>(each)) continue;
      const auto* const bytes = llvm::dyn_cast<llvm::ConstantInt>(operation->getLength());
      if (bytes != nullptr && bytes->getZExtValue() >= least_bytes_in_a_loop && bytes->getValue().isIntN(31))
        large.emplace_back(operation, bytes->getZExtValue());
    }
    for (const auto& [operation, bytes] : large) move_in_words(*operation, bytes);
  }
}

}  // namespace cohort::plugin::gpu
