#include "common/annotations.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace cohort::plugin {

std::vector<annotation> take_annotations(llvm::Module& module, llvm::StringRef wanted) {
  enum : unsigned { subject = 0, text = 1, arguments = 4 };
  llvm::GlobalVariable* const list = module.getNamedGlobal("llvm.global.annotations");
  if (list == nullptr) return {};
  std::vector<annotation> taken;
  llvm::SmallVector<llvm::Constant*> others;
  for (llvm::Value* const operand : list->getInitializer()->operand_values()) {
    auto* const entry = llvm::cast<llvm::Constant>(operand);
    const auto pointee = [&](unsigned field) {
      auto* const held = llvm::dyn_cast<llvm::GlobalVariable>(entry->getOperand(field)->stripPointerCasts());
      return held == nullptr ? nullptr : held->getInitializer();
    };
    const auto* const name = llvm::dyn_cast_or_null<llvm::ConstantDataArray>(pointee(text));
    llvm::StringRef rest = name != nullptr ? name->getAsString().drop_back() : "";
    if (rest.consume_front(wanted) && (rest.empty() || rest.consume_front(" "))) {
      taken.push_back({entry->getOperand(subject)->stripPointerCasts(), pointee(arguments), rest});
    } else {
      others.push_back(entry);
    }
  }
  if (others.empty()) {
    list->eraseFromParent();
  } else {
    list->replaceInitializer(
        llvm::ConstantArray::get(llvm::ArrayType::get(others.front()->getType(), others.size()), others));
  }
  for (const annotation& each : taken) {
    if (const auto* const global = llvm::dyn_cast<llvm::Constant>(each.subject))
      global->removeDeadConstantUsers();
  }
  return taken;
}

}  // namespace cohort::plugin
