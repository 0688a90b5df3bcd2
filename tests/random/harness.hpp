// What a batch of random kernels runs in. lockstep_interpreter.py has the same arithmetic.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <span>
#include <sycl/sycl.hpp>
#include <vector>

namespace random_kernels {

namespace exp = sycl::ext::oneapi::experimental;
using word = std::uint32_t;

inline constexpr word input_size = 256;
inline constexpr word counters = 4;
inline constexpr word planes = 2;

inline word scramble(word value) {
  value = (value ^ value >> 16) * 0x45D9F3B;
  return value ^ value >> 15;
}

inline word mix(word digest, word value) { return digest * 31 + scramble(value) + 1; }

/// What a function returns: something of each of its variables.
inline word summary(word u, word s, word x, word y, word z, const word (&array)[5]) {
  return u + 3 * s + 5 * x + 7 * y + 9 * z + 11 * array[0] + 13 * array[1] + 15 * array[2] + 17 * array[3] +
         19 * array[4];
}

inline word leaves_below(word depth) {
#ifdef __SPIRV__
  return word{1} << depth;  // A kernel that recurses would be refused.
#else
  return depth == 0 ? 1 : leaves_below(depth - 1) + leaves_below(depth - 1);
#endif
}

template <sycl::memory_scope Scope>
using atomic = sycl::atomic_ref<word, sycl::memory_order::relaxed, Scope>;

template <int Dimensions>
struct work_item {
  sycl::nd_item<Dimensions> self;
  const word* inputs;
  word* memory;  ///< Each work-item's digest, then the planes of cells, the sums and the maxima.
  word* local;   ///< The tile, and then a mailbox for each work-item.
  word stride;
  word digest;

  auto work_group() const { return self.get_group(); }
  auto sub_group() const { return self.get_sub_group(); }
  auto tangle() const { return exp::entangle(sub_group()); }

  word global_id() const { return static_cast<word>(self.get_global_linear_id()); }
  word local_id() const { return static_cast<word>(self.get_local_linear_id()); }
  word last_local_id() const { return static_cast<word>(self.get_local_id(Dimensions - 1)); }
  word lane() const { return sub_group().get_local_linear_id(); }
  word sub_group_id() const { return sub_group().get_group_linear_id(); }
  word group_id() const { return static_cast<word>(self.get_group_linear_id()); }

  word absorb(word value) {
    digest = mix(digest, value);
    return value;
  }

  word input(word index) const { return inputs[index % input_size]; }
  word tile(word index) const { return local[index % group_size()]; }
  void fill_tile(word value) const { local[local_id()] = value; }
  word& mailbox(word owner) const { return local[group_size() + owner]; }

  word byte_member(word index) const {
    return reinterpret_cast<const unsigned char*>(inputs)[4 * global_id() + index % 4];
  }
  word word_member(word index) const { return inputs[2 * local_id() + index % 2]; }
  static word recursion(word depth) { return leaves_below(depth % 5); }
  static word through_half(word value) {
    return static_cast<word>(sycl::half(static_cast<float>(value % 500)) * sycl::half(3) + sycl::half(1));
  }
  word wide_quotient(word value) const {
    return static_cast<word>(((std::uint64_t{global_id()} << value % 2 * 33) + 5) / (value % 77 + 1));
  }

  void scatter(word plane, word value) const { own_cell(plane) = value; }
  void own_atomic(word plane, word value) { absorb(global_atomic(own_cell(plane)).fetch_xor(value)); }
  void atomic_add(word index, word value) const { global_atomic(sums()[index % counters]).fetch_add(value); }
  void retry_add(word index, word value) const {
    const global_atomic sum(sums()[index % counters]);
    for (word old = sum.load(); !sum.compare_exchange_weak(old, old + value);) {
    }
  }
  void atomic_max(word index, word value) const {
    global_atomic(sums()[counters + index % counters]).fetch_max(value);
  }

 private:
  using global_atomic = atomic<sycl::memory_scope::device>;

