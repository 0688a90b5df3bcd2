// Makes the host's pass and the GPU's agree on a file's kernels.
//
// The GPU's pass gives each kernel a symbol and saves its list. The host's pass reads one list for each
// architecture, and annotates each kernel's record with its symbol and how its captures are to be arranged. A
// kernel that cannot be paired is an error at its line.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/SYCLKernelInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

#include <cohort/abi.hpp>

#include "kernel_pairing.hpp"
#include "paired_code.hpp"

namespace cohort::plugin {
namespace {

/// Such as {"sycl", "detail", "record_of"}. Null if the file does not have it.
template <class Declaration>
Declaration* find_declaration(clang::ASTContext& context, llvm::ArrayRef<llvm::StringRef> path) {
  const clang::DeclContext* scope = context.getTranslationUnitDecl();
  for (const llvm::StringRef name : path.drop_back()) {
    scope = scope->lookup(&context.Idents.get(name)).find_first<clang::NamespaceDecl>();
    if (scope == nullptr) return nullptr;
  }
  return scope->lookup(&context.Idents.get(path.back())).template find_first<Declaration>();
}

bool are_headers_of_this_release(clang::ASTContext& context) {
  const auto* const version = find_declaration<clang::VarDecl>(context, {"cohort", "target", "abi_version"});
  return version != nullptr && version->evaluateValue()->getInt() == COHORT_ABI;
}

void list_gpu_kernels(clang::ASTContext& context, llvm::StringRef path) {
  kernel_list kernels;
  kernel_describer describer(context);
  auto* const entries =
      find_declaration<clang::FunctionTemplateDecl>(context, {"cohort", "target", "gpu_entry"});
  for (const clang::FunctionDecl* const function : entries != nullptr
                                                       ? llvm::to_vector(entries->specializations())
                                                       : llvm::SmallVector<clang::FunctionDecl*>{}) {
    if (!function->isDefined()) continue;
    const clang::QualType entry = function->getTemplateSpecializationArgs()->get(0).getAsType();
    const std::string& symbol = kernels.emplace_back(describer.describe(entry)).symbol;
    // clang has no setter, and emits the kernel only after this.
    const clang::QualType name = function->getAttr<clang::SYCLKernelEntryPointAttr>()->getKernelName();
    const_cast<std::string&>(context.getSYCLKernelInfo(name).GetKernelName()) = symbol;
  }
  if (llvm::Error failure = save(kernels, path))
    report_error(context, {}, llvm::toString(std::move(failure)));
}

/// `twins` has one for each architecture.
llvm::Error complete_record(clang::VarDecl& record, const listed_kernel& on_host,
                            llvm::ArrayRef<const listed_kernel*> twins) {
  if (llvm::is_contained(twins, nullptr)) {
    return llvm::createStringError(
        "the GPU's pass does not see this kernel launched, or sees it with other template arguments. Keep "
        "the "
        "launch and its types outside any #if on __SYCL_DEVICE_ONLY__, and put the #if inside the kernel (or "
        "build "
        "with --gpu=none)");
  }
  const listed_kernel& on_gpu = *twins.front();
  const auto is_alike = [&](const listed_kernel* other) {
    return other->symbol == on_gpu.symbol && other->bytes == on_gpu.bytes && other->values == on_gpu.values;
  };
  if (!llvm::all_of(twins, is_alike)) {
    return llvm::createStringError(
        "this kernel or its captures differ between GPU architectures. Name its captures in the lambda's "
        "capture "
        "list, and keep any #if on the architecture inside its body");
  }
  llvm::Expected<std::vector<capture_move>> moves = plan_moves(on_host, on_gpu);
  if (!moves) return moves.takeError();
  if (!moves->empty() || on_gpu.bytes > on_host.bytes) moves->push_back({0, on_gpu.bytes, 0});
  const paired_code code{on_gpu.symbol, std::move(*moves)};
  record.addAttr(clang::AnnotateAttr::CreateImplicit(
      record.getASTContext(), code.as_annotation(target::image_format::cuda_fatbin), nullptr, 0));
  return llvm::Error::success();
}

void match_host_kernels(clang::ASTContext& context, clang::VarTemplateDecl& record_of,
                        llvm::ArrayRef<std::string> paths) {
  std::vector<clang::VarTemplateSpecializationDecl*> records;
  kernel_list on_host;
  kernel_describer describer(context);
  for (clang::VarTemplateSpecializationDecl* const record : llvm::to_vector(record_of.specializations())) {
    if (!record->hasInit()) continue;
    records.push_back(record);
    on_host.push_back(describer.describe(record->getTemplateArgs()[0].getAsType()));
  }

  std::vector<kernel_list> on_gpus;
  on_gpus.reserve(paths.size());
  std::vector<llvm::SmallVector<const listed_kernel*>> twins(on_host.size());
  for (const std::string& path : paths) {
    llvm::Expected<kernel_list> loaded = load_kernel_list(path);
    if (!loaded) return report_error(context, {}, llvm::toString(loaded.takeError()));
    const auto found = find_twins(on_host, on_gpus.emplace_back(std::move(*loaded)));
    for (std::size_t i = 0; i < found.size(); ++i) twins[i].push_back(found[i]);
  }
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (llvm::Error failure = complete_record(*records[i], on_host[i], twins[i]))
      report_kernel(records[i]->getTemplateArgs()[0].getAsType(), llvm::toString(std::move(failure)));
  }
}

class kernel_matcher : public clang::ASTConsumer {
 public:
  explicit kernel_matcher(std::vector<std::string> lists) : lists_(std::move(lists)) {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (context.getDiagnostics().hasErrorOccurred()) return;
    auto* const record_of =
        find_declaration<clang::VarTemplateDecl>(context, {"sycl", "detail", "record_of"});
    if (record_of != nullptr && !are_headers_of_this_release(context)) {
      return report_error(
          context, record_of->getLocation(),
          "these headers are of another release of Cohort than this cohort++. Remove the -I that "
          "finds them");
    }
    if (lists_.empty()) return;
    if (context.getLangOpts().SYCLIsDevice) return list_gpu_kernels(context, lists_.front());
    if (record_of != nullptr) match_host_kernels(context, *record_of, lists_);
  }

 private:
  std::vector<std::string> lists_;
};

/// Its arguments are pairs: a source file, and a list of its kernels.
class matching_action : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&,
                                                        llvm::StringRef source) override {
    std::vector<std::string> lists;
    for (std::size_t i = 0; i + 1 < arguments_.size(); i += 2) {
      if (arguments_[i] == source) lists.push_back(arguments_[i + 1]);
    }
    return std::make_unique<kernel_matcher>(std::move(lists));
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
