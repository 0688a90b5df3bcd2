// From an image's PTX to that of one version of one kernel.
#pragma once

#include "backends/cuda/specialise/records.hpp"

namespace cohort::cuda {

/// Leaves out the other kernels, and writes what is assumed as constants. ptxas does the rest: it folds
/// them, unrolls loops, and widens the loads and stores that it now knows to be aligned.
/// Throws std::runtime_error if the result might not give the same bits.
std::string specialised_ptx(std::string_view ptx, const compiler_job& job);

}  // namespace cohort::cuda
