// clang gives SPIR-V's generic pointers the address space 4, and casts every variable's address to it. All
// other passes expect a GPU whose generic space is 0. So the module has that form from the first pass to the
// last.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include "common/calls.hpp"
#include "gpu/spirv/built_ins.hpp"
#include "gpu/spirv/passes.hpp"

namespace cohort::plugin::gpu::spirv {
namespace {

using namespace llvm;

struct space_change {
  unsigned (*of_pointer)(unsigned space);
  unsigned (*of_variable)(unsigned space);
};

/// Gives every value of a module its new type. A private variable stays in space 0, with a cast.
class space_mapper final : ValueMapTypeRemapper, ValueMaterializer {
 public:
  space_mapper(Module& module, space_change change) : module_(module), change_(change) {}

  void run() {
    for (GlobalAlias& alias : make_early_inc_range(module_.aliases())) {
      alias.replaceAllUsesWith(alias.getAliasee());
      alias.eraseFromParent();
    }
    std::vector<std::pair<GlobalVariable*, GlobalVariable*>> variables;
    for (GlobalVariable* const each : to_vector(make_pointer_range(module_.globals())))
      variables.emplace_back(each, replace(*each));
    for (Function* const each : to_vector(make_pointer_range(module_))) replace(*each);
    for (const auto& [old, fresh] : variables) {
      if (old->hasInitializer()) fresh->setInitializer(mapped(*old->getInitializer()));
    }
    for (Function& each : module_) {
      if (!each.isDeclaration()) remap_body(each);
    }
    values_.clear();
    for (const auto& [old, fresh] : variables) old->setInitializer(nullptr);
    for (GlobalValue* const each : replaced_) {
      each->removeDeadConstantUsers();
      each->replaceAllUsesWith(PoisonValue::get(each->getType()));
      each->eraseFromParent();
    }
  }

 private:
  static constexpr auto flags =
      static_cast<RemapFlags>(unsigned{RF_NoModuleLevelChanges} | RF_IgnoreMissingLocals);

  Constant* mapped(const Constant& old) { return MapValue(&old, values_, flags, this, this); }

  Type* remapType(Type* old) override {
    if (Type* const known = types_.lookup(old)) return known;
    Type* const fresh = new_type_for(old);
    types_[fresh] = fresh;
    return types_[old] = fresh;
  }

  Type* new_type_for(Type* old) {
    LLVMContext& context = old->getContext();
    if (old->isPointerTy())
      return PointerType::get(context, change_.of_pointer(old->getPointerAddressSpace()));
    const auto parts = to_vector(map_range(old->subtypes(), [&](Type* each) { return remapType(each); }));
    if (equal(parts, old->subtypes())) return old;
    if (old->isArrayTy()) return ArrayType::get(parts[0], old->getArrayNumElements());
    if (const auto* const vector = dyn_cast<VectorType>(old)) return VectorType::get(parts[0], vector);
    if (old->isFunctionTy())
      return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), old->isFunctionVarArg());
    auto* const record = cast<StructType>(old);
    if (record->isLiteral()) return StructType::get(context, parts, record->isPacked());
    const std::string name = record->getName().str();
    record->setName("");
    return StructType::create(context, parts, name, record->isPacked());
  }

  Value* materialize(Value* old) override {
    const auto* const constant = dyn_cast<ConstantExpr>(old);
    if (constant == nullptr || constant->getOpcode() != Instruction::AddrSpaceCast) return nullptr;
    return ConstantExpr::getPointerBitCastOrAddrSpaceCast(mapped(*constant->getOperand(0)),
                                                          remapType(old->getType()));
  }

  GlobalVariable* replace(GlobalVariable& old) {
    auto* const fresh = new GlobalVariable(module_, remapType(old.getValueType()), old.isConstant(),
                                           old.getLinkage(), nullptr, "", &old, old.getThreadLocalMode(),
                                           change_.of_variable(old.getAddressSpace()));
    fresh->copyAttributesFrom(&old);
    take_place_of(old, *fresh);
    values_[&old] = ConstantExpr::getPointerBitCastOrAddrSpaceCast(fresh, remapType(old.getType()));
    return fresh;
  }

  void take_place_of(GlobalObject& old, GlobalObject& fresh) {
    fresh.takeName(&old);
    fresh.setComdat(old.getComdat());
    fresh.copyMetadata(&old, 0);
    replaced_.push_back(&old);
  }

  void replace(Function& old) {
    auto* const type = cast<FunctionType>(remapType(old.getFunctionType()));
    if (old.isIntrinsic()) {
      SmallVector<Type*> overloads;
      if (type == old.getFunctionType() ||
          !Intrinsic::getIntrinsicSignature(old.getIntrinsicID(), type, overloads))
        return;
      values_[&old] = Intrinsic::getOrInsertDeclaration(&module_, old.getIntrinsicID(), overloads);
      replaced_.push_back(&old);
      return;
    }
    SmallVector<Type*> parameters(type->params());
    for (const Argument& each : old.args()) {
      if (each.hasByValAttr())
        parameters[each.getArgNo()] = PointerType::get(old.getContext(), private_space);
    }
    Function* const fresh =
        Function::Create(FunctionType::get(type->getReturnType(), parameters, type->isVarArg()),
                         old.getLinkage(), 0, "", &module_);
    fresh->copyAttributesFrom(&old);
    take_place_of(old, *fresh);
    values_[&old] = fresh;
    fresh->splice(fresh->begin(), &old);
    for (auto [before, after] : zip(old.args(), fresh->args())) {
      values_[&before] = &after;
      for (const Attribute::AttrKind kind : {Attribute::ByVal, Attribute::StructRet, Attribute::ByRef}) {
        if (!before.hasAttribute(kind)) continue;
        after.removeAttr(kind);
        after.addAttr(
            Attribute::get(old.getContext(), kind, remapType(before.getAttribute(kind).getValueAsType())));
      }
    }
  }

