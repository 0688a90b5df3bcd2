// Makes the host's pass and the devices' agree on a file's kernels.
//
// The GPU's pass gives each kernel a symbol and saves its list. The host's pass reads one list for each
// architecture, and annotates each kernel's record with its symbol and how its captures are to be arranged. A
// kernel that cannot be paired is an error at its line. The CPU can do with the host's code, so there it is
// a warning.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/SYCLKernelInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <llvm/ADT/MapVector.h>

#include <cohort/abi.hpp>

#include "common/device_code.hpp"
#include "common/paired_code.hpp"
#include "front_end/cpu_pass.hpp"
#include "front_end/kernel_pairing.hpp"
#include "front_end/shared_declarations.hpp"

namespace cohort::plugin {
namespace {

/// Null unless the file has Cohort's SYCL headers, and they are not this plugin's. The earliest have no
/// version.
const clang::Decl* find_headers_of_other_release(clang::ASTContext& context) {
  // Every release must know this name, so it never changes.
  if (const auto* const version = find_shared<clang::VarDecl>(context, "abi_version"))
    return version->evaluateValue()->getInt() == target::abi_version ? nullptr : version;
  return find_shared<clang::ClassTemplateDecl>(context, COHORT_SHARED_NAME(gpu_kernel));
}

void list_gpu_kernels(clang::ASTContext& context, llvm::StringRef path) {
  kernel_list kernels;
  kernel_describer describer(context);
  auto* const names = find_shared<clang::ClassTemplateDecl>(context, COHORT_SHARED_NAME(gpu_kernel));
  for (const auto* const name : names != nullptr
                                    ? llvm::to_vector(names->specializations())
                                    : llvm::SmallVector<clang::ClassTemplateSpecializationDecl*>{}) {
    const clang::SYCLKernelInfo* const kernel = context.findSYCLKernelInfo(context.getCanonicalTagType(name));
    if (kernel == nullptr || !kernel->getKernelEntryPointDecl()->isDefined()) continue;
    const clang::QualType entry = name->getTemplateArgs()[0].getAsType();
    // clang has no setter, and emits the kernel only after this.
    const_cast<std::string&>(kernel->GetKernelName()) =
        kernels.emplace_back(describer.describe(entry)).symbol;
  }
  if (llvm::Error failure = save(kernels, path))
    report_error(context, {}, llvm::toString(std::move(failure)));
}

llvm::Error annotate_code(clang::VarDecl& record, const listed_kernel& on_host,
                          const listed_kernel& on_device, llvm::StringRef target, const std::string& device) {
  llvm::Expected<std::vector<capture_move>> moves = plan_moves(on_host, on_device, device);
  if (!moves) return moves.takeError();
  if (!moves->empty() || on_device.bytes > on_host.bytes) moves->push_back({0, on_device.bytes, 0});
  add_annotation(record, paired_code{on_device.symbol, std::move(*moves)}.as_annotation(target));
  return llvm::Error::success();
}

/// `counterparts` has one for each architecture of one target.
llvm::Error annotate_record(clang::VarDecl& record, const listed_kernel& on_host,
                            llvm::ArrayRef<const listed_kernel*> counterparts) {
  const listed_kernel& on_gpu = *counterparts.front();
  const auto is_alike = [&](const listed_kernel* other) {
    return other->symbol == on_gpu.symbol && other->bytes == on_gpu.bytes && other->values == on_gpu.values;
  };
  if (!llvm::all_of(counterparts, is_alike)) {
    return llvm::createStringError(
        "this kernel or its captures differ between GPU architectures. Name its captures in the lambda's "
        "capture list, and keep any #if on the architecture inside its body");
  }
  return annotate_code(record, on_host, on_gpu, on_gpu.triple, "GPU");
}

/// `counterparts` has one for each of the GPU's passes.
llvm::Error complete_record(clang::VarDecl& record, const listed_kernel& on_host,
                            llvm::ArrayRef<const listed_kernel*> counterparts) {
  if (llvm::is_contained(counterparts, nullptr)) {
    return llvm::createStringError(
        "the GPU's pass does not see this kernel launched, or sees it with other template arguments. Keep "
        "the launch and its types outside any #if on __SYCL_DEVICE_ONLY__, and put the #if inside the "
        "kernel (or build with --gpu=none)");
  }
  llvm::MapVector<llvm::StringRef, llvm::SmallVector<const listed_kernel*>> by_target;
  for (const listed_kernel* const each : counterparts) by_target[each->triple].push_back(each);
  for (const auto& [triple, of_target] : by_target) {
    if (llvm::Error failure = annotate_record(record, on_host, of_target)) return failure;
  }
  return llvm::Error::success();
}

using record_list = llvm::ArrayRef<clang::VarTemplateSpecializationDecl*>;

kernel_list describe_all(clang::ASTContext& context, record_list records) {
  kernel_list kernels;
  kernel_describer describer(context);
  for (const auto* const record : records) kernels.push_back(describer.describe(entry_of(*record)));
  return kernels;
}

void pair_with_gpus(clang::ASTContext& context, record_list records, llvm::ArrayRef<std::string> paths) {
  const kernel_list on_host = describe_all(context, records);
  std::vector<kernel_list> on_gpus;
  on_gpus.reserve(paths.size());
  std::vector<llvm::SmallVector<const listed_kernel*>> counterparts(on_host.size());
  for (const std::string& path : paths) {
    llvm::Expected<kernel_list> loaded = load_kernel_list(path);
    if (!loaded) return report_error(context, {}, llvm::toString(loaded.takeError()));
    const auto found = find_counterparts(on_host, on_gpus.emplace_back(std::move(*loaded)));
    for (std::size_t i = 0; i < found.size(); ++i) counterparts[i].push_back(found[i]);
  }
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (llvm::Error failure = complete_record(*records[i], on_host[i], counterparts[i]))
      report_kernel(entry_of(*records[i]), llvm::toString(std::move(failure)));
  }
}

/// -Werror leaves these warnings as they are, since the host's code is a working kernel.
void warn(clang::ASTContext& context, clang::SourceLocation place, llvm::StringRef message) {
  clang::DiagnosticsEngine& diagnostics = context.getDiagnostics();
  diagnostics.Report(place, diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Warning, "%0")) << message;
}

