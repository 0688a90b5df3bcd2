// NVIDIA: clusters of blocks, from sm_90 on.
#pragma once

#include <cohort/target/cuda/memory.hpp>
#include <cohort/target/cuda/work_group.hpp>

#if COHORT_CUDA_ARCH >= 900
#define COHORT_TARGET_HAS_CLUSTERS

namespace cohort::target {

COHORT_PRIMITIVE cluster_place this_cluster_place() {
  return {{COHORT_REGISTER(cluster_ctaid, x), COHORT_REGISTER(cluster_ctaid, y),
           COHORT_REGISTER(cluster_ctaid, z)},
          {COHORT_REGISTER(cluster_nctaid, x), COHORT_REGISTER(cluster_nctaid, y),
           COHORT_REGISTER(cluster_nctaid, z)}};
}
COHORT_PRIMITIVE std::uint32_t rank_in_cluster() { return COHORT_LANE_REGISTER(cluster_ctarank); }
COHORT_PRIMITIVE std::uint32_t groups_in_cluster() { return COHORT_LANE_REGISTER(cluster_nctarank); }

COHORT_ASSEMBLY(cluster_barrier)
COHORT_PRIMITIVE void cluster_arrive() { asm volatile("barrier.cluster.arrive;" ::: "memory"); }
COHORT_ASSEMBLY(cluster_barrier)
COHORT_PRIMITIVE void cluster_wait() { asm volatile("barrier.cluster.wait;" ::: "memory"); }
COHORT_PRIMITIVE void cluster_barrier() {
  cluster_arrive();
  cluster_wait();
}

COHORT_ASSEMBLY(neighbour)
COHORT_PRIMITIVE void* map_to_neighbour(const void* address, std::uint32_t rank) {
  void* mapped;
  asm("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(address), "r"(rank));
  return mapped;
}

COHORT_ASSEMBLY(plain)
COHORT_PRIMITIVE std::uint32_t owner_in_cluster(const void* address) {
  std::uint32_t rank;
  asm("getctarank.u64 %0, %1;" : "=r"(rank) : "l"(address));
  return rank;
}

}  // namespace cohort::target

#endif
