#include <cooperative_groups.h>

#include <cuda/barrier>
#include <cuda/pipeline>

#include "clusters_twins.hpp"
#include "cuda_stream.cuh"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace twin {
namespace {

namespace cg = cooperative_groups;

template <class... Arguments>
void launch(void (*kernel)(Arguments...), cluster_shape shape, int shared_bytes, Arguments... arguments) {
  if (shared_bytes != 0)
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  cudaLaunchAttribute size{cudaLaunchAttributeClusterDimension};
  size.val.clusterDim = {shape.cluster, 1, 1};
  const cudaLaunchConfig_t config{shape.groups, shape.size, static_cast<std::size_t>(shared_bytes),
                                  stream(),     &size,      1};
  check(cudaLaunchKernelEx(&config, kernel, arguments...));
  wait();
}

__global__ void barrier_kernel(unsigned rounds, unsigned* batons) {
  const cg::cluster_group cluster = cg::this_cluster();
  for (unsigned round = 0; round < rounds; ++round) {
    if (round == cluster.block_rank() && threadIdx.x == 0) ++batons[blockIdx.x / cluster.num_blocks()];
    cluster.sync();
  }
}

__global__ void neighbour_kernel(unsigned rounds, unsigned* results) {
  extern __shared__ unsigned next[];
  const cg::cluster_group cluster = cg::this_cluster();
  next[threadIdx.x] = (threadIdx.x + 32) % blockDim.x;
  cluster.sync();
  const unsigned* const theirs =
      cluster.map_shared_rank(next, (cluster.block_rank() + 1) % cluster.num_blocks());
  unsigned at = threadIdx.x;
  for (unsigned round = 0; round < rounds; ++round) at = theirs[at];
  cluster.sync();
  results[blockIdx.x * blockDim.x + threadIdx.x] = at;
}

__device__ unsigned shared_offset(const void* address) {
  return static_cast<unsigned>(__cvta_generic_to_shared(address));
}

template <unsigned Lanes>
__device__ float sum_of_lanes(float value) {
  for (unsigned distance = Lanes / 2; distance != 0; distance /= 2)
    value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

template <unsigned Count>
__device__ float sum_of_slots(const float* slots) {
  if constexpr (Count == 1) {
    return *slots;
  } else {
    return sum_of_slots<Count / 2>(slots) + sum_of_slots<Count / 2>(slots + Count / 2);
  }
}

/// Two banks take turns, so a round needs no barrier before it.
template <fold_method Method, bool Orders, unsigned Size, unsigned Cluster>
struct cluster_sum {
  static constexpr unsigned warps = Size / 32;
  static constexpr unsigned run = Method == fold_method::run_mail && warps <= 8 ? 8 : 32;
  static constexpr unsigned senders = Method == fold_method::warp_mail ? Cluster * warps : Cluster;

  /// It may overlap the first round's loads, and `finish_start` must follow.
  __device__ void start() {
    if (threadIdx.x < 2)
      asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.mbarrier_init.release.cluster;" ::"r"(
                       shared_offset(counters + threadIdx.x))
                   : "memory");
    asm volatile("barrier.cluster.arrive.relaxed.aligned;" ::: "memory");
  }
  __device__ void finish_start() { asm volatile("barrier.cluster.wait.aligned;" ::: "memory"); }

  __device__ float operator()(float value, unsigned round) {
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, bank = round % 2;
    const unsigned rank = cg::this_cluster().block_rank();
    value = sum_of_lanes<run>(value);
    if constexpr (Method == fold_method::warp_mail) {
      send(value, bank, rank * warps + warp);
    } else if constexpr (Method == fold_method::run_mail) {
      if (lane % run == 0) parts[threadIdx.x / run] = value;
      __syncthreads();
      if (warp == 0) send(sum_of_slots<Size / run>(parts), bank, rank);
    } else {
      if (lane == 0) parts[warp] = value;
      __syncthreads();
      if (warp == 0) send(sum_of_lanes<warps>(parts[lane % warps]), bank, rank);
    }
    receive(bank, round / 2 % 2);
    if constexpr (senders <= 32) {
      return sum_of_slots<senders>(slots[bank]);
    } else {
      float total = 0;
      for (unsigned i = 0; i < senders; i += 32) total += slots[bank][i + lane];
      return sum_of_lanes<32>(total);
    }
  }

