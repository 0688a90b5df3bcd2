// CUB's sum of floats.
#pragma once

#include <cstddef>

struct CUstream_st;

namespace twin {

/// Sums `repeats` times in a stream of its own, and waits.
void sum(const float* values, std::size_t size, float* total, int repeats);

/// Likewise with a thread for each value, CUB's reduction in each block of 256, and an atomic for each block.
void sum_by_blocks(const float* values, std::size_t size, float* total, int repeats);

/// Puts one sum in `stream`, and does not wait.
void enqueue_sum(const float* values, std::size_t size, float* total, CUstream_st* stream);

}  // namespace twin
