// Which stops of a unit need its work-items to take turns (target/spirv/stops.hpp).
#pragma once

#include <llvm/IR/Instructions.h>

#include <cohort/abi.hpp>
#include <vector>

namespace cohort::plugin::gpu::spirv {

using target::spirv::stop_kind;

/// The arguments of a stop.
enum : unsigned { kind_operand, members_operand, word_operand, source_operand };

stop_kind kind_of(const llvm::CallBase& stop);
inline bool is_of_work_group(const llvm::CallBase& stop) { return kind_of(stop) <= stop_kind::any; }
/// Whether its members may come by other calls.
bool meets_other_calls(const llvm::CallBase& stop);

struct form {
  enum { at_once, turns_at_barriers, turns_at_every_stop } level = at_once;
  /// The ends of the turns of loops that may wait for another work-item.
  std::vector<llvm::Instruction*> spins;
  bool calls_in_part = false;  ///< Not all work-items are known to come to a call of another unit.
};

/// Its loops must be in LLVM's simplified form.
form choose_form(llvm::Function& unit);

}  // namespace cohort::plugin::gpu::spirv