  __device__ void send(float value, unsigned bank, unsigned slot) {
    const unsigned lane = threadIdx.x % 32;
    if constexpr (Method == fold_method::barrier) {
      if (lane < Cluster) *cg::this_cluster().map_shared_rank(&slots[bank][slot], lane) = value;
    } else {
      if constexpr (Orders) asm volatile("fence.acq_rel.cluster;" ::: "memory");
      const unsigned counter = shared_offset(counters + bank);
      if (threadIdx.x == 0)
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(counter), "n"(4 * senders)
                     : "memory");
      if (lane >= Cluster) return;
      asm volatile(
          "{ .reg .u32 a, b; mapa.shared::cluster.u32 a, %0, %3; mapa.shared::cluster.u32 b, %1, %3;\n"
          "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.f32 [a], %2, [b]; }" ::"r"(
              shared_offset(&slots[bank][slot])),
          "r"(counter), "f"(value), "r"(lane)
          : "memory");
    }
  }

  __device__ void receive(unsigned bank, unsigned parity) {
    if constexpr (Method == fold_method::barrier) return cg::this_cluster().sync();
    asm volatile(
        "{ .reg .pred done;\n"
        "poll: mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 done, [%0], %1; @!done bra poll; }" ::
            "r"(shared_offset(counters + bank)),
        "r"(parity)
        : "memory");
  }

  alignas(16) float slots[2][senders];
  alignas(16) float parts[Size / run];
  unsigned long long counters[2];
};

template <fold_method Method, bool Orders, unsigned Size, unsigned Cluster>
__global__ void __launch_bounds__(Size) reduction_kernel(unsigned rounds, float* log, float* results) {
  __shared__ cluster_sum<Method, Orders, Size, Cluster> sum;
  sum.start();
  sum.finish_start();
  float total = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    if (Orders && threadIdx.x == 0) log[blockIdx.x] = total;
    total = sum(total < 0 ? total : static_cast<float>((round + threadIdx.x) % 4), round);
  }
  results[blockIdx.x * Size + threadIdx.x] = total;
}

template <fold_method Method, unsigned Size, unsigned Cluster>
__global__ void __launch_bounds__(Size)
    normalise_kernel(const float* __restrict__ in, float* __restrict__ out) {
  __shared__ cluster_sum<Method, false, Size, Cluster> sum;
  sum.start();
  const std::size_t first = std::size_t{blockIdx.x} * Size * values_per_item + threadIdx.x;
  float values[values_per_item];
  float own = 0;
  for (unsigned i = 0; i < values_per_item; ++i) own += values[i] = in[first + i * Size];
  sum.finish_start();
  const float scale = 1 / sum(own, 0);
  for (unsigned i = 0; i < values_per_item; ++i) out[first + i * Size] = values[i] * scale;
}

/// Calls `body<Method, Size, Cluster>()`.
template <class Body>
void with_constants(cluster_shape shape, fold_method method, const Body& body) {
  const auto with_sizes = [&]<fold_method Method>() {
    if (shape.size == 128) return body.template operator()<Method, 128, 8>();
    shape.size == 256 ? body.template operator()<Method, 256, 2>()
                      : body.template operator()<Method, 1024, 4>();
  };
  if (method == fold_method::barrier) return with_sizes.template operator()<fold_method::barrier>();
  if (method == fold_method::run_mail) return with_sizes.template operator()<fold_method::run_mail>();
  method == fold_method::block_mail ? with_sizes.template operator()<fold_method::block_mail>()
                                    : with_sizes.template operator()<fold_method::warp_mail>();
}

constexpr unsigned bins_in_slice = 1 << 15;

