// Errors about what a kernel reaches, at the user's line and with the calls that lead there.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace llvm {
class Function;
class GlobalValue;
class Instruction;
class Module;
class Type;
class Value;
}  // namespace llvm

namespace cohort::plugin::gpu {

/// Each says what is wrong and what to do, to follow "it", or nothing.
struct refusal_rules {
  llvm::function_ref<std::string(const llvm::Instruction&)> for_instruction;
  /// For a function or variable that an instruction refers to, directly or through an initialiser.
  llvm::function_ref<std::string(const llvm::GlobalValue&)> for_global;
};

/// Reports each breach of the rules. If there is any, it empties the module.
void refuse(llvm::Module& module, const refusal_rules& rules);

/// On a kernel or an export that has lost its body: why, to follow "it".
inline constexpr llvm::StringLiteral refusal_attribute = "cohort-refusal";

/// Warns of each kernel or export that breaches the rules, and leaves the runtime to refuse it.
void refuse_at_launch(llvm::Module& module, const refusal_rules& rules);
/// Likewise for the one that has this instruction, which is then gone.
void refuse_at_launch(llvm::Instruction& culprit, const std::string& problem);

/// The kernels and exports that have not been refused.
std::vector<llvm::Function*> entries_of(llvm::Module& module);

/// clang carries on after an error, and the back end might crash on what was found.
void discard_code(llvm::Module& module);

/// Its name as the source has it, in quotes.
std::string quoted_name(const llvm::Value& value);

/// long double or wider, which no GPU has.
bool is_wide_real(const llvm::Type& type);

}  // namespace cohort::plugin::gpu
