// NVIDIA: the mailbox of a cluster's collectives.
//
// Most of a cluster's barrier is its fence. Here a value tells of its own arrival, on the
// receiver's counter of bytes. The plugin drops the one fence that is left if the kernel has nothing for it
// to order.
#pragma once

#include <cohort/target/cuda/cluster.hpp>
#include <cohort/target/cuda/proofs.hpp>

// st.async came with PTX 8.1, in CUDA 12.1.
#if defined(COHORT_TARGET_HAS_CLUSTERS) &&                        \
    ((defined(COHORT_PTX_VERSION) && COHORT_PTX_VERSION >= 81) || \
     (defined(__CUDACC_VER_MAJOR__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1201))
#define COHORT_TARGET_HAS_MAILBOX

namespace cohort::target {

template <std::size_t SlotBytes, std::size_t Alignment>
struct alignas(Alignment) mail_bank {
  unsigned char slots[max_cluster_size * SlotBytes];
  std::uint64_t counter;
};

/// Where all come, the counters are set in the first round, and later ones need no barrier of the cluster.
/// Nobody can send for the round after next before all have read this one's, so two banks are enough.
struct standing_mailbox {
  static constexpr std::size_t max_slot_bytes = 16;

  COHORT_ASSEMBLY(mail_round)
  COHORT_PRIMITIVE static std::uint32_t take_round() {
    std::uint32_t round;
    asm volatile("mov.u32 %0, 0;" : "=r"(round));
    return round;
  }

  mail_bank<max_slot_bytes, 16> banks[2];
};

template <class T>
class mailbox {
 public:
  COHORT_PRIMITIVE mailbox()
      : stands_(sizeof(slot) <= standing_mailbox::max_slot_bytes && proved::all_come()) {
    if (stands_) {
      round_ = standing_mailbox::take_round();
      use(work_group_scratch<standing_mailbox>().banks, round_ % 2);
      if (round_ == 0) [[unlikely]]
        set_up();
    } else {
      use(&work_group_scratch<mail_bank<sizeof(slot), (alignof(T) < 16 ? 16 : alignof(T))>>(), 0);
    }
  }

  COHORT_PRIMITIVE void open() const {
    if (!stands_) set_counter(counter_);
    expect(groups_in_cluster() * std::uint32_t{sizeof(slot)});
    order_cluster();
  }

  COHORT_PRIMITIVE void announce() const {
    if (!stands_) arrive_unordered();
  }
  COHORT_PRIMITIVE void await_others() const {
    if (!stands_) cluster_wait();
  }

  COHORT_ASSEMBLY(mail)
  COHORT_PRIMITIVE void send(std::uint32_t rank, const T& value) const {
    std::uint32_t words[sizeof(slot) / 4] = {};
    __builtin_memcpy(words, &value, sizeof(T));
    std::uint32_t place = first_slot_ + rank_in_cluster() * std::uint32_t{sizeof(slot)};
    for (const std::uint32_t word : words) {
      asm volatile(
          "{ .reg .u32 slot, counter; mapa.shared::cluster.u32 slot, %0, %3;\n"
          "mapa.shared::cluster.u32 counter, %1, %3;\n"
          "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [slot], %2, [counter]; }" ::"r"(
              place),
          "r"(counter_), "r"(word), "r"(rank)
          : "memory");
      place += 4;
    }
  }

  COHORT_ASSEMBLY(mail)
  COHORT_PRIMITIVE const mail_slot<T>* receive() const {
    asm volatile(
        "{ .reg .pred done;\n"
        "poll: mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 done, [%0], %1; @!done bra poll; }" ::
            "r"(counter_),
        "r"(round_ / 2 % 2)
        : "memory");
    return slots_;
  }

 private:
  using slot = mail_slot<T>;

  /// Offsets are worked out from the variable's own, which is a constant. Any other takes a slow conversion.
  template <class Bank>
  COHORT_PRIMITIVE void use(Bank* banks, std::uint32_t index) {
    slots_ = static_cast<const slot*>(static_cast<const void*>(banks + index));
    first_slot_ = local_offset(banks) + index * std::uint32_t{sizeof(Bank)};
    counter_ = first_slot_ + std::uint32_t{sizeof Bank::slots};
  }

  COHORT_ASSEMBLY(mail)
  COHORT_PRIMITIVE void set_up() const {
    if (local_linear_id() == 0) {
      set_counter(counter_);
      set_counter(counter_ + std::uint32_t{sizeof(standing_mailbox) / 2});
    }
    asm volatile("barrier.cluster.arrive.relaxed.aligned; barrier.cluster.wait.aligned;" ::: "memory");
  }

  COHORT_ASSEMBLY(mail)
  COHORT_PRIMITIVE static void set_counter(std::uint32_t counter) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1; fence.mbarrier_init.release.cluster;" ::"r"(counter)
                 : "memory");
  }

  COHORT_ASSEMBLY(mail)
  COHORT_PRIMITIVE void expect(std::uint32_t bytes) const {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(counter_), "r"(bytes)
                 : "memory");
  }

  COHORT_ASSEMBLY(mail)
  COHORT_PRIMITIVE static void arrive_unordered() {
    asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory");
  }

  COHORT_ASSEMBLY(cluster_order)
  COHORT_PRIMITIVE static void order_cluster() { asm volatile("fence.acq_rel.cluster;" ::: "memory"); }

  bool stands_;
  const slot* slots_ = nullptr;
  std::uint32_t first_slot_ = 0;
  std::uint32_t counter_ = 0;
  std::uint32_t round_ = 0;
};

}  // namespace cohort::target

#endif
