// How each value of a region differs from lane to lane.
//
// LLVM's uniformity analysis knows no strides, and strides decide which branches diverge: `id < 32` does not.
// So this analysis and the schedule's are solved together.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "cpu/schedule.hpp"

namespace cohort::plugin::cpu {

struct shape {
  enum kind_type : std::uint8_t {
    unknown,
    linear,   ///< Each active lane holds base + lane * stride, modulo the type's range.
    guarded,  ///< The same, unless something wrapped between lanes. A test at run time tells.
    varying,
  };

  kind_type kind = unknown;
  std::int64_t stride = 0;
  unsigned zero_bits = 0;  ///< At the low end of the base.

  bool is_uniform() const { return kind == linear && stride == 0; }
  bool has_base() const { return kind == linear || kind == guarded; }
  bool operator==(const shape&) const = default;
};

/// What holds for both.
shape join(shape a, shape b);

using slot_shapes = llvm::DenseMap<unsigned, shape>;

class shape_analysis {
 public:
  shape_analysis(llvm::Function& region, const llvm::LoopInfo& loops, unsigned lanes)
      : layout_(region.getDataLayout()), lanes_(lanes), schedule_(region, loops) {}

  /// `slots` are what the region restores. Adds what it saves, and returns whether that changed them.
  bool solve(slot_shapes& slots);

  shape of(const llvm::Value* value) const;
  const schedule& blocks() const { return schedule_; }
  unsigned lanes() const { return lanes_; }

  /// The low bits in which the lanes differ, if they all have the base's bits above those.
  std::optional<unsigned> lane_bits(shape of_value) const;

 private:
  shape derive(const llvm::Instruction& instruction, const slot_shapes& slots) const;
  shape of_phi(const llvm::PHINode& phi) const;
  shape of_call(const llvm::CallInst& call, const slot_shapes& slots) const;
  shape of_uniform_operands(const llvm::Instruction& instruction) const;
  shape of_linear_operands(const llvm::Instruction& instruction) const;
  shape of_address(const llvm::GetElementPtrInst& address) const;
  shape of_bitwise(const llvm::Instruction& instruction) const;
  shape of_division(const llvm::Instruction& division) const;
  bool is_short_beside(shape of_value, std::uint64_t period) const;
  shape of_right_shift(const llvm::Instruction& instruction) const;
  shape of_comparison(const llvm::ICmpInst& comparison) const;
  shape without_wrap(const llvm::Instruction& instruction, unsigned usable_bits, shape result) const;

  const llvm::DataLayout& layout_;
  unsigned lanes_;
  schedule schedule_;
  llvm::DenseMap<const llvm::Value*, shape> shapes_;
};

}  // namespace cohort::plugin::cpu
