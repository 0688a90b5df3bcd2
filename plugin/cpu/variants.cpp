// Which forms of vector code a kernel could use.
#include <llvm/IR/InstIterator.h>

#include "cpu/markers.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

/// The greatest of that argument of begin_work_item.
unsigned declared_by(Function& flat, unsigned argument) {
  unsigned greatest = 0;
  for (const CallInst* const each : calls_of(marker::begin_work_item, flat)) {
    const auto* const value = dyn_cast<ConstantInt>(each->getArgOperand(argument));
    greatest = std::max(greatest, value != nullptr ? static_cast<unsigned>(value->getZExtValue()) : 3U);
  }
  return greatest;
}

SmallVector<variant> forms_for(Function& flat, unsigned sub_group_size, bool has_collectives) {
  const bool has_rows = declared_by(flat, 0) > 1;
  if (!has_collectives) {
    const bool has_range_rows = declared_by(flat, 1) > 1;
    return {{.lanes = has_rows ? 16U : 32U,
             .stays_in_row = has_rows,
             .stays_in_range_row = has_range_rows,
             .is_optional = true}};
  }
  const auto regular = [](variant form) { return form.stays_in_row = form.is_regular = true, form; };
  if (none_of(instructions(flat), is_of_lanes)) {
    // Tiles of 8 by 8 and of 16 by 16 are the common ones.
    if (has_rows) return {{.lanes = 8, .stays_in_row = true}, regular({.lanes = 16})};
    // Each vector costs some twenty instructions at each barrier. 64 lanes halve that, where registers are
    // wide.
    if (has_feature(flat, "+avx512f")) return {{.lanes = 32}, regular({.lanes = 32}), regular({.lanes = 64})};
    return {{.lanes = 32}, regular({.lanes = 32})};
  }
  const auto sub_group_of = [](unsigned lanes) { return variant{.lanes = lanes, .is_sub_group = true}; };
  if (sub_group_size != 0) return {sub_group_of(sub_group_size), regular(sub_group_of(sub_group_size))};
  return {sub_group_of(32), regular(sub_group_of(32)), sub_group_of(64), sub_group_of(16), sub_group_of(8)};
}

}  // namespace

SmallVector<variant> choose_variants(Function& flat, unsigned sub_group_size, bool has_collectives) {
  SmallVector<variant> forms = forms_for(flat, sub_group_size, has_collectives);
  for (variant& each : forms) each.has_vector_math = declared_by(flat, 2) != 0;
  return forms;
}

}  // namespace cohort::plugin::cpu
