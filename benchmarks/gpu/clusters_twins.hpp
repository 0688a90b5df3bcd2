// Clusters and asynchronous copies in CUDA. Each function launches and waits.
#pragma once

#include <cstddef>

namespace twin {

struct cluster_shape {
  unsigned groups;
  unsigned size;
  unsigned cluster;  ///< In a reduction, 8 blocks of 128, 2 of 256, or 4 of 1024.
};

/// Passes `rounds` barriers. In each round one block adds 1 to its cluster's baton, which only the barrier
/// orders.
void cluster_barriers(cluster_shape shape, unsigned rounds, unsigned* batons);
/// Follows a chain of `rounds` indices through the next block's shared memory.
void neighbour_reads(cluster_shape shape, unsigned rounds, unsigned* results);

enum class fold_method {
  barrier,     ///< With cooperative groups: blocks' totals go to every neighbour, before a barrier.
  block_mail,  ///< They go by st.async, and an mbarrier counts them.
  run_mail,    ///< Likewise, and loads take the place of most shuffles.
  warp_mail,   ///< The same for each warp's total.
};
/// Sums over the cluster `rounds` times. With a `log`, each round writes there, and so must order memory.
void cluster_reductions(cluster_shape shape, fold_method method, unsigned rounds, float* log, float* results);
/// Each cluster divides a row by its sum. A thread has `values_per_item` of it.
inline constexpr unsigned values_per_item = 8;
void normalise_rows(cluster_shape shape, fold_method method, const float* in, float* out);

void cluster_histogram(cluster_shape shape, const unsigned* values, std::size_t size, unsigned* counts);

/// Each block goes through `tiles` tiles of its own, and each thread adds up `taps` values of each.
inline constexpr unsigned tile_size = 2048;
inline constexpr unsigned tile_readers = 256;
void sum_tiles(bool uses_barriers, unsigned groups, unsigned tiles, unsigned taps, const float* in,
               float* out);

}  // namespace twin
