#include "front_end/cpu_pass.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>

#include "common/device_code.hpp"
#include "front_end/shared_declarations.hpp"

namespace cohort::plugin {
namespace {

constexpr llvm::StringLiteral device_macro = "__SYCL_DEVICE_ONLY__";
// Macros that a precompiled header carries. The first is defined at the start of its source.
constexpr llvm::StringLiteral precompiled_start = "__cohort_precompiled";
constexpr llvm::StringLiteral precompiled_mention = "__cohort_precompiled_device_code";

const clang::MacroInfo* find_macro(clang::Preprocessor& preprocessor, llvm::StringRef name) {
  return preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
}

/// Any way of testing a macro enters its name in the table. Cohort's own headers take care not to.
bool mentions_device_macro(clang::Preprocessor& preprocessor) {
  const clang::IdentifierTable& names = preprocessor.getIdentifierTable();
  return names.find(device_macro) != names.end() || find_macro(preprocessor, precompiled_mention) != nullptr;
}

/// A precompiled header has seen only the host's side of each #if, so its source is read instead.
void replace_precompiled_header(clang::PreprocessorOptions& options, clang::CompilerInstance& host) {
  if (std::exchange(options.ImplicitPCHInclude, {}).empty()) return;
  const clang::MacroInfo* const start = find_macro(host.getPreprocessor(), precompiled_start);
  if (start == nullptr) return;
  const std::string source = host.getSourceManager().getFilename(start->getDefinitionLoc()).str();
  std::erase_if(options.Includes,
                [&](const std::string& each) { return llvm::sys::fs::equivalent(each, source); });
  options.Includes.insert(options.Includes.begin(), source);
}

std::shared_ptr<clang::CompilerInvocation> invocation_like(clang::CompilerInstance& host,
                                                           llvm::ArrayRef<std::string> macros) {
  auto invocation = std::make_shared<clang::CompilerInvocation>(host.getInvocation());
  clang::PreprocessorOptions& preprocessing = invocation->getPreprocessorOpts();
  preprocessing.addMacroDef(device_macro);
  preprocessing.addMacroDef("SYCL_EXTERNAL=__attribute__((cohort_external))");
  for (llvm::StringRef each : macros) {
    const bool removes = each.starts_with("-U");
    preprocessing.Macros.emplace_back(each.drop_front(2), removes);
  }
  replace_precompiled_header(preprocessing, host);

  clang::FrontendOptions& front_end = invocation->getFrontendOpts();
  const clang::SourceManager& sources = host.getSourceManager();
  const clang::FrontendInputFile input = front_end.Inputs.front();
  if (input.isFile() && input.getFile() == "-")
    front_end.Inputs = {{sources.getBufferOrFake(sources.getMainFileID()), input.getKind()}};
  front_end.PluginArgs.clear();
  front_end.DisableFree = false;
  front_end.ShowStats = false;
  front_end.StatsFile.clear();

  // The host's pass writes every file and every warning, and its counters are those of a profile.
  invocation->getDependencyOutputOpts() = {};
  clang::DiagnosticOptions& messages = invocation->getDiagnosticOpts();
  messages.IgnoreWarnings = true;
  messages.ShowCarets = false;  // Or it prints a count of its errors.
  messages.DiagnosticSerializationFile.clear();
  invocation->getHeaderSearchOpts().Verbose = false;
  clang::CodeGenOptions& code = invocation->getCodeGenOpts();
  code.DisableLLVMPasses = true;
  code.OptRecordFile.clear();
  code.CoverageNotesFile.clear();
  code.CoverageDataFile.clear();
  code.CoverageMapping = false;
  code.setProfileInstr(llvm::driver::ProfileInstrKind::ProfileNone);
  return invocation;
}

class first_error : public clang::DiagnosticConsumer {
 public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& said) override {
    DiagnosticConsumer::HandleDiagnostic(level, said);
    if (level < clang::DiagnosticsEngine::Error || !text.empty()) return;
    if (said.getLocation().isValid()) {
      const clang::SourceManager& sources = said.getSourceManager();
      text = sources.getFileLoc(said.getLocation()).printToString(sources) + ": ";
    }
    said.FormatDiagnostic(text);
  }

