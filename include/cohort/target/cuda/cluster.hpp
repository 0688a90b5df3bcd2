// NVIDIA: clusters of blocks, from sm_90 on.
#pragma once

#include <cohort/target/cuda/memory.hpp>
#include <cohort/target/cuda/work_group.hpp>

#if COHORT_CUDA_ARCH >= 900
#define COHORT_TARGET_HAS_CLUSTERS
#define COHORT_TARGET_HAS_MAILBOX

namespace cohort::target {

COHORT_PRIMITIVE cluster_place this_cluster_place() {
  return {{COHORT_REGISTER(cluster_ctaid, x), COHORT_REGISTER(cluster_ctaid, y),
           COHORT_REGISTER(cluster_ctaid, z)},
          {COHORT_REGISTER(cluster_nctaid, x), COHORT_REGISTER(cluster_nctaid, y),
           COHORT_REGISTER(cluster_nctaid, z)}};
}
COHORT_PRIMITIVE std::uint32_t rank_in_cluster() { return COHORT_LANE_REGISTER(cluster_ctarank); }
COHORT_PRIMITIVE std::uint32_t groups_in_cluster() { return COHORT_LANE_REGISTER(cluster_nctarank); }

COHORT_ASSEMBLY(group_barrier)
COHORT_PRIMITIVE void cluster_arrive() { asm volatile("barrier.cluster.arrive;" ::: "memory"); }
COHORT_ASSEMBLY(group_barrier)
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

/// A cluster's barrier takes 400 ns, nearly all for its fence. So the barrier here has none, and a value
/// tells of its own arrival, on the receiver's counter of bytes. The plugin drops the one fence that is left
/// if the kernel has nothing for it to order.
template <class T>
class mailbox {
 public:
  COHORT_PRIMITIVE static void open() {
    expect(groups_in_cluster() * std::uint32_t{sizeof(mail_slot<T>)});
    order_cluster();
  }

  COHORT_ASSEMBLY(mail)
  COHORT_PRIMITIVE static void announce() { asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory"); }
  COHORT_PRIMITIVE static void await_others() { cluster_wait(); }

  COHORT_ASSEMBLY(mail)
  COHORT_PRIMITIVE static void send(std::uint32_t rank, const T& value) {
    std::uint32_t words[sizeof(mail_slot<T>) / 4] = {};
    __builtin_memcpy(words, &value, sizeof(T));
    std::uint32_t slot = local_offset(own().slots + rank_in_cluster());
    for (const std::uint32_t word : words) {
      asm volatile(
          "{ .reg .u32 slot, counter; mapa.shared::cluster.u32 slot, %0, %3;\n"
          "mapa.shared::cluster.u32 counter, %1, %3;\n"
          "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [slot], %2, [counter]; }" ::"r"(
              slot),
          "r"(counter()), "r"(word), "r"(rank)
          : "memory");
      slot += 4;
    }
  }

  COHORT_ASSEMBLY(mail)
  COHORT_PRIMITIVE static const mail_slot<T>* receive() {
    asm volatile(
        "{ .reg .pred done;\n"
        "poll: mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 done, [%0], 0; @!done bra poll; }" ::
            "r"(counter())
        : "memory");
    return own().slots;
  }

 private:
  struct alignas(alignof(T) < 16 ? 16 : alignof(T)) storage {
    mail_slot<T> slots[max_cluster_size];
    std::uint64_t counter;
  };
  COHORT_PRIMITIVE static storage& own() { return work_group_scratch<storage>(); }
  COHORT_PRIMITIVE static std::uint32_t counter() { return local_offset(&own().counter); }

  COHORT_ASSEMBLY(mail)
  COHORT_PRIMITIVE static void expect(std::uint32_t bytes) {
    asm volatile(
        "mbarrier.init.shared::cta.b64 [%0], 1; mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;\n"
        "fence.mbarrier_init.release.cluster;" ::"r"(counter()),
        "r"(bytes)
        : "memory");
  }

  COHORT_ASSEMBLY(cluster_order)
  COHORT_PRIMITIVE static void order_cluster() { asm volatile("fence.acq_rel.cluster;" ::: "memory"); }
};

}  // namespace cohort::target

#endif
