// Writes the compiled_kernel of cohort/abi.hpp, and its table of stops.
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include <cassert>
#include <cohort/abi.hpp>

#include "common/records.hpp"
#include "cpu/external_calls.hpp"
#include "cpu/screen.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

Constant* describe_stop(const region& after, GlobalVariable& owner) {
  Function* const code = after.function->isDeclaration() ? nullptr : after.function;
  if (code != nullptr) code->setComdat(owner.getComdat());
  return record_builder(owner.getContext(), sizeof(target::compiled_stop))
      .pointer(COHORT_FIELD(compiled_stop, resume), code)
      .pointer(COHORT_FIELD(compiled_stop, resolve), after.resolver)
      .pointer(COHORT_FIELD(compiled_stop, site), after.site)
      .number(COHORT_FIELD(compiled_stop, kind),
              after.kind != nullptr ? after.kind->getUniqueInteger().getZExtValue() : 0)
      .finish();
}

}  // namespace

Constant* describe_kernel(GlobalVariable& owner, ArrayRef<region> regions, const variant& form,
                          const frame_layout& frame, const function_list& externals, Constant* next) {
  assert(!regions.empty() && regions.size() <= target::max_compiled_stops && "each stop has a bit in a word");
  assert(frame.bytes() % target::frame_alignment == 0 && "the vectors' frames follow each other");
  const auto define = [&](Constant* contents) {
    return define_constant(*owner.getParent(), contents, "cohort.compiled", &owner);
  };
  SmallVector<Constant*> stops;
  for (const region& each : regions) stops.push_back(describe_stop(each, owner));
  SmallVector<Constant*> vouchers;
  for (const Function* const each : externals) vouchers.push_back(voucher_for(*each, *owner.getParent()));
  return define(record_builder(owner.getContext(), sizeof(target::compiled_kernel))
                    .pointer(COHORT_FIELD(compiled_kernel, next), next)
                    .pointer(COHORT_FIELD(compiled_kernel, stops), define(ConstantStruct::getAnon(stops)))
                    .number(COHORT_FIELD(compiled_kernel, frame_bytes), frame.bytes())
                    .number(COHORT_FIELD(compiled_kernel, lanes), form.lanes)
                    .number(COHORT_FIELD(compiled_kernel, is_sub_group), form.is_sub_group)
                    .number(COHORT_FIELD(compiled_kernel, stays_in_row), form.stays_in_row)
                    .number(COHORT_FIELD(compiled_kernel, is_regular), form.is_regular)
                    .number(COHORT_FIELD(compiled_kernel, needs_avx2), form.needs_avx2)
                    .number(COHORT_FIELD(compiled_kernel, stays_in_range_row), form.stays_in_range_row)
                    .number(COHORT_FIELD(compiled_kernel, is_optional), form.is_optional)
                    .number(COHORT_FIELD(compiled_kernel, is_screen), is_checked_build())
                    .number(COHORT_FIELD(compiled_kernel, keeps_rules), form.keeps_rules)
                    .number(COHORT_FIELD(compiled_kernel, voucher_count), vouchers.size())
                    .pointer(COHORT_FIELD(compiled_kernel, vouchers),
                             vouchers.empty() ? nullptr : define(ConstantStruct::getAnon(vouchers)))
                    .finish());
}

}  // namespace cohort::plugin::cpu