  word group_size() const { return static_cast<word>(self.get_local_range().size()); }
  word items() const { return static_cast<word>(self.get_global_range().size()); }
  word& own_cell(word plane) const {
    return memory[(1 + plane % planes) * items() + global_id() * stride % items()];
  }
  word* sums() const { return memory + (1 + planes) * items(); }
};

template <class Item>
class absorb_at_exit {
 public:
  absorb_at_exit(Item& at, word mark) : at_(at), mark_(mark) {}
  ~absorb_at_exit() { at_.absorb(mark_); }

 private:
  Item& at_;
  word mark_;
};

inline sycl::queue& queue() {
  static sycl::queue shared(
      [](const sycl::exception_list& errors) { std::rethrow_exception(*errors.begin()); },
      sycl::property::queue::in_order{});
  return shared;
}

/// Has `launch(inputs, memory)` run a kernel, and reports the first word that is wrong.
template <class Launch>
bool leaves(std::span<const word> expected, const Launch& launch) {
  std::vector<word> seen(input_size + expected.size());
  for (word i = 0; i < input_size; ++i) seen[i] = scramble(i + 99);
  word* const memory = sycl::malloc_device<word>(seen.size(), queue());
  queue().copy(seen.data(), memory, seen.size());
  launch(memory, memory + input_size);
  queue().copy(memory + input_size, seen.data(), expected.size());
  queue().wait_and_throw();
  sycl::free(memory, queue());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (seen[i] == expected[i]) continue;
    std::printf("word %zu of %zu is %u, not %u: ", i, expected.size(), seen[i], expected[i]);
    return false;
  }
  return true;
}

template <int Dimensions, int Width, word (&Kernel)(work_item<Dimensions>&, word, word, word)>
bool check(word seed, sycl::range<Dimensions> groups, sycl::range<Dimensions> local_range, word stride,
           std::span<const word> expected) {
  return leaves(expected, [&](const word* inputs, word* memory) {
    queue().submit([&](sycl::handler& handler) {
      const sycl::local_accessor<word> local(2 * local_range.size(), handler);
      const sycl::nd_range<Dimensions> shape{groups * local_range, local_range};
      handler.parallel_for(shape, [=](sycl::nd_item<Dimensions> self) [[sycl::reqd_sub_group_size(Width)]] {
        work_item<Dimensions> at{self, inputs, memory, &local[0], stride, seed};
        at.absorb(Kernel(at, scramble(seed + at.group_id()),
                         scramble(at.sub_group_id() + 7 * at.group_id() + 1), scramble(at.global_id() + 1)));
        memory[at.global_id()] = at.digest;
      });
    });
  });
}

struct entry {
  word seed;
  bool (*run)();
};

/// Runs them all, or the seed that the command line names. Each has a line, which a hang leaves unfinished.
inline int run_batch(int argc, char** argv, std::size_t width, std::initializer_list<entry> batch) {
  constexpr int skipped = 77;
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  try {
    std::printf("On %s\n", queue().get_device().get_info<sycl::info::device::name>().c_str());
  } catch (const sycl::exception& missing) {
    std::printf("Skipped: %s\n", missing.what());
    return skipped;
  }
  int failures = 0;
  int runs = 0;
  for (const entry& each : batch) {
    if (argc > 1 && std::strtoul(argv[1], nullptr, 10) != each.seed) continue;
    std::printf("seed %u: ", each.seed);
    bool is_right = false;
    try {
      is_right = each.run();
    } catch (const sycl::exception& error) {
      std::printf("%s\nseed %u: ", error.what(), each.seed);
    }
    std::puts(is_right ? "right" : "WRONG");
    failures += is_right ? 0 : 1;
    ++runs;
  }
  std::printf("%d of %d wrong, expecting sub-groups of %zu\n", failures, runs, width);
  return failures == 0 && runs != 0 ? 0 : 1;
}

}  // namespace random_kernels
