// Compiled once for each set of floating-point options, which BUILD names.
#include <cohort/target/common/exp_log.hpp>
#include <cstddef>

namespace BUILD {

/// `out` takes `count` results of each function in turn.
void exp_log_loops(const float* in, float* out, std::size_t count) {
  namespace math = cohort::target::math;
  for (std::size_t i = 0; i < count; ++i) *out++ = math::exp(in[i]);
  for (std::size_t i = 0; i < count; ++i) *out++ = math::exp2(in[i]);
  for (std::size_t i = 0; i < count; ++i) *out++ = math::exp10(in[i]);
  for (std::size_t i = 0; i < count; ++i) *out++ = math::log(in[i]);
  for (std::size_t i = 0; i < count; ++i) *out++ = math::log2(in[i]);
  for (std::size_t i = 0; i < count; ++i) *out++ = math::log10(in[i]);
}

}  // namespace BUILD
