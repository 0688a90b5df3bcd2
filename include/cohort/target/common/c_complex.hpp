// What std::complex calls, under the C library's symbols. The compiler emits only those that kernels reach.
#pragma once

#include <cohort/target/common/complex_math.hpp>

namespace cohort::target::complex_math {

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define COHORT_C_SYMBOL(symbol, Result, name, parameters, ...) \
  inline Result c_##name parameters __asm__(symbol);           \
  inline Result c_##name parameters { return to_c(name(__VA_ARGS__)); }
#define COHORT_C_FUNCTION(T, suffix, Result, name) \
  COHORT_C_SYMBOL("c" #name suffix, Result, name, (_Complex T z), from_c(z))
#define COHORT_C_OPERATOR(T, symbol, name) \
  COHORT_C_SYMBOL(symbol, _Complex T, name, (T a, T b, T c, T d), number<T>{a, b}, number<T>{c, d})

#define COHORT_C_COMPLEX(T, suffix, mode)                                                             \
  inline number<T> from_c(_Complex T z) { return {__real__ z, __imag__ z}; }                          \
  inline _Complex T to_c(number<T> z) { return {z.re, z.im}; }                                        \
  inline T to_c(T x) { return x; }                                                                    \
  COHORT_C_OPERATOR(T, "__mul" mode, multiply)                                                        \
  COHORT_C_OPERATOR(T, "__div" mode, divide)                                                          \
  COHORT_C_SYMBOL("cpow" suffix, _Complex T, pow, (_Complex T z, _Complex T w), from_c(z), from_c(w)) \
  COHORT_C_FUNCTION(T, suffix, T, abs)                                                                \
  COHORT_C_FUNCTION(T, suffix, T, arg)                                                                \
  COHORT_C_FUNCTION(T, suffix, _Complex T, proj)                                                      \
  COHORT_C_FUNCTION(T, suffix, _Complex T, sqrt)                                                      \
  COHORT_C_FUNCTION(T, suffix, _Complex T, exp)                                                       \
  COHORT_C_FUNCTION(T, suffix, _Complex T, log)                                                       \
  COHORT_C_FUNCTION(T, suffix, _Complex T, sin)                                                       \
  COHORT_C_FUNCTION(T, suffix, _Complex T, cos)                                                       \
  COHORT_C_FUNCTION(T, suffix, _Complex T, tan)                                                       \
  COHORT_C_FUNCTION(T, suffix, _Complex T, sinh)                                                      \
  COHORT_C_FUNCTION(T, suffix, _Complex T, cosh)                                                      \
  COHORT_C_FUNCTION(T, suffix, _Complex T, tanh)                                                      \
  COHORT_C_FUNCTION(T, suffix, _Complex T, asin)                                                      \
  COHORT_C_FUNCTION(T, suffix, _Complex T, acos)                                                      \
  COHORT_C_FUNCTION(T, suffix, _Complex T, atan)                                                      \
  COHORT_C_FUNCTION(T, suffix, _Complex T, asinh)                                                     \
  COHORT_C_FUNCTION(T, suffix, _Complex T, acosh)                                                     \
  COHORT_C_FUNCTION(T, suffix, _Complex T, atanh)
// NOLINTEND(bugprone-macro-parentheses)

COHORT_C_COMPLEX(float, "f", "sc3")
COHORT_C_COMPLEX(double, "", "dc3")

#undef COHORT_C_COMPLEX
#undef COHORT_C_OPERATOR
#undef COHORT_C_FUNCTION
#undef COHORT_C_SYMBOL

}  // namespace cohort::target::complex_math
