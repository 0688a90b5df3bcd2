// NVIDIA: copies in words of up to 16 bytes, and from sm_80 on, into local memory without waiting.
#pragma once

#include <type_traits>

#include <cohort/target/common/types.hpp>
#include <cohort/target/cuda/memory.hpp>
#include <cohort/target/cuda/registers.hpp>

namespace cohort::target {

template <std::size_t Bytes>
struct wide_word {
#ifdef __NVCC__
  using bits = std::conditional_t<Bytes == 16, uint4, std::conditional_t<Bytes == 8, uint2, unsigned>>;
#else
  typedef unsigned bits __attribute__((vector_size(Bytes), may_alias));  // NOLINT(modernize-use-using)
#endif
};

struct native_copies {
  template <bool ToLocal, class T>
  COHORT_PRIMITIVE static std::uint32_t start_copy(const strided_copy<T>& whole, share own) {
    constexpr bool is_async = ToLocal && COHORT_CUDA_ARCH >= 800;
    constexpr std::size_t word = alignof(T) < 4 ? 4 : alignof(T) < 16 ? alignof(T) : 16;
    const bool is_dense = whole.to_stride == 1 && whole.from_stride == 1;
    const std::uint32_t low_bits = bits_of(whole.to) | bits_of(whole.from) | bytes_of(whole);
    if (is_dense && low_bits % 16 == 0) [[likely]] {
      copy_dense<is_async, 16>(whole, own);
    } else if constexpr (alignof(T) >= 4) {
      copy_elements<is_async, word>(whole, own);
    } else if (is_dense && low_bits % word == 0) {
      copy_dense<is_async, word>(whole, own);
    } else {
      whole.make_now(own);
    }
#if COHORT_CUDA_ARCH >= 800
    if constexpr (is_async) end_batch();
    return batch_count();
#else
    return 0;
#endif
  }

#if COHORT_CUDA_ARCH >= 800
  /// The instruction says how many of the latest batches may go on, and takes only a constant.
  COHORT_PRIMITIVE static void finish_copies(std::uint32_t ticket) {
    const std::int32_t later = ticket == 0 ? 0 : static_cast<std::int32_t>(batch_count() - ticket);
    if (later <= 0) return leave_batches<0>();
    if (later == 1) return leave_batches<1>();
    later == 2 ? leave_batches<2>() : leave_batches<3>();
  }
#endif

  template <class T, std::size_t Count>
  static constexpr std::size_t run_word = sizeof(T[Count]) % 16 == 0  ? 16
                                          : sizeof(T[Count]) % 8 == 0 ? 8
                                                                      : 4;

  template <class T, std::size_t Count>
    requires(sizeof(T[Count]) % 4 == 0 && run_word<T, Count> > alignof(T))
  COHORT_PRIMITIVE static bool load_run(T (&run)[Count], const T* address) {
    constexpr std::size_t word = run_word<T, Count>;
    if (bits_of(address) % word != 0) return false;
    typename wide_word<word>::bits words[sizeof run / word];
    for (std::size_t i = 0; i < sizeof run / word; ++i)
      words[i] = reinterpret_cast<const typename wide_word<word>::bits*>(address)[i];
    __builtin_memcpy(static_cast<void*>(run), words, sizeof run);
    return true;
  }

  template <class T, std::size_t Count>
  COHORT_PRIMITIVE static bool store_run(T* address, const T (&run)[Count]) {
    constexpr std::size_t word = run_word<T, Count>;
    if (bits_of(address) % word != 0) return false;
    typename wide_word<word>::bits words[sizeof run / word];
    __builtin_memcpy(words, run, sizeof run);
    for (std::size_t i = 0; i < sizeof run / word; ++i)
      reinterpret_cast<typename wide_word<word>::bits*>(address)[i] = words[i];
    return true;
  }

 private:
  COHORT_PRIMITIVE static std::uint32_t bits_of(const void* address) {
    return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(address));
  }
  /// One side is in local memory, so it is not much.
  template <class T>
  COHORT_PRIMITIVE static std::uint32_t bytes_of(const strided_copy<T>& whole) {
    return static_cast<std::uint32_t>(whole.count * sizeof(T));
  }

  template <bool IsAsync, std::size_t Bytes>
  COHORT_ASSEMBLY(async_copy)
  COHORT_PRIMITIVE static void copy_word(void* to, const void* from, std::uint32_t offset) {
    const void* const source = static_cast<const char*>(from) + offset;
    if constexpr (!IsAsync) {
      *reinterpret_cast<typename wide_word<Bytes>::bits*>(static_cast<char*>(to) + offset) =
          *static_cast<const typename wide_word<Bytes>::bits*>(source);
    } else if constexpr (Bytes == 16) {
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(local_offset(to) + offset), "l"(source)
                   : "memory");
    } else {
      asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(local_offset(to) + offset), "l"(source),
                   "n"(Bytes)
                   : "memory");
    }
  }

  template <bool IsAsync, std::uint32_t Bytes, class T>
  COHORT_PRIMITIVE static void copy_dense(const strided_copy<T>& whole, share own) {
    const auto step = static_cast<std::uint32_t>(own.size) * Bytes;
#pragma unroll 1
    for (auto at = static_cast<std::uint32_t>(own.rank) * Bytes; at < bytes_of(whole); at += step)
      copy_word<IsAsync, Bytes>(whole.to, whole.from, at);
  }

  template <bool IsAsync, std::uint32_t Bytes, class T>
  COHORT_PRIMITIVE static void copy_elements(const strided_copy<T>& whole, share own) {
    const auto step = static_cast<std::uint32_t>(own.size);
#pragma unroll 1
    for (auto i = static_cast<std::uint32_t>(own.rank); i < static_cast<std::uint32_t>(whole.count);
         i += step) {
      for (std::uint32_t at = 0; at < sizeof(T); at += Bytes)
        copy_word<IsAsync, Bytes>(whole.to + i * whole.to_stride, whole.from + i * whole.from_stride, at);
    }
  }

#if COHORT_CUDA_ARCH >= 800
  COHORT_ASSEMBLY(end_batch)
  COHORT_PRIMITIVE static void end_batch() { asm volatile("cp.async.commit_group;" ::: "memory"); }

  COHORT_ASSEMBLY(batch_count)
  COHORT_PRIMITIVE static std::uint32_t batch_count() {
#if COHORT_HAS_RUNTIME && defined(__OPTIMIZE__)
    std::uint32_t count;
    asm volatile("mov.u32 %0, 0;" : "=r"(count));
    return count;
#else
    return 0;
#endif
  }

  template <int Count>
  COHORT_ASSEMBLY(async_copy)
  COHORT_PRIMITIVE static void leave_batches() {
    asm volatile("cp.async.wait_group %0;" ::"n"(Count) : "memory");
  }
#endif
};

}  // namespace cohort::target