  void remap_body(Function& function) {
    for (Instruction& each : instructions(function)) {
      RemapInstruction(&each, values_, flags, this, this);
      each.dropDbgRecords();
    }
    for (Instruction& each : make_early_inc_range(instructions(function))) {
      if (isa<AddrSpaceCastInst>(each) && each.getType() == each.getOperand(0)->getType()) {
        each.replaceAllUsesWith(each.getOperand(0));
        each.eraseFromParent();
      }
    }
    if (change_.of_pointer(private_space) == private_space) return;
    BasicBlock& entry = function.getEntryBlock();
    const BasicBlock::iterator start = entry.getFirstNonPHIOrDbgOrAlloca();
    for (Argument& each : function.args()) {
      if (each.hasByValAttr()) keep_private(each, start);
    }
    for (Instruction& each : make_range(entry.begin(), start)) {
      if (isa<AllocaInst>(each)) keep_private(each, start);
    }
  }

  static void keep_private(Value& variable, BasicBlock::iterator place) {
    const auto uses = to_vector(make_pointer_range(variable.uses()));
    variable.mutateType(PointerType::get(variable.getContext(), private_space));
    auto* const generic =
        new AddrSpaceCastInst(&variable, PointerType::get(variable.getContext(), generic_space), "", place);
    for (Use* const each : uses) each->set(generic);
  }

  Module& module_;
  space_change change_;
  DenseMap<Type*, Type*> types_;
  ValueToValueMapTy values_;
  std::vector<GlobalValue*> replaced_;
};

/// Only the host can have made a pointer that a kernel reads from its parameters.
void mark_captured_pointers(Function& kernel) {
  const auto is_of_parameter = [](const Value* value) {
    const auto* const load = dyn_cast<LoadInst>(value);
    const auto* const parameter =
        load != nullptr ? dyn_cast<Argument>(getUnderlyingObject(load->getPointerOperand())) : nullptr;
    return parameter != nullptr && parameter->hasByValAttr() && parameter->onlyReadsMemory();
  };
  for (Instruction* const each : to_vector(make_pointer_range(instructions(kernel)))) {
    const bool is_cast = isa<IntToPtrInst>(each);
    if (!each->getType()->isPointerTy() || !is_of_parameter(is_cast ? each->getOperand(0) : each)) continue;
    IRBuilder<> builder(each);
    Value* const bits = is_cast ? each->getOperand(0)
                                : builder.CreateAlignedLoad(builder.getInt64Ty(), each->getOperand(0),
                                                            cast<LoadInst>(each)->getAlign());
    each->replaceAllUsesWith(builder.CreateAddrSpaceCast(
        builder.CreateIntToPtr(bits, builder.getPtrTy(global_space)), each->getType()));
    each->eraseFromParent();
  }
}

/// Intel's GPU compiler lacks the instruction that tells a pointer's kind of memory, but has casts that may
/// fail.
void ask_spaces_by_casts(Function& unit) {
  enum : unsigned { workgroup = 4, cross_workgroup = 5, in_local = 0x100, in_global = 0x200 };
  for (Instruction& each : make_early_inc_range(instructions(unit))) {
    if (callee_of(each) == nullptr || !is_built_in(*callee_of(each), "GenericPtrMemSemantics")) continue;
    IRBuilder<> b(&each);
    // It has them only for bytes, and the back end takes the type from the last step, unless that is zero.
    Value* const before = b.CreateSub(b.CreatePtrToInt(each.getOperand(0), b.getInt64Ty()), b.getInt64(1));
    Value* const bytes = b.CreatePtrAdd(b.CreateIntToPtr(before, b.getPtrTy(generic_space)), b.getInt64(1));
    const auto answer = [&](const char* name, unsigned space, unsigned storage, unsigned if_so) {
      Value* const cast = call_built_in(b, Twine("__spirv_GenericCastToPtrExplicit_To") + name,
                                        b.getPtrTy(space), {bytes, b.getInt32(storage)}, b.getInt8Ty());
      return b.CreateSelect(b.CreateIsNull(b.CreatePtrToInt(cast, b.getInt64Ty())), b.getInt32(0),
                            b.getInt32(if_so));
    };
    Value* const local = answer("Local", local_space, workgroup, in_local);
    each.replaceAllUsesWith(b.CreateOr(local, answer("Global", global_space, cross_workgroup, in_global)));
    each.eraseFromParent();
  }
}

}  // namespace

void flatten_address_spaces(Module& module) {
  constexpr auto flat = [](unsigned space) { return space == local_space ? space : 0U; };
  space_mapper(module, {flat, flat}).run();
}

PreservedAnalyses restore_address_spaces(Module& module, ModuleAnalysisManager& analyses,
                                         const pipeline_settings&) {
  FunctionAnalysisManager& of_functions = function_analyses(module, analyses);
  of_functions.clear();
  space_mapper(module,
               {.of_pointer = [](unsigned space) { return space == 0 ? unsigned{generic_space} : space; },
                .of_variable = [](unsigned space) { return space == 0 ? unsigned{global_space} : space; }})
      .run();
  for (Function* each : to_vector(make_pointer_range(module))) {
    if (each->isDeclaration()) continue;
    if (each->hasKernelCallingConv()) {
      mark_captured_pointers(*each);
      each = &with_large_captures_in_memory(*each);
    }
    InferAddressSpacesPass(generic_space).run(*each, of_functions);
    ask_spaces_by_casts(*each);
  }
  return PreservedAnalyses::none();
}

}  // namespace cohort::plugin::gpu::spirv