__global__ void histogram_kernel(const unsigned* __restrict__ values, std::size_t size, unsigned* counts) {
  extern __shared__ unsigned slice[];
  const cg::cluster_group cluster = cg::this_cluster();
  for (unsigned i = threadIdx.x; i < bins_in_slice; i += blockDim.x) slice[i] = 0;
  cluster.sync();
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x)
    atomicAdd(cluster.map_shared_rank(slice + values[i] % bins_in_slice, values[i] / bins_in_slice), 1);
  cluster.sync();
  for (unsigned i = threadIdx.x; i < bins_in_slice; i += blockDim.x)
    atomicAdd(counts + cluster.block_rank() * bins_in_slice + i, slice[i]);
}

__device__ float sum_taps(const float* tile, unsigned taps) {
  float sum = 0;
  for (unsigned tap = 0; tap < taps; ++tap) sum += tile[(threadIdx.x + tap * 257) % tile_size];
  return sum;
}

/// With barriers, memcpy_async uses the bulk copy engine, and with a pipeline cp.async.
template <bool UsesBarriers>
__global__ void tile_kernel(unsigned tiles, unsigned taps, const float* in, float* out) {
  __shared__ alignas(128) float stages[2][tile_size];
  __shared__ cuda::barrier<cuda::thread_scope_block> arrivals[2];
  const cg::thread_block block = cg::this_thread_block();
  cuda::pipeline<cuda::thread_scope_thread> pipe = cuda::make_pipeline();
  if constexpr (UsesBarriers) {
    if (threadIdx.x < 2) init(arrivals + threadIdx.x, blockDim.x);
    block.sync();
  }
  const auto fetch = [&](unsigned tile) {
    const float* const from = in + (std::size_t{blockIdx.x} * tiles + tile) * tile_size;
    const cuda::aligned_size_t<16> bytes(sizeof stages[0]);
    if constexpr (UsesBarriers) {
      if (tile < tiles) cuda::memcpy_async(block, stages[tile % 2], from, bytes, arrivals[tile % 2]);
    } else {
      if (tile < tiles) cuda::memcpy_async(block, stages[tile % 2], from, bytes, pipe);
      pipe.producer_commit();
    }
  };
  float sum = 0;
  fetch(0);
  for (unsigned tile = 0; tile < tiles; ++tile) {
    fetch(tile + 1);
    if constexpr (UsesBarriers) {
      arrivals[tile % 2].arrive_and_wait();
    } else {
      cuda::pipeline_consumer_wait_prior<1>(pipe);
      block.sync();
    }
    sum += sum_taps(stages[tile % 2], taps);
    block.sync();
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

}  // namespace

void cluster_barriers(cluster_shape shape, unsigned rounds, unsigned* batons) {
  launch(barrier_kernel, shape, 0, rounds, batons);
}

void neighbour_reads(cluster_shape shape, unsigned rounds, unsigned* results) {
  launch(neighbour_kernel, shape, 4 * static_cast<int>(shape.size), rounds, results);
}

void cluster_reductions(cluster_shape shape, fold_method method, unsigned rounds, float* log,
                        float* results) {
  with_constants(shape, method, [&]<fold_method Method, unsigned Size, unsigned Cluster>() {
    launch(log != nullptr ? reduction_kernel<Method, true, Size, Cluster>
                          : reduction_kernel<Method, false, Size, Cluster>,
           shape, 0, rounds, log, results);
  });
}

void normalise_rows(cluster_shape shape, fold_method method, const float* in, float* out) {
  with_constants(shape, method, [&]<fold_method Method, unsigned Size, unsigned Cluster>() {
    launch(normalise_kernel<Method, Size, Cluster>, shape, 0, in, out);
  });
}

void cluster_histogram(cluster_shape shape, const unsigned* values, std::size_t size, unsigned* counts) {
  launch(histogram_kernel, shape, 4 * bins_in_slice, values, size, counts);
}

void sum_tiles(bool uses_barriers, unsigned groups, unsigned tiles, unsigned taps, const float* in,
               float* out) {
  (uses_barriers ? tile_kernel<true> : tile_kernel<false>)<<<groups, tile_readers, 0, stream()>>>(tiles, taps,
                                                                                                  in, out);
  wait();
}

}  // namespace twin
