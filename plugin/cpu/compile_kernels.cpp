// Gives kernels their vector code, by the steps of steps.hpp, and keeps the time for that in proportion.
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <set>

#include "common/shared_name.hpp"
#include "cpu/external_calls.hpp"
#include "cpu/kernel_record.hpp"
#include "cpu/lane_builder.hpp"
#include "cpu/markers.hpp"
#include "cpu/passes.hpp"
#include "cpu/screen.hpp"

namespace cohort::plugin::cpu {
namespace {

using namespace llvm;

constexpr unsigned fewest_lanes = 4;
constexpr unsigned most_lanes = 64;

// Sizes are in instructions of one work-item.

/// Beyond this another variant costs seconds to compile, and its gain is small beside the rest.
constexpr unsigned largest_with_more_variants = 1500;
/// Up to this, a kernel with no branch or call is one that LLVM vectorises as a plain loop.
constexpr unsigned largest_simple = 40;
/// What any variant costs besides its instructions.
constexpr unsigned effort_to_begin = 100;

cl::opt<unsigned> effort_allowed(
    "cohort-vector-effort", cl::init(20'000),
    cl::desc("How many instructions of a file may become vector code that no kernel needs in order to avoid "
             "fibers. The default is a quarter if the file is also built for a GPU"));

constexpr StringLiteral set_aside_attribute = "cohort-vector-code";

bool has_gpu_image(const Module& module) {
  return module.getFunction(COHORT_SHARED_NAME(__cohort_register_image)) != nullptr;
}

maybe_bailout rule_out(const Function& kernel, bool has_markers) {
  if (kernel.hasOptNone() || !has_markers) return bailout{"it is compiled without optimisation"};
  for (const Attribute::AttrKind each : {Attribute::SanitizeAddress, Attribute::SanitizeHWAddress,
                                         Attribute::SanitizeMemory, Attribute::SanitizeThread}) {
    if (kernel.hasFnAttribute(each) && !is_checked_build())
      return bailout{"it is built with a sanitizer, or with --races"};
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
  if (is_checked_build()) region.addFnAttr(Attribute::DisableSanitizerInstrumentation);
}

bool is_simple(const Function& kernel) {
  const auto needs_more = [](const Instruction& each) {
    const auto* const call = dyn_cast<CallInst>(&each);
    if (call == nullptr || marker_of(call) != marker::none) return each.isIntDivRem() || each.isAtomic();
    const Intrinsic::ID id = call->getIntrinsicID();
    return id == Intrinsic::not_intrinsic || id == Intrinsic::sqrt || is_library_call(id);
  };
  return kernel.size() == 1 && kernel.getInstructionCount() <= largest_simple &&
         none_of(kernel.front(), needs_more);
}

/// One kernel, and what has become of its variants so far.
struct kernel_job {
  explicit kernel_job(GlobalVariable& variable)
      : record(variable), has_collectives(record.has_collectives()) {}

  void remark() const {
    if (table == nullptr && !has_collectives) return record.remark("as a plain loop, since " + failure.why);
    if (table == nullptr) return record.remark(failure);
    const bool has_gap = made.front().is_regular;
    std::set<unsigned> lanes;
    for (const variant& each : made) lanes.insert(each.lanes);
    const std::string last = std::to_string(made.back().lanes);
    std::string how = "as vector code, with " + last + " lanes";
    if (made.front().is_sub_group) {
      std::string list = join(map_range(lanes, [](unsigned each) { return std::to_string(each); }), ", ");
      if (lanes.size() > 1) list.replace(list.rfind(", "), 2, " or ");
      how = "as vector code, with " + list + " lanes, if sub-groups have that size";
    }
    const std::string row = std::to_string(made.front().lanes);
    record.remark(how + (has_gap ? ", if each row of a work-group is a multiple of " + row : ""));
    if (has_gap) record.remark(bailout{"with rows of any other length, " + failure.why, failure.where});
  }

  kernel_record record;
  bool has_collectives;
  Function* flat = nullptr;
  SmallVector<variant> wanted;
  SmallVector<variant> made;
  unsigned size = 0;
  Constant* table = nullptr;
  bailout failure;
};

class kernel_compiler {
 public:
  kernel_compiler(const Module& module, PassBuilder& builder, FunctionAnalysisManager& analyses)
      : has_markers_(has_markers(module)),
        passes_(builder, analyses),
        inliner_(passes_),
        effort_left_(effort_allowed.getNumOccurrences() == 0 && has_gpu_image(module) ? effort_allowed / 4
                                                                                      : effort_allowed) {}

  /// Each kernel gets its first variant before any gets its second.
  void compile(std::vector<kernel_job>& jobs) {
    for (kernel_job& each : jobs) begin(each);
    for (std::size_t rank = 1;
         any_of(jobs, [&](const kernel_job& each) { return rank < each.wanted.size(); }); ++rank) {
      for (kernel_job& each : jobs) {
        if (rank < each.wanted.size() && is_worth_more(each, each.wanted[rank])) add(each, each.wanted[rank]);
      }
    }
    for (const kernel_job& each : jobs) {
      if (each.table != nullptr) each.record.set_compiled(each.table);
      each.record.look_for_polls();
      each.remark();
    }
  }

  void vouch_for(Function& external) {
    if (!is_checked_build() && !rule_out(external, true)) export_to_vector_code(external, inliner_, passes_);
  }

 private:
  void begin(kernel_job& job) {
    maybe_bailout found = rule_out(job.record.run_on_cpu(), has_markers_);
    if (!found && !job.has_collectives && effort_left_ <= 0)
      found = bailout{"its file has much vector code already. Raise -mllvm -cohort-vector-effort"};
    if (!found) job.flat = inliner_.copy_of(job.record.run_on_cpu());
    if (!found && job.flat == nullptr) found = replaceable_kernel();
    if (found) {
      job.failure = std::move(*found);
      return;
    }
    job.wanted = choose_variants(*job.flat, job.record.sub_group_size(), job.has_collectives);
    add(job, job.wanted.front());
    if (!job.has_collectives) effort_left_ -= effort_to_begin + (job.table != nullptr ? job.size : 0);
  }

  bool is_worth_more(const kernel_job& job, const variant& form) {
    // The regular variant may succeed where the first has failed. Another width will not.
    if (job.table == nullptr) return form.is_regular;
    const std::int64_t effort = effort_to_begin + job.size * std::max(1U, form.lanes / 32);
    if (job.size > largest_with_more_variants || effort > effort_left_) return false;
    effort_left_ -= effort;
    return true;
  }

  void add(kernel_job& job, variant form) {
    if (maybe_bailout found = compile_variant(job, form)) {
      form.lanes /= 2;
      if (found->wants_fewer_lanes) return add(job, form);
      if (job.table == nullptr) job.failure = std::move(*found);
    } else {
      job.made.push_back(form);
    }
  }

  /// Puts the variant in front of the job's table.
  maybe_bailout compile_variant(kernel_job& job, variant& form) {
    if (form.lanes < fewest_lanes || form.lanes > most_lanes || !isPowerOf2_32(form.lanes))
      return bailout{"it asks for a sub-group size of " + std::to_string(form.lanes) +
                     ", and vector code needs 4, 8, 16, 32 or 64"};
    ValueToValueMapTy map;
    Function* const kernel = CloneFunction(job.flat, map);
    frame_layout frame;
    std::vector<region> regions;
    function_list externals;
    const maybe_bailout found = vectorise(job, *kernel, form, frame, regions, externals);
    passes_.erase(*kernel);
    if (!found)
      job.table = describe_kernel(job.record.variable(), regions, form, frame, externals, job.table);
    for (const region& each : regions) {
      if (found || each.function->isDeclaration()) passes_.erase(*each.function);
    }
    return found;
  }

  maybe_bailout vectorise(kernel_job& job, Function& kernel, variant& form, frame_layout& frame,
                          std::vector<region>& regions, function_list& externals) {
    specialise(kernel, form, inliner_, passes_);
    job.size = kernel.getInstructionCount();
    if (form.is_optional && calls_of(marker::lane, kernel).empty())
      return bailout{"its work-items do not differ"};
    if (form.is_optional && !is_checked_build() && is_simple(kernel))
      return bailout{"the compiler can vectorise that"};
    if (maybe_bailout found = check_legality(kernel, inliner_, passes_, externals)) return found;
    if (maybe_bailout found = is_checked_build() ? find_unscreenable(kernel) : std::nullopt) return found;
    isolate_stops(kernel);
    if (maybe_bailout found = place_private_memory(kernel, form.lanes, frame)) return found;
    if (maybe_bailout found = cut_into_regions(kernel, passes_, regions)) return found;
    for (const region& each : regions) {
      if (maybe_bailout found = find_spin(*each.function, job.record.shares_worker(), passes_)) return found;
    }
    form.keeps_rules = !is_checked_build() && externals.empty() && !job.record.has_checked_values();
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
      // So captures are loaded once for all vectors. The kernel object comes from `new`.
      each.function->addDereferenceableParamAttr(0, job.record.entry_bytes());
      each.function->addParamAttr(0, Attribute::getWithAlignment(kernel.getContext(), Align(alignof(void*))));
      passes_.run(optimiser::stage::after_widening, *each.function);
      set_aside(*each.function);
    }
    return {};
  }

  bool has_markers_;
  optimiser passes_;
  flattener inliner_;
  std::int64_t effort_left_;
};

}  // namespace

PreservedAnalyses compile_kernels(Module& module, ModuleAnalysisManager& analyses,
                                  const pipeline_settings& settings) {
  describe_markers(module);
  std::vector<kernel_job> jobs;
  for (GlobalVariable& each : module.globals()) {
    if (kernel_record::is_one(each)) jobs.emplace_back(each);
  }
  const auto externals = to_vector(make_pointer_range(make_filter_range(module, [](const Function& each) {
    return role_of(each) == role::external && each.hasExternalLinkage() && !each.isDeclaration();
  })));
  if (!jobs.empty() || !externals.empty()) {
    kernel_compiler compiler(module, settings.builder, function_analyses(module, analyses));
    compiler.compile(jobs);
    for (Function* const each : externals) compiler.vouch_for(*each);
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
