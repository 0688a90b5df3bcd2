// For memory_probes.cpp.
#include <sycl/sycl.hpp>

void write_unseen(sycl::queue& q, int* to, std::size_t count) {
  q.parallel_for(count, [=](std::size_t i) { to[i] = 0; });
}
