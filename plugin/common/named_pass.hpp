// Makes a function into a pass that `opt -passes=NAME` runs, and that -print-after=NAME knows.
#pragma once

#include <llvm/IR/PassManager.h>
#include <llvm/Pass.h>
#include <llvm/Passes/OptimizationLevel.h>

#include <algorithm>

namespace llvm {
class PassBuilder;
}

namespace cohort::plugin {

/// For a pass that runs others. Under `opt -passes=NAME` the level is -O2.
struct pipeline_settings {
  llvm::PassBuilder& builder;
  llvm::OptimizationLevel level = llvm::OptimizationLevel::O2;
  llvm::ThinOrFullLTOPhase phase = llvm::ThinOrFullLTOPhase::None;
};

using nesting_pass = llvm::PreservedAnalyses(llvm::Module&, llvm::ModuleAnalysisManager&,
                                             const pipeline_settings&);

struct named_pass {
  llvm::StringRef name;
  void (*add_to)(llvm::ModulePassManager& passes, const pipeline_settings& settings);
};

template <std::size_t Size>
struct pass_name {
  constexpr pass_name(const char (&given)[Size]) { std::copy_n(given, Size, text); }
  char text[Size];
};

/// `Run` is a nesting_pass, or takes just the module.
template <pass_name Name, auto Run>
struct pass_adaptor {
  const pipeline_settings& settings;

  // LLVM finds these by their names.
  static llvm::StringRef name() { return Name.text; }
  static bool isRequired() { return true; }
  void printPipeline(llvm::raw_ostream& out, llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const {
    out << name();
  }

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) const {
    if constexpr (std::is_same_v<decltype(Run), nesting_pass*>) {
      return Run(module, analyses, settings);
    } else {
      Run(module);
      return llvm::PreservedAnalyses::none();
    }
  }
};

template <pass_name Name, auto Run>
inline constexpr named_pass pass{Name.text,
                                 [](llvm::ModulePassManager& passes, const pipeline_settings& settings) {
                                   passes.addPass(pass_adaptor<Name, Run>{settings});
                                 }};

inline llvm::FunctionAnalysisManager& function_analyses(llvm::Module& module,
                                                        llvm::ModuleAnalysisManager& analyses) {
  return analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module).getManager();
}

/// The passes that a target adds to clang's, as `opt -passes` takes them.
struct target_pipeline {
  llvm::StringRef at_start;        ///< On clang's own code.
  llvm::StringRef after_inlining;  ///< Before the late loop passes. Not at -O0.
  llvm::StringRef at_end;
};

}  // namespace cohort::plugin