  llvm::SmallString<128> text;
};

class record_lister : public clang::ASTConsumer {
 public:
  explicit record_lister(kernel_list& kernels) : kernels_(kernels) {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (context.getDiagnostics().hasErrorOccurred()) return;
    kernel_describer describer(context);
    for (clang::VarTemplateSpecializationDecl* const record : kernel_records(context)) {
      const listed_kernel& kernel = kernels_.emplace_back(describer.describe(entry_of(*record)));
      add_annotation(*record, (device_code::kernel_annotation + " " + kernel.symbol).str());
    }
  }

 private:
  kernel_list& kernels_;
};

class cpu_pass : public clang::EmitLLVMOnlyAction {
 public:
  kernel_list kernels;

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef source) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> in_turn;
    in_turn.push_back(std::make_unique<record_lister>(kernels));
    in_turn.push_back(EmitLLVMOnlyAction::CreateASTConsumer(compiler, source));
    if (in_turn.back() == nullptr) return nullptr;
    return std::make_unique<clang::MultiplexConsumer>(std::move(in_turn));
  }
};

/// The host's dependency file lists the headers that only this pass reads.
class dependency_forwarder : public clang::DependencyCollector {
 public:
  explicit dependency_forwarder(clang::CompilerInstance& host) : host_(host) {}

  bool needSystemDependencies() override { return true; }
  bool sawDependency(llvm::StringRef file, bool from_module, bool is_system, bool is_module,
                     bool is_missing) override {
    for (const auto& each : host_.getDependencyCollectors())
      each->maybeAddDependency(file, from_module, is_system, is_module, is_missing);
    return false;
  }

 private:
  clang::CompilerInstance& host_;
};

void hand_to_host(const llvm::Module& code, clang::CompilerInstance& host) {
  std::string text = device_code::module_annotation.str() + ' ';
  llvm::raw_string_ostream out(text);
  llvm::WriteBitcodeToFile(code, out);

  clang::ASTContext& context = host.getASTContext();
  auto* const carrier = clang::VarDecl::Create(context, context.getTranslationUnitDecl(), {}, {},
                                               &context.Idents.get("__cohort_cpu_pass"), context.CharTy,
                                               nullptr, clang::SC_None);
  add_annotation(*carrier, text);
  host.getASTConsumer().HandleTopLevelDecl(clang::DeclGroupRef(carrier));
}

}  // namespace

void note_in_precompiled_header(clang::CompilerInstance& host) {
  clang::Preprocessor& preprocessor = host.getPreprocessor();
  const clang::SourceManager& sources = host.getSourceManager();
  const auto define = [&](llvm::StringRef name) {
    preprocessor.appendDefMacroDirective(
        preprocessor.getIdentifierInfo(name),
        preprocessor.AllocateMacroInfo(sources.getLocForStartOfFile(sources.getMainFileID())));
  };
  if (mentions_device_macro(preprocessor)) define(precompiled_mention);
  define(precompiled_start);
}

bool needs_cpu_pass(clang::CompilerInstance& host, bool has_kernels) {
  using namespace clang::frontend;
  clang::Preprocessor& preprocessor = host.getPreprocessor();
  const bool makes_code =
      llvm::is_contained({EmitAssembly, EmitBC, EmitLLVM, EmitObj}, host.getFrontendOpts().ProgramAction);
  if (!makes_code || !mentions_device_macro(preprocessor) || preprocessor.isMacroDefined(device_macro))
    return false;
  const clang::MacroInfo* const external = find_macro(preprocessor, "SYCL_EXTERNAL");
  return has_kernels || (external != nullptr && external->isUsed());
}

llvm::Expected<kernel_list> run_cpu_pass(clang::CompilerInstance& host, llvm::ArrayRef<std::string> macros) {
  first_error failure;
  cpu_pass action;
  {
    clang::CompilerInstance compiler(invocation_like(host, macros), host.getPCHContainerOperations());
    compiler.setVirtualFileSystem(host.getVirtualFileSystemPtr());
    compiler.createDiagnostics(&failure, /*ShouldOwnClient=*/false);
    compiler.addDependencyCollector(std::make_shared<dependency_forwarder>(host));
    if (!compiler.ExecuteAction(action)) return llvm::createStringError(failure.text);
  }
  hand_to_host(*action.takeModule(), host);
  return std::move(action.kernels);
}

}  // namespace cohort::plugin
