// Calls another file's functions from all lanes and from some, and compares with the host's own calls.
#include <cstdint>
#include <cstdio>
#include <sycl/sycl.hpp>

SYCL_EXTERNAL double mixed(std::int8_t small, bool negates, float real, std::uint64_t large);
SYCL_EXTERNAL bool has_long_orbit(std::uint32_t start);
SYCL_EXTERNAL void count_bits_into(std::uint32_t value, int* count);

namespace {

struct results {
  double sum = 0;
  int count = 0;
  bool operator==(const results&) const = default;
};

void call_all(std::uint32_t id, results& own) {
  own.sum =
      mixed(static_cast<std::int8_t>(id * 37), id % 3 == 0, static_cast<float>(id) / 4, id * 0x100000007UL);
  if (has_long_orbit(id)) count_bits_into(id, &own.count);
}

}  // namespace

int main() {
  constexpr std::uint32_t items = 600;
  sycl::queue q;
  auto* const out = sycl::malloc_shared<results>(items, q);
  q.fill(out, results{}, items).wait();
  q.parallel_for(sycl::nd_range<1>{items, 100}, [=](sycl::nd_item<1> item) {
     sycl::group_barrier(item.get_sub_group());
     call_all(static_cast<std::uint32_t>(item.get_global_id(0)), out[item.get_global_id(0)]);
   }).wait();
  int wrong = 0;
  for (std::uint32_t id = 0; id < items; ++id) {
    results expected;
    call_all(id, expected);
    wrong += out[id] == expected ? 0 : 1;
  }
  std::printf("%d wrong\n", wrong);
  sycl::free(out, q);
}
