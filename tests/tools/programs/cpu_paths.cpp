// A kernel for each way in which the CPU may run one. The comment on a kernel's first line is its remark.
// It prints a digest of each kernel's results. With an argument, it runs that deadlock instead.
#include <cohort/warp.hpp>
#include <complex>
#include <cstdio>
#include <string_view>
#include <sycl/sycl.hpp>

namespace {

namespace oneapi = sycl::ext::oneapi::experimental;
using item = sycl::nd_item<1>;
using counter = sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::work_group>;

constexpr std::size_t items = 480;

int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
int twice(int n) { return 2 * n; }
int (*volatile chosen)(int) = twice;

int table_size = 1;
int from_a_table(int n) {
  static const int first = twice(table_size);
  return first + n;
}

template <class Kernel>
void run(sycl::queue& q, float* out, const Kernel& kernel) {
  for (const std::size_t size : {96U, 60U}) {
    q.fill(out, 0.F, items + 1).wait();
    q.parallel_for(sycl::nd_range<1>{items, size}, kernel).wait_and_throw();
    std::uint64_t digest = 0;
    for (std::size_t i = 0; i < items; ++i) digest = digest * 1000003 + sycl::bit_cast<std::uint32_t>(out[i]);
    std::printf("%llx\n", static_cast<unsigned long long>(digest));
  }
}

int id_of(const item& it) { return static_cast<int>(it.get_global_id(0)); }
float rough(const item& it) {
  return sycl::exp(static_cast<float>(id_of(it) * 37 % 101) / 9 - 5) * 1.1F - 0.3F;
}

/// Each of these rounds differently with other brackets.
template <class Group>
float fold_in_every_way(Group g, float x) {
  return sycl::reduce_over_group(g, x, sycl::plus<>()) +
         sycl::inclusive_scan_over_group(g, x, sycl::plus<>()) -
         sycl::exclusive_scan_over_group(g, 1 + x / 500, sycl::multiplies<>()) +
         sycl::inclusive_scan_over_group(g, x, sycl::minimum<>());
}

void run_vector_code(sycl::queue& q, float* out) {
  run(q, out, [=](item it) {  // as a plain loop
    out[it.get_global_id(0)] += 2;
  });
  run(q, out, [=](item it) {  // as vector code, with 32 lanes
    out[id_of(it)] = rough(it);
  });
  run(q, out, [=](item it) {  // as vector code, with 8, 16, 32 or 64 lanes, if sub-groups have that size
    const auto lanes = it.get_sub_group();
    float sum = fold_in_every_way(oneapi::chunked_partition<4>(lanes), rough(it));
    if (id_of(it) % 11 == 3) return;
    sum += fold_in_every_way(it.get_group(), rough(it)) + fold_in_every_way(lanes, rough(it));
    if (id_of(it) % 3 == 0) sum += fold_in_every_way(oneapi::entangle(lanes), rough(it));
    out[id_of(it)] = sum;
  });
  run(q, out, [=](item it) [[sycl::reqd_sub_group_size(8)]] {  // as vector code, with 8 lanes
    out[id_of(it)] = sycl::shift_group_left(it.get_sub_group(), rough(it));
  });
  run(q, out, [=](item it) {  // as vector code, with 8, 16, 32 or 64 lanes, if sub-groups have that size
    const auto from = [&](float x, int mask) {
      return sycl::permute_group_by_xor(it.get_sub_group(), x, mask);
    };
    float x = rough(it);
    for (int turn = id_of(it) / 2 % 3; turn != 0; --turn) x += from(x, 1) / 3;
    out[id_of(it)] = from(x, 2);
  });
  run(q, out, [=](item it) {  // as vector code, with 8, 16, 32 or 64 lanes, if sub-groups have that size
    float x = rough(it);
    for (std::size_t round = 0; round < it.get_group_range(0); ++round) {
      for (int turn = id_of(it) / 2 % 3; turn != 0; --turn)
        x += sycl::permute_group_by_xor(it.get_sub_group(), x, 1) / 3;
    }
    out[id_of(it)] = x;
  });
  run(q, out, [=](item it) {  // as vector code, with 32 lanes
    const long double wide = rough(it) / 3.L;
    sycl::group_barrier(it.get_group());
    out[id_of(it)] = static_cast<float>(wide + from_a_table(id_of(it))) + sycl::cbrt(rough(it));
  });
  run(q, out, [=](item it) {  // as vector code, with 32 lanes
    const float x = rough(it);
    const std::complex<float> z = std::exp(std::complex<float>(x / 100, x)) / std::complex<float>(1, x);
    const std::complex<double> w = sycl::reduce_over_group(it.get_group(), z, sycl::plus<>());
    out[id_of(it)] = static_cast<float>(std::abs(w * std::sqrt(w)) + std::tgamma(std::log1p(x / 100)) +
                                        static_cast<double>(std::lround(std::nextafter(x, 0.F))));
  });
  run(q, out, [=](item it) {  // as vector code, with 32 lanes
    out[id_of(it)] = static_cast<float>(sycl::group_broadcast(it.get_group(), fibonacci(id_of(it) % 9)));
  });
}

void run_fibers(sycl::queue& q, float* out) {
  run(q, out, [=](item it) {  // on fibers: it makes an indirect call (next line)
    out[id_of(it)] = static_cast<float>(sycl::group_broadcast(it.get_group(), chosen(id_of(it))));
  });
  run(q, out, [=](item it) [[sycl::reqd_sub_group_size(2)]] {  // on fibers: it asks for a sub-group size of 2
    out[id_of(it)] = sycl::reduce_over_group(it.get_sub_group(), rough(it), sycl::plus<>());
  });
  run(q, out, [=](item it) {  // on fibers: a loop may be waiting for another work-item
    int& turn = *sycl::ext::oneapi::group_local_memory<int>(it.get_group(), 0);
    const auto own_turn = static_cast<int>(it.get_local_range(0) - 1 - it.get_local_id(0));
    while (counter(turn).load() != own_turn) {
    }
    out[id_of(it)] = static_cast<float>(counter(turn)++);
  });
  run(q, out, [=](item it) {  // on fibers: the lanes of a sub-group might not come to a collective together
    if (id_of(it) % 2 == 0) {
      out[id_of(it)] = cohort::warp::shfl_xor_sync(cohort::warp::full_mask, rough(it), 1);
    } else {
      out[id_of(it)] = 2 * cohort::warp::shfl_xor_sync(cohort::warp::full_mask, -rough(it), 1);
    }
  });
}

void run_deadlock(sycl::queue& q, float* out, std::string_view name) {
  if (name == "lanes") {
    run(q, out, [=](item it) {  // as vector code
      if (id_of(it) % 32 < 16) out[0] = sycl::reduce_over_group(it.get_sub_group(), 1.F, sycl::plus<>());
      sycl::group_barrier(it.get_group());
    });
  }
  run(q, out, [=](item it) {  // as vector code
    if (it.get_local_id(0) < 32) out[0] = sycl::group_broadcast(it.get_group(), 1.F);
    sycl::group_barrier(it.get_group());
  });
}

}  // namespace

int main(int argc, char** argv) {
  table_size = argc;
  sycl::queue q;
  float* const out = sycl::malloc_shared<float>(items + 1, q);
  if (argc > 1) run_deadlock(q, out, argv[1]);
  run_vector_code(q, out);
  run_fibers(q, out);
}
