// Hand-written CUDA for the plain kernels. Each function launches `repeats` times and waits.
#pragma once

#include <cstddef>

namespace twin {

inline constexpr unsigned group_size = 256;
inline constexpr unsigned tile = 16;

void triad(float* a, const float* b, const float* c, std::size_t size, int repeats);
void shuffle_reduction(const float* in, std::size_t size, float* sums, unsigned groups, int repeats);
void matrix_product(const float* a, const float* b, float* c, int side, int repeats);
void count_launches(unsigned* count, int repeats);

}  // namespace twin
