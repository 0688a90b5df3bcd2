#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <utility>

#include "collectives_twins.hpp"
#include "cuda_stream.cuh"

namespace twin {
namespace {

namespace cg = cooperative_groups;

__device__ unsigned item() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <operation What>
struct cooperative_collective {
  template <class Group, class T>
  __device__ T operator()(const Group& g, T x, unsigned round) const {
    if constexpr (What == operation::reduce) return cg::reduce(g, x, cg::plus<T>());
    if constexpr (What == operation::inclusive_scan) return cg::inclusive_scan(g, x, cg::plus<T>());
    if constexpr (What == operation::exclusive_scan) return cg::exclusive_scan(g, x, cg::plus<T>());
    if constexpr (What == operation::broadcast) return g.shfl(x, some_rank(round, g.size()));
    if constexpr (What == operation::shift) return g.shfl_up(x, 1);
    if constexpr (What == operation::select) return g.shfl(x, some_rank(round + g.thread_rank(), g.size()));
  }
};

template <operation What, group Where, class T>
__global__ void cooperative_groups_kernel(job<T> work) {
  const cg::thread_block block = cg::this_thread_block();
  const cooperative_collective<What> collective;
  if constexpr (Where == group::sub_group) {
    work.repeat(item(), cg::tiled_partition<32>(block), collective);
  } else if constexpr (Where == group::chunk) {
    work.repeat(item(), cg::tiled_partition<chunk_size>(block), collective);
  } else if constexpr (Where == group::work_group) {
    work.repeat(item(), cg::tiled_partition<group_size>(block), collective);
  } else {
    const auto warp = cg::tiled_partition<32>(block);
    work.template repeat_on_fragments<Where>(
        item(), [&](bool predicate) { return cg::binary_partition(warp, predicate); }, collective);
  }
}

/// CUB has no object for a group.
struct implicit_group {};

// SYCL gives a reduction to every member, so CUB's, which only the first thread gets, is broadcast.

template <operation What, unsigned Lanes, class T>
__global__ void cub_warp_kernel(job<T> work) {
  __shared__ typename cub::WarpReduce<T, Lanes>::TempStorage for_reduce[group_size / Lanes];
  __shared__ typename cub::WarpScan<T, Lanes>::TempStorage for_scan[group_size / Lanes];
  cub::WarpReduce<T, Lanes> reduce(for_reduce[threadIdx.x / Lanes]);
  cub::WarpScan<T, Lanes> scan(for_scan[threadIdx.x / Lanes]);
  work.repeat(item(), implicit_group{}, [&](implicit_group, T x, unsigned round) {
    if constexpr (What == operation::reduce) x = scan.Broadcast(reduce.Sum(x), 0);
    if constexpr (What == operation::inclusive_scan) scan.InclusiveSum(x, x);
    if constexpr (What == operation::exclusive_scan) scan.ExclusiveSum(x, x);
    if constexpr (What == operation::broadcast) x = scan.Broadcast(x, some_rank(round, Lanes));
    return x;
  });
}

template <operation What, class T>
__global__ void cub_block_kernel(job<T> work) {
  using block_reduce = cub::BlockReduce<T, group_size>;
  using block_scan = cub::BlockScan<T, group_size, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename block_reduce::TempStorage for_reduce;
  __shared__ typename block_scan::TempStorage for_scan;
  __shared__ T total;
  work.repeat(item(), implicit_group{}, [&](implicit_group, T x, unsigned) {
    if constexpr (What == operation::reduce) {
      x = block_reduce(for_reduce).Sum(x);
      if (threadIdx.x == 0) total = x;
    }
    if constexpr (What == operation::inclusive_scan) block_scan(for_scan).InclusiveSum(x, x);
    if constexpr (What == operation::exclusive_scan) block_scan(for_scan).ExclusiveSum(x, x);
    __syncthreads();  // CUB needs it before the storage is used again.
    return What == operation::reduce ? total : x;
  });
}

template <class T>
using kernel = void (*)(job<T>);

template <operation What, group Where, class T>
kernel<T> kernel_for(library peer) {
  constexpr bool is_fold = What <= operation::exclusive_scan;
  if (peer == library::cooperative_groups) {
    // A tile of several warps moves at most 8 bytes, and only from one rank to all.
    if constexpr (Where != group::work_group || (sizeof(T) <= 8 && What <= operation::broadcast)) {
      return cooperative_groups_kernel<What, Where, T>;
    }
  } else if constexpr (Where == group::work_group) {
    if constexpr (is_fold) return cub_block_kernel<What, T>;
  } else if constexpr (!is_sparse(Where) && What <= operation::broadcast) {
    return cub_warp_kernel < What, Where == group::chunk ? chunk_size : 32, T > ;
  }
  return nullptr;
}

constexpr int groups = static_cast<int>(group::count);

template <class T, int... Row>
kernel<T> find_kernel(library peer, int row, std::integer_sequence<int, Row...>) {
  const kernel<T> all[] = {kernel_for<operation{Row / groups}, group{Row % groups}, T>(peer)...};
  return all[row];
}

}  // namespace

template <class T>
bool run(library peer, operation what, group where, const job<T>& work) {
  const kernel<T> found =
      find_kernel<T>(peer, static_cast<int>(what) * groups + static_cast<int>(where),
                     std::make_integer_sequence<int, static_cast<int>(operation::count) * groups>{});
  if (found == nullptr) return false;
  found<<<work.items / group_size, group_size, 0, stream()>>>(work);
  wait();
  return true;
}

template bool run(library, operation, group, const job<int>&);
template bool run(library, operation, group, const job<float>&);
template bool run(library, operation, group, const job<double>&);
template bool run(library, operation, group, const job<moments>&);

}  // namespace twin
