// A histogram of skewed data. Lanes that hit the same bin share one atomic addition.
#include "support.hpp"

namespace {

constexpr std::size_t bins = 256;

bool compare(sycl::queue& q, const example::flags& given) {
  const std::size_t size = given.number("--values", example::is_real_gpu(q) ? 1 << 26 : 1 << 18, 1 << 30);
  std::vector<std::uint8_t> values(size);
  std::vector<std::uint32_t> expected(bins);
  for (std::size_t i = 0; i < size; ++i) {
    const std::uint32_t bits = example::hash(i);
    ++expected[values[i] = static_cast<std::uint8_t>((bits & 0xFF) >> (bits >> 8) % 16)];
  }
  const example::device_array<std::uint8_t> input(q, values);
  const example::device_array<std::uint32_t> counts(q, bins);

  bool all_right = true;
  const auto measure = [&](const char* name, auto add_one) {
    const auto count = [&] {
      q.parallel_for(size,
                     [=, in = input.data(), out = counts.data()](sycl::id<1> i) { add_one(out[in[i]]); });
    };
    const double time = example::milliseconds(q, 3, [&] { counts.fill(0); }, count);
    const bool is_right = counts.read() == expected;
    all_right = all_right && is_right;
    std::printf("  %-24s %8.2f ms  %s\n", name, time, is_right ? "ok" : "WRONG");
  };
  measure("an atomic for each lane", [](std::uint32_t& bin) {
    ++sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::device>(bin);
  });
  measure("an atomic for each bin", [](std::uint32_t& bin) { cohort::aggregated_add(&bin, 1); });
  return all_right;
}

}  // namespace

int main(int argc, char** argv) { return example::run(argc, argv, "histogram [--values=N]", compare); }
