// The functions that external_caller.cpp calls. Each returns three times its id.
#include <sycl/sycl.hpp>

SYCL_EXTERNAL int at_once(int id, int*) { return 3 * id; }

SYCL_EXTERNAL int from_the_last(int id, int* turn) {
  const sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device> whose(*turn);
  while (whose.load() != id) {
  }
  return 3 * whose--;
}
