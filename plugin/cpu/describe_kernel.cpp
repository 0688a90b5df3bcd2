// Writes the tables of include/cohort/target/cpu/compiled_kernel.hpp, field by field.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <cohort/target/cpu/compiled_kernel.hpp>

#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

static_assert(offsetof(target::compiled_stop, kind) == 3 * sizeof(void*));
static_assert(offsetof(target::compiled_kernel, needs_avx2) == 2 * sizeof(void*) + 11);

/// In the record's comdat, so that the linker drops it with a repeated record.
Constant* define_table(GlobalVariable& owner, Constant* contents) {
  auto* const table = new GlobalVariable(*owner.getParent(), contents->getType(), true,
                                         GlobalValue::PrivateLinkage, contents, "cohort.compiled");
  table->setComdat(owner.getComdat());
  return table;
}

}  // namespace

Constant* describe_kernel(GlobalVariable& owner, ArrayRef<region> regions, const variant& form,
                          const frame_layout& frame, Constant* next) {
  IRBuilder<> b(owner.getContext());
  const auto or_null = [&](Constant* pointer) {
    return pointer != nullptr ? pointer : Constant::getNullValue(b.getPtrTy());
  };
  SmallVector<Constant*> stops;
  for (const region& each : regions) {
    Function* const code = each.function->isDeclaration() ? nullptr : each.function;
    if (code != nullptr) code->setComdat(owner.getComdat());
    stops.push_back(ConstantStruct::getAnon({or_null(code), or_null(each.resolver), or_null(each.site),
                                             each.kind != nullptr ? each.kind : b.getInt32(0)}));
  }
  Constant* const stop_table =
      define_table(owner, ConstantArray::get(ArrayType::get(stops.front()->getType(), stops.size()), stops));
  return define_table(owner,
                      ConstantStruct::getAnon(
                          {or_null(next), stop_table, b.getInt32(static_cast<std::uint32_t>(frame.bytes())),
                           b.getInt32(form.lanes), b.getInt8(form.is_sub_group), b.getInt8(form.stays_in_row),
                           b.getInt8(form.is_regular), b.getInt8(form.needs_avx2)}));
}

}  // namespace cohort::plugin::cpu
