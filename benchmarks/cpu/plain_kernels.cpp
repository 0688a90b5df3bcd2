// Kernels as most programs have them: with loops, maths, atomics or calls. It is linked with
// plain_kernels_part.cpp. session.hpp describes the arguments and the output.
#include <array>
#include <cmath>
#include <set>

#include "session.hpp"

SYCL_EXTERNAL std::uint32_t scrambled(std::uint32_t value);

namespace {

using namespace bench;
using atomic_word = sycl::atomic_ref<uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::device>;

/// Times `out[i] = value_of(in, i)`, and checks every 61st against the host.
template <class Function>
void map(session& run, const char* name, float tolerance, Function value_of) {
  const auto input =
      run.generate<float>(run.items, [](size_t i) { return static_cast<double>(i * 37 % 1001) / 250; });
  auto output = run.filled(run.items, -1.F);
  const auto kernel = [=, in = input.data(), out = output.data()](item it) {
    out[it.get_global_id(0)] = value_of(in, it.get_global_id(0));
  };
  const auto check = [&] {
    for (size_t i = 0; i < run.items; i += 61) {
      const float expected = value_of(input.data(), i);
      if (!(std::abs(output[i] - expected) <= tolerance * (1 + std::abs(expected)))) return false;
    }
    return true;
  };
  run.measure(name, run.items, [&] { return run.queue.parallel_for(run.shape(), kernel); }, check);
}

void inner_loop(session& run) {
  map(run, "inner_loop", 1e-4F, [](const float* in, size_t i) {
    float sum = 0;
    for (size_t other = 0; other < 64; ++other)
      sum += 1 / sycl::sqrt((in[other] - in[i]) * (in[other] - in[i]) + 1);
    return sum;
  });
}

void tanh_and_erf(session& run) {
  map(run, "tanh_and_erf", 1e-5F,
      [](const float* in, size_t i) { return sycl::tanh(in[i]) + sycl::erf(in[i] - 1); });
}

void halves(session& run) {
  map(run, "halves", 2e-2F, [](const float* in, size_t i) {
    sycl::half sum = 0;
    for (size_t other = 0; other < 16; ++other) sum += sycl::half(in[other]) * sycl::half(in[i]);
    return static_cast<float>(sum);
  });
}

/// Build with -D_GLIBCXX_ASSERTIONS to have its index checked.
void indexed_array(session& run) {
  map(run, "indexed_array", 1e-5F, [](const float* in, size_t i) {
    constexpr std::array weights{1.F, 3.F, 2.F, 7.F, 5.F};
    float sum = 0;
    for (size_t other = 0; other < 16; ++other)
      sum += in[other] * weights[static_cast<unsigned>(in[i] + in[other]) / 2];
    return sum;
  });
}

void external_call(session& run) {
  const auto input = run.integers();
  auto output = run.poisoned();
  const auto kernel = [in = input.data(), out = output.data()](item it) {
    const uint32_t own = scrambled(in[it.get_global_id(0)]);
    out[it.get_global_id(0)] = own ^ sycl::group_broadcast(it.get_group(), own);
  };
  const auto check = [&] {
    for (size_t i = 0; i < run.items; ++i) {
      if (output[i] != (scrambled(input[i]) ^ scrambled(input[i / group_size * group_size]))) return false;
    }
    return true;
  };
  run.measure("external_call", run.items, [&] { return run.queue.parallel_for(run.shape(), kernel); }, check);
}

void exchange_retry(session& run) {
  constexpr size_t bins = 4096;
  const auto input = run.integers();
  auto maxima = run.filled<uint32_t>(bins, 0);
  const auto kernel = [in = input.data(), out = maxima.data()](item it) {
    const uint32_t own = in[it.get_global_id(0)];
    sycl::group_barrier(it.get_group());
    const atomic_word bin(out[own % bins]);
    for (uint32_t old = bin.load(); !bin.compare_exchange_weak(old, sycl::max(old, own));) {
    }
  };
  const auto check = [&] {
    std::vector<uint32_t> expected(bins);
    for (const uint32_t each : input) expected[each % bins] = std::max(expected[each % bins], each);
    return std::equal(expected.begin(), expected.end(), maxima.begin());
  };
  run.measure(
      "exchange_retry", run.items, [&] { return run.queue.parallel_for(run.shape(), kernel); }, check);
}

void hash_probe(session& run) {
  constexpr uint32_t slots = 1 << 16;
  const auto keys = run.generate<uint32_t>(run.items, [](size_t i) { return i * i % 50'021 + 1; });
  auto table = run.filled<uint32_t>(slots, 0);
  const auto kernel = [in = keys.data(), out = table.data()](item it) {
    const uint32_t key = in[it.get_global_id(0)];
    sycl::group_barrier(it.get_group());
    for (uint32_t slot = key * 2654435761U >> 16;; slot = (slot + 1) % slots) {
      uint32_t found = 0;
      if (atomic_word(out[slot]).compare_exchange_strong(found, key) || found == key) break;
    }
  };
  const auto check = [&] {
    std::multiset<uint32_t> held(table.begin(), table.end());
    held.erase(0);
    const std::set<uint32_t> distinct(keys.begin(), keys.end());
    return std::equal(held.begin(), held.end(), distinct.begin(), distinct.end());
  };
  run.measure("hash_probe", run.items, [&] { return run.queue.parallel_for(run.shape(), kernel); }, check);
}

}  // namespace

int main(int argc, char** argv) {
  return run_all(
      argc, argv,
      {inner_loop, tanh_and_erf, halves, indexed_array, external_call, exchange_retry, hash_probe});
}
