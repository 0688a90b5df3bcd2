// A load cannot start before an earlier store that might reach the same place, and a kernel cannot know that
// its captured pointers lead to different arrays. The runtime can. So such a kernel gets a twin in which what
// it only reads is constant, and a launch takes the twin if no allocation is both read and written.
#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <set>

#include "common/roles.hpp"
#include "gpu/fix_roundings.hpp"
#include "gpu/memory_use.hpp"
#include "gpu/passes.hpp"

namespace cohort::plugin::gpu {
namespace {

using llvm::Function;
using llvm::Instruction;
using llvm::LoadInst;
using offsets = std::set<std::int64_t>;

/// Beyond this many instructions, a twin costs too much compile time.
constexpr unsigned largest_twin = 8'000;

class captured_pointers {
 public:
  captured_pointers(Function& kernel, const target_info& gpu) : kernel_(kernel), gpu_(gpu) {}

  /// False unless all that the kernel writes is known.
  bool find_writes() {
    for (const Instruction& each : llvm::instructions(kernel_)) {
      if (!has_effect_on_memory(each)) continue;
      const llvm::Value* const address = written_address(each);
      if (address == nullptr || !add_captures(*address, written)) return false;
      // After these, the kernel may read what another kernel or the host has written meanwhile.
      const bool acquires = assembly_role_of(each) == assembly_role::atomic
                                ? gpu_.acquires(each)
                                : each.isAtomic() || each.isVolatile();
      if (acquires && may_be_global(*address)) return false;
    }
    return true;
  }

  void find_reads() {
    for (Instruction& each : llvm::instructions(kernel_)) {
      auto* const load = llvm::dyn_cast<LoadInst>(&each);
      offsets through;
      if (load == nullptr || !load->isSimple() || load->hasMetadata(llvm::LLVMContext::MD_invariant_load) ||
          !is_only_captured(*load->getPointerOperand()) ||
          !add_captures(*load->getPointerOperand(), through) ||
          llvm::any_of(through, [&](std::int64_t offset) { return written.contains(offset); }))
        continue;
      read.merge(through);
      loads.insert(load);
    }
  }

  bool has_read_after_write() const {
    llvm::df_iterator_default_set<const llvm::BasicBlock*> after_write;
    const auto is_read = [&](const Instruction& each) { return loads.contains(&each); };
    for (const llvm::BasicBlock& block : kernel_) {
      const auto write = llvm::find_if(block, may_write_global_memory);
      if (write == block.end()) continue;
      if (std::any_of(write, block.end(), is_read)) return true;
      for (const llvm::BasicBlock* const next : llvm::successors(&block)) {
        for (const llvm::BasicBlock* const later : llvm::depth_first_ext(next, after_write)) {
          if (llvm::any_of(*later, is_read)) return true;
        }
      }
    }
    return false;
  }

  offsets read;
  offsets written;
  llvm::SmallPtrSet<const Instruction*, 16> loads;  ///< Those through the pointers that are only read.

 private:
  /// The parameter that the pointer is loaded from, if any.
  const llvm::Value* parameter_of(const llvm::Value* pointer, std::int64_t& offset) const {
    if (const auto* const cast = llvm::dyn_cast<llvm::IntToPtrInst>(pointer)) pointer = cast->getOperand(0);
    const auto* const load = llvm::dyn_cast<LoadInst>(pointer);
    const llvm::DataLayout& layout = kernel_.getDataLayout();
    if (load == nullptr || layout.getTypeStoreSize(load->getType()) != sizeof(void*)) return nullptr;
    return llvm::GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, layout);
  }

  bool is_only_captured(const llvm::Value& address) const {
    llvm::SmallVector<const llvm::Value*> origins;
    llvm::getUnderlyingObjects(&address, origins, nullptr, 0);
    std::int64_t offset = 0;
    return llvm::all_of(origins, [&](auto* each) { return parameter_of(each, offset) == kernel_.getArg(1); });
  }

  /// False if the address may come from anything but a capture, a variable or the runtime's own memory.
  bool add_captures(const llvm::Value& address, offsets& found) const {
    for (const llvm::Value* const origin : global_origins(address)) {
      std::int64_t offset = 0;
      const llvm::Value* const parameter = parameter_of(origin, offset);
      if (parameter == kernel_.getArg(1)) {
        found.insert(offset);
      } else if (parameter != kernel_.getArg(0)) {
        return false;
      }
    }
    return true;
  }

  Function& kernel_;
  const target_info& gpu_;
};

void add_twin(Function& kernel, const captured_pointers& pointers) {
  fix_roundings(kernel);
  llvm::ValueToValueMapTy copy_of;
  Function* const twin = llvm::CloneFunction(&kernel, copy_of);
  twin->setName(kernel.getName() + target::disjoint_suffix);
  kernel.addFnAttr(read_pointers_attribute, listed(pointers.read));
  kernel.addFnAttr(written_pointers_attribute, listed(pointers.written));

  // With a scope too, so that a sum in memory can stay in a register across these loads.
  llvm::LLVMContext& context = kernel.getContext();
  llvm::MDBuilder builder(context);
  llvm::MDNode* const scope = llvm::MDNode::get(
      context, builder.createAnonymousAliasScope(builder.createAnonymousAliasScopeDomain()));
  for (const Instruction& original : llvm::instructions(kernel)) {
    if (!llvm::isa<LoadInst, llvm::StoreInst>(original)) continue;
    auto* const copy = llvm::cast<Instruction>(copy_of[&original]);
    const bool is_constant = pointers.loads.contains(&original);
    if (!is_constant && !llvm::isa<llvm::StoreInst>(original)) continue;
    if (is_constant) copy->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(context, {}));
    const unsigned kind = is_constant ? llvm::LLVMContext::MD_alias_scope : llvm::LLVMContext::MD_noalias;
    copy->setMetadata(kind, llvm::MDNode::concatenate(copy->getMetadata(kind), scope));
  }
}

}  // namespace

void add_disjoint_twins(llvm::Module& module, const target_info& gpu) {
  llvm::SmallVector<Function*> kernels;
  for (Function& each : module) {
    if (each.hasKernelCallingConv() && each.arg_size() == 2 && each.getArg(1)->onlyReadsMemory() &&
        !each.hasOptSize() && each.getInstructionCount() <= largest_twin)
      kernels.push_back(&each);
  }
  for (Function* const kernel : kernels) {
    captured_pointers pointers(*kernel, gpu);
    if (!pointers.find_writes() || pointers.written.size() > target::max_written_pointers) continue;
    pointers.find_reads();
    // A twin's loads need no fence before another work-group's stores.
    const bool orders_cluster = !calls_with(*kernel, assembly_role::cluster_order).empty();
    if (pointers.has_read_after_write() || (orders_cluster && !pointers.loads.empty()))
      add_twin(*kernel, pointers);
  }
}

}  // namespace cohort::plugin::gpu
