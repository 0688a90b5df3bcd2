// Host code that no GPU could run, beside kernels whose names are hard to get alike in two passes.
#include <cstdarg>
#include <iostream>
#include <stdexcept>
#include <sycl/sycl.hpp>
#include <thread>

#ifdef __x86_64__
#include <emmintrin.h>
asm(".globl host_symbol\n.set host_symbol, 0");
#endif

thread_local int per_thread = 1;

#ifdef __x86_64__
static_assert(sizeof(long double) == 16, "both passes must lay it out alike");
#endif

int first_variadic(int count, ...) {
  std::va_list rest;
  va_start(rest, count);
  const int first = va_arg(rest, int);
  va_end(rest);
  return first;
}

int host_only() {
  int sum = per_thread + first_variadic(1, 2);
  std::thread([&] { sum += 3; }).join();
  try {
    throw std::runtime_error("four");
  } catch (const std::exception& error) {
    sum += static_cast<int>(std::string(error.what()).size());
  }
  const volatile long double wide = 2.5L;
  sum += static_cast<int>(wide * 2);
#ifdef __x86_64__
  asm("addl $3, %0" : "+a"(sum) : : "cc", "rdx");
  return sum + _mm_movemask_epi8(_mm_set_epi32(0, 0, 0, 0x8080));
#else
  return sum + 6;
#endif
}

template <int Amount>
void add_from_template(sycl::queue& q, int* sum) {
  q.single_task([=] { *sum += Amount; });
}

namespace {
struct add_five {
  int* sum;
  void operator()() const { *sum += 5; }
};
}  // namespace

const auto add_from_global_lambda = [](sycl::queue& q, auto* sum) { q.single_task([=] { *sum += 6; }); };

int main() {
  sycl::queue q(sycl::property::queue::in_order{});
  int* const sum = sycl::malloc_host<int>(1, q);
  *sum = 0;
  q.single_task([=] { *sum += 1; });
  q.single_task([=] { *sum += 2; });
  add_from_template<3>(q, sum);
  add_from_template<4>(q, sum);
  q.single_task(add_five{sum});
  add_from_global_lambda(q, sum);
  q.single_task<class named>([=] { *sum += 7; });
  q.submit([&](sycl::handler& h) { h.parallel_for(1, [=](auto) { *sum += 8; }); }).wait();
  std::cout << "host " << host_only() << ", kernels " << *sum << '\n';
  sycl::free(sum, q);
}
