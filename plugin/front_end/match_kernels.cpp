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
#include <llvm/ADT/MapVector.h>

#include <cohort/abi.hpp>

#include "common/paired_code.hpp"
#include "common/shared_name.hpp"
#include "front_end/kernel_pairing.hpp"

namespace cohort::plugin {
namespace {

/// What namespace cohort::target has of that name. Null if the file does not have it.
template <class Declaration>
Declaration* find_shared(clang::ASTContext& context, llvm::StringRef name) {
  const clang::DeclContext* scope = context.getTranslationUnitDecl();
  for (const llvm::StringRef space : {"cohort", "target"}) {
    scope = scope->lookup(&context.Idents.get(space)).find_first<clang::NamespaceDecl>();
    if (scope == nullptr) return nullptr;
  }
  return scope->lookup(&context.Idents.get(name)).template find_first<Declaration>();
}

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
  llvm::Expected<std::vector<capture_move>> moves = plan_moves(on_host, on_gpu);
  if (!moves) return moves.takeError();
  if (!moves->empty() || on_gpu.bytes > on_host.bytes) moves->push_back({0, on_gpu.bytes, 0});
  const paired_code code{on_gpu.symbol, std::move(*moves)};
  record.addAttr(clang::AnnotateAttr::CreateImplicit(record.getASTContext(),
                                                     code.as_annotation(on_gpu.triple), nullptr, 0));
  return llvm::Error::success();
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
  std::vector<llvm::SmallVector<const listed_kernel*>> counterparts(on_host.size());
  for (const std::string& path : paths) {
    llvm::Expected<kernel_list> loaded = load_kernel_list(path);
    if (!loaded) return report_error(context, {}, llvm::toString(loaded.takeError()));
    const auto found = find_counterparts(on_host, on_gpus.emplace_back(std::move(*loaded)));
    for (std::size_t i = 0; i < found.size(); ++i) counterparts[i].push_back(found[i]);
  }
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (llvm::Error failure = complete_record(*records[i], on_host[i], counterparts[i]))
      report_kernel(records[i]->getTemplateArgs()[0].getAsType(), llvm::toString(std::move(failure)));
  }
}

class kernel_matcher : public clang::ASTConsumer {
 public:
  explicit kernel_matcher(std::vector<std::string> lists) : lists_(std::move(lists)) {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (context.getDiagnostics().hasErrorOccurred()) return;
    if (const clang::Decl* const foreign = find_headers_of_other_release(context)) {
      return report_error(
          context, foreign->getLocation(),
          "these headers are of another release of Cohort than this cohort++. Remove the -I that "
          "finds them");
    }
    if (lists_.empty()) return;
    if (context.getLangOpts().SYCLIsDevice) return list_gpu_kernels(context, lists_.front());
    if (auto* const record_of = find_shared<clang::VarTemplateDecl>(context, COHORT_SHARED_NAME(record_of)))
      match_host_kernels(context, *record_of, lists_);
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
