// In the host's compiler pass: the records of cohort/abi.hpp for each image that the driver has built.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "common/annotations.hpp"
#include "common/manifest.hpp"
#include "common/paired_code.hpp"
#include "common/records.hpp"
#include "common/shared_name.hpp"
#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {
namespace {

llvm::cl::list<std::string> sources("cohort-source", llvm::cl::desc("A source file that has a GPU image"));
llvm::cl::list<std::string> image_paths("cohort-gpu-image",
                                        llvm::cl::desc("The image of the matching source"));
llvm::cl::list<std::string> architecture_lists("cohort-gpu-architectures",
                                               llvm::cl::desc("What the images that follow were built for"));

llvm::Constant* add_text(llvm::Module& module, llvm::StringRef text, llvm::GlobalVariable* owner = nullptr) {
  llvm::GlobalVariable* const variable = define_constant(
      module, llvm::ConstantDataArray::getString(module.getContext(), text), "cohort.text", owner);
  variable->setAlignment(llvm::Align(1));
  return variable;
}

/// The elements and then one of zeros, or null if there are none.
llvm::Constant* add_list(llvm::Module& module, std::vector<llvm::Constant*> elements) {
  if (elements.empty()) return nullptr;
  elements.push_back(llvm::Constant::getNullValue(elements.front()->getType()));
  return define_constant(module, llvm::ConstantStruct::getAnon(elements), "cohort.list");
}

/// An image goes by one symbol for each function that it defines. So the host's own linker finds the images
/// that a kernel needs, in archives and shared libraries too, and names a function that none defines.
std::string symbol_for(const std::string& function, std::string format) {
  llvm::replace(format, '-', '_');
  return function + ".sycl_external_gpu_code." + format;
}

llvm::Constant* list_needed_images(llvm::Module& module, const std::set<std::string>& functions,
                                   const std::string& format) {
  std::vector<llvm::Constant*> images;
  images.reserve(functions.size());
  for (const std::string& function : functions)
    images.push_back(
        module.getOrInsertGlobal(symbol_for(function, format), llvm::Type::getInt8Ty(module.getContext())));
  return add_list(module, images);
}

llvm::Constant* list_variables(llvm::Module& module, const std::set<std::string>& slots) {
  std::vector<llvm::Constant*> variables;
  for (const llvm::StringRef each : slots) {
    const auto [slot, symbol] = each.split(':');
    llvm::GlobalVariable* const variable = module.getNamedGlobal(symbol);
    if (variable == nullptr) {
      module.getContext().emitError("only the GPU's pass uses '" + llvm::demangle(symbol) +
                                    "'. Use it outside #ifdef __SYCL_DEVICE_ONLY__ as well");
      continue;
    }
    const std::uint64_t bytes = module.getDataLayout().getTypeAllocSize(variable->getValueType());
    variables.push_back(record_builder(module.getContext(), sizeof(target::image_variable))
                            .pointer(COHORT_FIELD(image_variable, slot), add_text(module, slot))
                            .pointer(COHORT_FIELD(image_variable, on_host), variable)
                            .number(COHORT_FIELD(image_variable, bytes), bytes)
                            .finish());
  }
  return add_list(module, variables);
}

llvm::Constant* list_moves(llvm::GlobalVariable& record, llvm::ArrayRef<target::capture_move> moves) {
  if (moves.empty()) return nullptr;
  llvm::SmallVector<llvm::Constant*> list;
  for (const target::capture_move& each : moves) {
    list.push_back(record_builder(record.getContext(), sizeof each)
                       .number(COHORT_FIELD(capture_move, from), each.from)
                       .number(COHORT_FIELD(capture_move, to), each.to)
                       .number(COHORT_FIELD(capture_move, bytes), each.bytes)
                       .finish());
  }
  return define_constant(*record.getParent(), llvm::ConstantStruct::getAnon(list), "cohort.moves", &record);
}

/// Of the facts that have the form "kernel:number".
std::vector<std::uint64_t> numbers_of(const std::string& kernel, const std::set<std::string>& facts) {
  std::vector<std::uint64_t> numbers;
  const std::string start = kernel + ':';
  for (auto each = facts.lower_bound(start); each != facts.end() && each->starts_with(start); ++each)
    numbers.push_back(std::stoull(each->substr(start.size())));
  return numbers;
}

llvm::Constant* list_pointers(llvm::GlobalVariable& record, const std::string& kernel,
                              manifest::names_by_kind& names) {
  using use = target::captured_pointer::use;
  const std::vector<std::uint64_t> read = numbers_of(kernel, names[manifest::reads]);
  const std::vector<std::uint64_t> written = numbers_of(kernel, names[manifest::writes]);
  if (read.empty() || written.size() > target::max_written_pointers ||
      names[manifest::no_twin].contains(kernel))
    return nullptr;
  llvm::SmallVector<llvm::Constant*> list;
  const auto add = [&](std::uint64_t offset, use kind) {
    list.push_back(record_builder(record.getContext(), sizeof(target::captured_pointer))
                       .number(COHORT_FIELD(captured_pointer, offset), offset)
                       .number(COHORT_FIELD(captured_pointer, kind), static_cast<std::uint64_t>(kind))
                       .finish());
  };
  for (const std::uint64_t offset : written) add(offset, use::written);
  for (const std::uint64_t offset : read) add(offset, use::only_read);
  add(0, use::none);
  return define_constant(*record.getParent(), llvm::ConstantStruct::getAnon(list), "cohort.pointers",
                         &record);
}

llvm::Constant* list_values(llvm::GlobalVariable& record, const std::string& kernel,
                            manifest::names_by_kind& names) {
  if (names[manifest::not_specialised].contains(kernel)) return nullptr;
  std::vector<std::uint64_t> packed = numbers_of(kernel, names[manifest::value]);
  llvm::sort(packed);
  packed.resize(std::min(packed.size(), target::max_launch_values));
  packed.push_back(0);
  llvm::SmallVector<llvm::Constant*> list;
  for (const target::launch_value each : llvm::map_range(packed, manifest::unpacked)) {
    list.push_back(record_builder(record.getContext(), sizeof each)
                       .number(COHORT_FIELD(launch_value, type), static_cast<std::uint64_t>(each.type))
                       .number(COHORT_FIELD(launch_value, parameter), each.parameter)
                       .number(COHORT_FIELD(launch_value, offset), each.offset)
                       .number(COHORT_FIELD(launch_value, bytes), each.bytes)
                       .finish());
  }
  return define_constant(*record.getParent(), llvm::ConstantStruct::getAnon(list), "cohort.values", &record);
}

llvm::Constant* list_sources(llvm::Module& module, llvm::StringRef image_path,
                             llvm::StringRef architectures) {
  std::vector<llvm::Constant*> list;
  for (const llvm::StringRef architecture : llvm::split(architectures, ',')) {
    const auto file =
        llvm::MemoryBuffer::getFile(manifest::source_path_for(image_path.str(), architecture.str()));
    if (!file || !llvm::compression::zlib::isAvailable()) continue;
    const llvm::ArrayRef<std::uint8_t> text = llvm::arrayRefFromStringRef((*file)->getBuffer());
    llvm::SmallVector<std::uint8_t> deflated;
    llvm::compression::zlib::compress(text, deflated, llvm::compression::zlib::BestSpeedCompression);
    const std::string digest = llvm::toHex(llvm::BLAKE3::hash<16>(text), true);
    list.push_back(
        record_builder(module.getContext(), sizeof(target::image_source))
            .pointer(COHORT_FIELD(image_source, architecture), add_text(module, architecture))
            .pointer(COHORT_FIELD(image_source, digest), add_text(module, digest))
            .pointer(COHORT_FIELD(image_source, deflated), add_text(module, llvm::toStringRef(deflated)))
            .number(COHORT_FIELD(image_source, deflated_bytes), deflated.size())
            .number(COHORT_FIELD(image_source, text_bytes), text.size())
            .finish());
  }
  return add_list(module, list);
}

void add_kernel_code(llvm::GlobalVariable& record, llvm::GlobalVariable& image, const paired_code& code,
                     manifest::names_by_kind& names) {
  const std::vector<std::uint64_t> lanes = numbers_of(code.symbol, names[manifest::sub_group_size]);
  llvm::Module& module = *record.getParent();
  constexpr field head = COHORT_FIELD(kernel_record, code);
  llvm::Constant* const fields =
      record_builder(module.getContext(), sizeof(target::kernel_code))
          .pointer(COHORT_FIELD(kernel_code, next), read_pointer(*record.getInitializer(), head, module))
          .pointer(COHORT_FIELD(kernel_code, image), &image)
          .pointer(COHORT_FIELD(kernel_code, symbol), add_text(module, code.symbol, &record))
          .pointer(COHORT_FIELD(kernel_code, captures), list_moves(record, code.moves))
          .pointer(COHORT_FIELD(kernel_code, loaded), nullptr)
          .pointer(COHORT_FIELD(kernel_code, run), nullptr)
          .number(COHORT_FIELD(kernel_code, sub_group_size), lanes.empty() ? 0 : lanes.front())
          .pointer(COHORT_FIELD(kernel_code, pointers), list_pointers(record, code.symbol, names))
          .pointer(COHORT_FIELD(kernel_code, values), list_values(record, code.symbol, names))
          .finish();
  llvm::GlobalVariable* const node = define_constant(module, fields, "cohort.code", &record);
  node->setConstant(false);
  write_pointer(record, head, node);
}

/// Before the program's own constructors, which may already look for a device.
void register_before_main(llvm::Module& module, llvm::GlobalVariable* image) {
  constexpr int priority = 101;
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Function* const constructor =
      llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                             llvm::GlobalValue::InternalLinkage, "cohort.register", module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", constructor));
  builder.CreateCall(module.getOrInsertFunction(COHORT_SHARED_NAME(__cohort_register_image),
                                                builder.getVoidTy(), builder.getPtrTy()),
                     image);
  builder.CreateRetVoid();
  llvm::appendToGlobalCtors(module, constructor, priority);
}

void embed_image(llvm::Module& module, llvm::StringRef image_path, llvm::StringRef architectures) {
  llvm::LLVMContext& context = module.getContext();
  const auto file = llvm::MemoryBuffer::getFile(image_path);
  if (!file) return context.emitError("cannot read " + image_path + ": " + file.getError().message());
  manifest::names_by_kind names = manifest::read(image_path.str());
  for (const char* const kind : {manifest::target, manifest::format, manifest::section}) {
    if (names[kind].size() == 1) continue;
    return context.emitError(manifest::path_for(image_path.str()) + " does not name the image's one " + kind +
                             ". Let cohort++ build the image");
  }

  const std::string& format = *names[manifest::format].begin();
  llvm::GlobalVariable* const bytes = define_constant(
      module, llvm::ConstantDataArray::getString(context, (*file)->getBuffer(), false), "cohort.data");
  bytes->setSection(*names[manifest::section].begin());
  llvm::Constant* const fields =
      record_builder(context, sizeof(target::image))
          .pointer(COHORT_FIELD(image, format), add_text(module, format))
          .pointer(COHORT_FIELD(image, data), bytes)
          .number(COHORT_FIELD(image, size), (*file)->getBufferSize())
          .pointer(COHORT_FIELD(image, architectures), add_text(module, architectures))
          .pointer(COHORT_FIELD(image, needed), list_needed_images(module, names[manifest::needs], format))
          .pointer(COHORT_FIELD(image, variables), list_variables(module, names[manifest::slot]))
          .number(COHORT_FIELD(image, has_unbounded_stack), names.contains(manifest::unbounded) ? 1 : 0)
          .pointer(COHORT_FIELD(image, sources), list_sources(module, image_path, architectures))
          .finish();
  llvm::GlobalVariable* const image = define_constant(module, fields, "cohort.image");
  image->setLinkage(llvm::GlobalValue::InternalLinkage);
  for (const std::string& function : names[manifest::defines])
    llvm::GlobalAlias::create(llvm::GlobalValue::WeakAnyLinkage, symbol_for(function, format), image);
  // So the first image of each target, which has the kernels, gets them all.
  for (const annotation& each :
       take_annotations(module, paired_code::annotation_for(*names[manifest::target].begin())))
    add_kernel_code(*llvm::cast<llvm::GlobalVariable>(each.subject), *image, paired_code::read(each.rest),
                    names);
  register_before_main(module, image);
}

llvm::StringRef architectures_before(unsigned position) {
  llvm::StringRef latest;
  for (unsigned i = 0; i < architecture_lists.size() && architecture_lists.getPosition(i) < position; ++i)
    latest = architecture_lists[i];
  return latest;
}

}  // namespace

void embed_images(llvm::Module& module) {
  for (unsigned i = 0; i < std::min(sources.size(), image_paths.size()); ++i) {
    if (sources[i] == module.getSourceFileName())
      embed_image(module, image_paths[i], architectures_before(image_paths.getPosition(i)));
  }
}

}  // namespace cohort::plugin::gpu
