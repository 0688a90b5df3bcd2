// SPIR-V: the driver's own reductions and scans, which take in the lanes that are in step.
#pragma once

#include <type_traits>

#include <cohort/target/spirv/built_ins.hpp>

namespace cohort::target {

namespace spirv {

enum fold_kind : std::uint32_t { reduction, inclusive_scan };

// The length is that of the name in the symbol.
#define COHORT_FOLD(kind, type, letter, length, name) \
  type fold_##kind(scope, fold_kind, type value)      \
      COHORT_SPIRV("_Z" #length "__spirv_GroupNonUniform" #name "ii" #letter);
#define COHORT_INTEGER_FOLDS(type, letter, sign)     \
  COHORT_FOLD(plus, type, letter, 27, IAdd)          \
  COHORT_FOLD(minimum, type, letter, 27, sign##Min)  \
  COHORT_FOLD(maximum, type, letter, 27, sign##Max)  \
  COHORT_FOLD(bit_and, type, letter, 33, BitwiseAnd) \
  COHORT_FOLD(bit_or, type, letter, 32, BitwiseOr)   \
  COHORT_FOLD(bit_xor, type, letter, 33, BitwiseXor)
COHORT_INTEGER_FOLDS(int, i, S)
COHORT_INTEGER_FOLDS(unsigned, j, U)
COHORT_INTEGER_FOLDS(long, l, S)
COHORT_INTEGER_FOLDS(unsigned long, m, U)
COHORT_FOLD(plus, float, f, 27, FAdd)
COHORT_FOLD(plus, double, d, 27, FAdd)
#undef COHORT_INTEGER_FOLDS
#undef COHORT_FOLD

template <class T, class... Others>
concept one_of = (std::is_same_v<T, Others> || ...);

/// The driver's minimum and maximum of reals have their own way with a NaN.
template <operation Kind, class T>
concept has_fold =
    (one_of<T, int, unsigned, long, unsigned long>
         ? Kind == operation::plus || Kind == operation::minimum || Kind == operation::maximum ||
               Kind == operation::bit_and || Kind == operation::bit_or || Kind == operation::bit_xor
         : one_of<T, float, double> && Kind == operation::plus);

}  // namespace spirv

struct native_collectives {
  /// Whether no lane but these would be taken in.
  COHORT_PRIMITIVE static bool are_alone_in_step(std::uint32_t members) {
    return spirv::is_in_step() && (members == ~0U || (spirv::lanes_where(true) & ~members) == 0);
  }

  template <operation Kind, bool Scans, class T>
    requires spirv::has_fold<Kind, T>
  COHORT_PRIMITIVE static T fold_in_step(T value) {
#define COHORT_CALL(kind)                \
  if constexpr (Kind == operation::kind) \
  return spirv::fold_##kind(spirv::sub_group, Scans ? spirv::inclusive_scan : spirv::reduction, value)
    COHORT_CALL(plus);
    COHORT_CALL(minimum);
    COHORT_CALL(maximum);
    COHORT_CALL(bit_and);
    COHORT_CALL(bit_or);
    COHORT_CALL(bit_xor);
#undef COHORT_CALL
  }
};

}  // namespace cohort::target