void pair_with_cpu(clang::CompilerInstance& host, record_list records, llvm::ArrayRef<std::string> macros) {
  clang::ASTContext& context = host.getASTContext();
  llvm::Expected<kernel_list> on_cpu = run_cpu_pass(host, macros);
  if (!on_cpu) {
    return warn(context, {},
                "on the CPU this file's kernels run as the host sees them, since it does not compile for the "
                "CPU with __SYCL_DEVICE_ONLY__: " +
                    llvm::toString(on_cpu.takeError()) +
                    ". Keep what is for a GPU under its own macro, such as __NVPTX__");
  }
  const kernel_list on_host = describe_all(context, records);
  const std::vector<const listed_kernel*> counterparts = find_counterparts(on_host, *on_cpu);
  for (std::size_t i = 0; i < records.size(); ++i) {
    llvm::Error failure =
        counterparts[i] != nullptr
            ? annotate_code(*records[i], on_host[i], *counterparts[i], device_code::target, "CPU")
            : llvm::createStringError(
                  "with that macro it is not launched, or has other template arguments. "
                  "Put the #if inside the kernel");
    if (!failure) continue;
    warn(context, users_kernel_in(entry_of(*records[i])->getAsCXXRecordDecl())->getLocation(),
         "on the CPU this kernel runs without __SYCL_DEVICE_ONLY__: " + llvm::toString(std::move(failure)));
  }
}

class kernel_matcher : public clang::ASTConsumer {
 public:
  kernel_matcher(clang::CompilerInstance& compiler, std::vector<std::string> lists,
                 std::vector<std::string> cpu_macros)
      : compiler_(compiler), lists_(std::move(lists)), cpu_macros_(std::move(cpu_macros)) {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (context.getDiagnostics().hasErrorOccurred()) return;
    if (const clang::Decl* const foreign = find_headers_of_other_release(context)) {
      return report_error(
          context, foreign->getLocation(),
          "these headers are of another release of Cohort than this cohort++. Remove the -I that "
          "finds them");
    }
    if (context.getLangOpts().SYCLIsDevice) {
      if (!lists_.empty()) list_gpu_kernels(context, lists_.front());
      return;
    }
    if (compiler_.getFrontendOpts().ProgramAction == clang::frontend::GeneratePCH)
      return note_in_precompiled_header(compiler_);
    const auto records = kernel_records(context);
    if (!lists_.empty() && !records.empty()) pair_with_gpus(context, records, lists_);
    if (!context.getDiagnostics().hasErrorOccurred() && needs_cpu_pass(compiler_, !records.empty()))
      pair_with_cpu(compiler_, records, cpu_macros_);
  }

 private:
  clang::CompilerInstance& compiler_;
  std::vector<std::string> lists_;
  std::vector<std::string> cpu_macros_;
};

/// Its arguments are pairs: a source file and a list of its kernels, or "--cpu" and an option -D or -U.
class matching_action : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef source) override {
    std::vector<std::string> lists;
    std::vector<std::string> cpu_macros;
    for (std::size_t i = 0; i + 1 < arguments_.size(); i += 2) {
      if (arguments_[i] == source) lists.push_back(arguments_[i + 1]);
      if (arguments_[i] == "--cpu") cpu_macros.push_back(arguments_[i + 1]);
    }
    return std::make_unique<kernel_matcher>(compiler, std::move(lists), std::move(cpu_macros));
  }
  bool ParseArgs(const clang::CompilerInstance&, const std::vector<std::string>& arguments) override {
    arguments_ = arguments;
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }

  std::vector<std::string> arguments_;
};

const clang::FrontendPluginRegistry::Add<matching_action> matching("cohort-kernels",
                                                                   "Pairs kernels across passes");

}  // namespace
}  // namespace cohort::plugin
