// Gives each kernel with collectives its vector code, by the steps of steps.hpp.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "cpu/kernel_record.hpp"
#include "cpu/markers.hpp"
#include "cpu/passes.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

constexpr unsigned usual_sub_group_size = 32;
constexpr unsigned fewest_lanes = 4;
constexpr unsigned most_lanes = 64;

/// In instructions. Beyond this a second variant costs seconds to compile, and its gain is small beside the
/// rest.
constexpr unsigned largest_with_two_variants = 1500;

constexpr StringLiteral set_aside_attribute = "cohort-vector-code";

maybe_bailout rule_out(const kernel_record& record, bool has_markers) {
  const Function& kernel = record.run_on_cpu();
  if (kernel.hasOptNone() || !has_markers) return bailout{"it is compiled without optimisation"};
  for (const Attribute::AttrKind each : {Attribute::SanitizeAddress, Attribute::SanitizeHWAddress,
                                         Attribute::SanitizeMemory, Attribute::SanitizeThread}) {
    if (kernel.hasFnAttribute(each)) return bailout{"it is built with a sanitizer, or with --races"};
  }
  if (kernel.hasFnAttribute(Attribute::StrictFP))
    return bailout{"it is built with strict floating-point exceptions"};
  return {};
}

/// The rest of the pipeline would take long over vector code, and find nothing.
void set_aside(Function& region) {
  region.removeFnAttr(Attribute::OptimizeForSize);
  region.removeFnAttr(Attribute::MinSize);
  region.addFnAttr(Attribute::OptimizeNone);
  region.addFnAttr(set_aside_attribute);
}

bool has_rows(Function& flat) {
  return any_of(calls_of(marker::begin_work_item, flat), [](const CallInst* each) {
    const auto* const dimensions = dyn_cast<ConstantInt>(each->getArgOperand(0));
    return dimensions == nullptr || !dimensions->isOne();
  });
}

/// First the one for any work-group, and then the faster one for regular ones.
SmallVector<variant, 2> choose_variants(Function& flat, unsigned sub_group_size) {
  const bool lanes_meet = any_of(instructions(flat), [](const Instruction& each) {
    return has_members(marker_of(&each)) || marker_of(&each) == marker::active_lanes;
  });
  if (lanes_meet) {
    const unsigned lanes = sub_group_size != 0 ? sub_group_size : usual_sub_group_size;
    return {{lanes, true, false, false}, {lanes, true, true, true}};
  }
  // Tiles of 8 by 8 and of 16 by 16 are the common ones.
  if (has_rows(flat)) return {{8, false, true, false}, {16, false, true, true}};
  return {{32, false, false, false}, {32, false, true, true}};
}

class kernel_compiler {
 public:
  kernel_compiler(const Module& module, PassBuilder& builder, FunctionAnalysisManager& analyses)
      : has_markers_(has_markers(module)), passes_(builder, analyses), inliner_(passes_) {}

  void compile(const kernel_record& record) {
    if (!record.has_collectives())
      return record.remark("as a plain loop, since it has no collective in this file");
    if (const maybe_bailout found = rule_out(record, has_markers_)) return record.remark(*found);
    Function* const flat = inliner_.copy_of(record.run_on_cpu());
    if (flat == nullptr) return record.remark(replaceable_kernel());

    Constant* table = nullptr;
    maybe_bailout first_bailout;
    variant best{};
    for (variant& form : choose_variants(*flat, record.sub_group_size())) {
      if (maybe_bailout found = compile_variant(record, *flat, form, table)) {
        first_bailout = std::move(found);
      } else {
        best = form;
        if (size_ > largest_with_two_variants && (form.stays_in_row || !has_rows(*flat))) break;
      }
    }
    if (table == nullptr) return record.remark(first_bailout.value_or(bailout{}));
    record.set_compiled(table);
    const std::string lanes = std::to_string(best.lanes);
    record.remark(
        "as vector code, with " + lanes + " lanes" +
        (best.is_sub_group ? ", if sub-groups have that size" : "") +
        (first_bailout && best.is_regular ? ", if each row of a work-group is a multiple of " + lanes : ""));
    if (first_bailout && best.is_regular)
      record.remark(bailout{"with rows of any other length, " + first_bailout->why, first_bailout->where});
  }

 private:
  /// Puts the variant in front of `table`.
  maybe_bailout compile_variant(const kernel_record& record, Function& flat, variant& form,
                                Constant*& table) {
    if (form.lanes < fewest_lanes || form.lanes > most_lanes || !isPowerOf2_32(form.lanes))
      return bailout{"it asks for a sub-group size of " + std::to_string(form.lanes) +
                     ", and vector code needs 4, 8, 16, 32 or 64"};
    ValueToValueMapTy map;
    Function* const kernel = CloneFunction(&flat, map);
    frame_layout frame;
    std::vector<region> regions;
    const maybe_bailout found = vectorise(*kernel, form, frame, regions);
    passes_.erase(*kernel);
    if (!found) table = describe_kernel(record.variable(), regions, form, frame, table);
    for (const region& each : regions) {
      if (found || each.function->isDeclaration()) passes_.erase(*each.function);
    }
    return found;
  }

  maybe_bailout vectorise(Function& kernel, variant& form, frame_layout& frame,
                          std::vector<region>& regions) {
    specialise(kernel, form, inliner_, passes_);
    if (maybe_bailout found = check_legality(kernel, inliner_, passes_)) return found;
    size_ = kernel.getInstructionCount();
    isolate_stops(kernel);
    if (maybe_bailout found = place_private_memory(kernel, form.lanes, frame)) return found;
    if (maybe_bailout found = cut_into_regions(kernel, passes_, regions)) return found;
    for (const region& each : regions) {
      if (maybe_bailout found = find_spin(*each.function, passes_)) return found;
    }
    if (maybe_bailout found = widen(regions, form, frame, passes_)) return found;
    // Fibers can still run the kernel, so a fault here need not stop the build.
    std::string fault;
    raw_string_ostream to_fault(fault);
    if (any_of(regions, [&](const region& each) {
          return !each.function->isDeclaration() && verifyFunction(*each.function, &to_fault);
        }))
      return bailout{"Cohort's plugin went wrong, so please report this: " + fault};
    for (const region& each : regions) {
      if (each.function->isDeclaration()) continue;
      passes_.run(optimiser::stage::after_widening, *each.function);
      set_aside(*each.function);
    }
    return {};
  }

  bool has_markers_;
  optimiser passes_;
  flattener inliner_;
  unsigned size_ = 0;  ///< Of the last variant, as the code of one work-item.
};

}  // namespace

PreservedAnalyses compile_kernels(Module& module, ModuleAnalysisManager& analyses,
                                  const pipeline_settings& settings) {
  describe_markers(module);
  if (const auto records =
          to_vector(make_pointer_range(make_filter_range(module.globals(), kernel_record::is_one)));
      !records.empty()) {
    kernel_compiler compiler(module, settings.builder, function_analyses(module, analyses));
    for (GlobalVariable* const each : records) compiler.compile(kernel_record(*each));
  }
  remove_markers(module);
  return PreservedAnalyses::none();
}

void release_vector_code(Module& module) {
  for (Function& each : module) {
    if (each.hasFnAttribute(set_aside_attribute)) each.removeFnAttr(Attribute::OptimizeNone);
  }
}

}  // namespace cohort::plugin::cpu
