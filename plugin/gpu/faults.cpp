#include "gpu/faults.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

#include "common/origin.hpp"

namespace cohort::plugin::gpu {

void fail_at(llvm::Instruction& place, const std::string& message, const target_info& gpu) {
  llvm::IRBuilder<> builder(&place);
  const auto text = [&](llvm::StringRef letters) {
    return builder.CreateAddrSpaceCast(builder.CreateGlobalString(letters, "failure", gpu.global_space),
                                       builder.getPtrTy());
  };
  const llvm::DILocation* const line = place.getDebugLoc().get();
  gpu.fail_assertion(builder, {text(message), text(line != nullptr ? file_of(*line) : "?"),
                               builder.getInt32(line != nullptr ? line->getLine() : 0),
                               text(llvm::demangle(place.getFunction()->getName()))});
  // The back end ends a thread quietly at `unreachable`.
  builder.CreateIntrinsic(llvm::Intrinsic::trap, {});
  llvm::changeToUnreachable(&place);
}

}  // namespace cohort::plugin::gpu
