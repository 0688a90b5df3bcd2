// A target::kernel_record in the module, and what is said to the user about its kernel.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/GlobalVariable.h>

#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {

class kernel_record {
 public:
  static bool is_one(const llvm::GlobalVariable& variable);
  explicit kernel_record(llvm::GlobalVariable& variable);

  llvm::GlobalVariable& variable() const { return variable_; }
  llvm::Function& run_on_cpu() const;
  /// Zero if the kernel asks for none.
  unsigned sub_group_size() const;
  /// Whether a worker holds several of its work-groups at once.
  bool shares_worker() const;
  std::uint64_t entry_bytes() const;
  void set_compiled(llvm::Constant* table) const;
  /// Sets `cpu_local_bytes`.
  void count_local_memory() const;

  /// Sets `never_polls`.
  void look_for_polls() const;

  bool has_collectives() const;
  /// Whether the checker has indices or arguments to test in it, or local memory to fill.
  bool has_checked_values() const;

  // For -Rpass=cohort and -Rpass-missed=cohort.
  void remark(const std::string& how_it_runs) const;
  void remark(const bailout& found) const;
  /// Where a remark points.
  const llvm::Function& users_function() const;

 private:
  llvm::GlobalVariable& variable_;
  llvm::SetVector<const llvm::Function*> reached_;  ///< The nearest first.
};

}  // namespace cohort::plugin::cpu
