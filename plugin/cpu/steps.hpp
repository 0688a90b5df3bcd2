// The steps from a kernel to vector code, in the order in which compile_kernels.cpp takes them. Up to
// `widen`, the code is that of one work-item. docs/plugin.md gives the whole picture.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugLoc.h>
#include <llvm/IR/Instruction.h>
#include <llvm/IR/PassManager.h>

#include <optional>
#include <string>
#include <vector>

#include "common/spins.hpp"

namespace llvm {
class CallBase;
class PassBuilder;
}  // namespace llvm

namespace cohort::plugin::cpu {

class shape_analysis;

/// Why a kernel gets no vector code.
struct bailout {
  std::string why;
  llvm::DebugLoc where = {};
  bool wants_fewer_lanes = false;
};
using maybe_bailout = std::optional<bailout>;

inline bailout replaceable_kernel() {
  return {"another definition may replace it when the program is linked"};
}

/// The form of one compiled_kernel.
struct variant {
  unsigned lanes;
  bool is_sub_group = false;
  bool stays_in_row = false;
  bool is_regular = false;
  bool stays_in_range_row = false;
  bool is_optional = false;  ///< The kernel has no collective, so a plain loop may be as fast.
  bool has_vector_math = false;
  bool needs_avx2 = false;
  bool keeps_rules = false;  ///< As in compiled_kernel. `widen` clears it unless it can prove its own part.
};

/// The most useful first.
llvm::SmallVector<variant> choose_variants(llvm::Function& flat, unsigned sub_group_size,
                                           bool has_collectives);

/// On code that may call libmvec.
inline constexpr llvm::StringLiteral vector_math_attribute = "cohort-vector-math";

/// LLVM's own passes. Those that would copy a collective, or change which loop it is in, are left out.
class optimiser {
 public:
  enum class stage { after_inlining, expose_constants, in_full, after_cutting, canonical, after_widening };

  optimiser(llvm::PassBuilder& builder, llvm::FunctionAnalysisManager& analyses);
  void run(stage which, llvm::Function& function);
  /// For a function that has not been changed since `run`.
  template <class Analysis>
  auto& get(llvm::Function& function) {
    return analyses_.getResult<Analysis>(function);
  }
  void erase(llvm::Function& function);

 private:
  llvm::FunctionAnalysisManager& analyses_;
  std::vector<llvm::FunctionPassManager> stages_;
};

/// Makes copies of functions for vector code, with what they call inlined. Kernels share them.
class flattener {
 public:
  explicit flattener(optimiser& passes) : passes_(passes) {}
  flattener(const flattener&) = delete;
  flattener& operator=(const flattener&) = delete;
  /// Erases the copies that nothing calls.
  ~flattener();

  /// Null while that is being made, or if another definition may take the function's place.
  llvm::Function* copy_of(llvm::Function& original);
  /// Returns whether there was anything to inline.
  bool inline_calls(llvm::Function& function);

  llvm::Function* finished_copy_of(const llvm::Function& original) const { return copies_.lookup(&original); }
  bool is_copy(const llvm::Function& function) const { return is_copy_.contains(&function); }
  bool is_recursive(const llvm::Function& original) const { return is_recursive_.contains(&original); }

 private:
  bool inline_call(llvm::CallBase& call);

  optimiser& passes_;
  llvm::DenseMap<const llvm::Function*, llvm::Function*> copies_;
  std::vector<llvm::Function*> callees_first_;
  llvm::SmallPtrSet<const llvm::Function*, 32> is_copy_;
  llvm::SmallPtrSet<const llvm::Function*, 4> is_recursive_;
};

/// Such as "+avx2".
bool has_feature(const llvm::Function& function, llvm::StringRef feature);

/// Answers the markers that depend on the variant, and optimises. It sets `form.needs_avx2`.
void specialise(llvm::Function& kernel, variant& form, flattener& inliner, optimiser& passes);

/// Looks for what lanes in step cannot run. Lists the functions of other files that it calls.
using function_list = llvm::SmallSetVector<const llvm::Function*, 4>;
maybe_bailout check_legality(llvm::Function& kernel, const flattener& inliner, optimiser& passes,
                             function_list& externals);

/// Whether each lane of another file's vector code can call this SYCL_EXTERNAL function in turn.
bool can_run_in_turn(llvm::Function& external, flattener& inliner, optimiser& passes);

/// Gives each stop a block of its own.
void isolate_stops(llvm::Function& kernel);

/// The vector's memory.
class frame_layout {
 public:
  /// No vector then lies across two cache lines.
  static llvm::Align alignment_for(std::uint64_t bytes) {
    return llvm::Align(std::clamp<std::uint64_t>(llvm::PowerOf2Ceil(bytes), 8, 64));
  }

  std::uint64_t take(std::uint64_t bytes, llvm::Align alignment) {
    bytes_ = llvm::alignTo(bytes_, alignment) + bytes;
    return bytes_ - bytes;
  }
  std::uint64_t bytes() const { return bytes_; }

 private:
  std::uint64_t bytes_ = 0;
};

/// Whether vector registers hold such values. Others are handled a lane at a time.
bool fits_in_lane(const llvm::Type* type);

/// Moves the variables that are not in registers to the frame.
maybe_bailout place_private_memory(llvm::Function& kernel, unsigned lanes, frame_layout& frame);

/// The code from one stop to the next ones.
struct region {
  llvm::Function* function;
  /// The operands of the stop that it follows. Null in the first region.
  llvm::Constant* kind = nullptr;
  llvm::Constant* resolver = nullptr;
  llvm::Constant* site = nullptr;
};

/// Adds a region for the start and for each stop. It ruins `kernel`.
maybe_bailout cut_into_regions(llvm::Function& kernel, optimiser& passes, std::vector<region>& regions);

/// A work-item that waits in a loop for another would keep it from running.
maybe_bailout find_spin(llvm::Function& region, bool shares_worker, optimiser& passes);

struct estimate {
  double gain;      ///< How many times as fast as a plain loop the vector code might be.
  bool walks_rows;  ///< Each lane goes along memory of its own, so many push each other's out of the cache.
};
estimate estimate_gain(llvm::Function& region, const shape_analysis& shapes, optimiser& passes);

/// Turns each region into a region_function. One that cannot be reached is left empty.
maybe_bailout widen(llvm::ArrayRef<region> regions, variant& form, frame_layout& frame, optimiser& passes);

/// The compiled_kernel. `owner` is the kernel's record.
llvm::Constant* describe_kernel(llvm::GlobalVariable& owner, llvm::ArrayRef<region> regions,
                                const variant& form, const frame_layout& frame,
                                const function_list& externals, llvm::Constant* next);

}  // namespace cohort::plugin::cpu
