// Faults whose line comes from the stack. So this source alone is built with line tables.
#include "check/corpus.hpp"

namespace corpus {
namespace {

// The fault may be put down to any line of the function, or to its call. So they are all on one line.
// clang-format off
[[gnu::noinline]] int descend(int n) { volatile int kept[64]; kept[0] = n; return (n == 0 ? 0 : descend(n - 1)) + kept[0]; }  // <- deep_recursion
#define WITH_ARRAY(count) [](int i) __attribute__((noinline)) { volatile int values[count]; values[i] = 1; return +values[i]; }
// clang-format on

// expect: stack-overflow; work-item 37 needed more than 512 KiB; work-group: 1 of 2
CASE(deep_recursion) {
  q.parallel_for(groups(2, 64), [=](item it) {
    sycl::group_barrier(it.get_group());
    data[global(it)] = descend(bug && global(it) == 101 ? 10'000'000 : 100) % 2;
  });
}

// expect: stack-overflow; work-item 5 needed more than 512 KiB
CASE(large_array) {
  q.parallel_for(groups(1, 8), [=](item it) {
    sycl::group_barrier(it.get_group());
    data[local(it)] = WITH_ARRAY(100'000)(local(it));
    if (bug && local(it) == 5) data[local(it)] = WITH_ARRAY(250'000)(local(it));  // <-
    sycl::group_barrier(it.get_group());
  });
}

// expect: invalid-access; work-item 0 touched
CASE(index_from_fresh_local_memory) {
  with_tile(q, groups(1, 1), [=](item, auto tile) {
    if (!bug) tile[0] = 0;
    *data = data[static_cast<std::size_t>(tile[0]) << 16];  // <-
  });
}

// expect: endless-spin; keeps coming back to the same state; through an atomic_ref
CASE(spin_on_a_volatile_flag) {
  q.parallel_for(groups(1, 8), [=](item it) {
    const volatile int* const flag = data;
    for (bool waits = bug && local(it) == 3; waits;) waits = *flag == 0;  // <-
    sycl::group_barrier(it.get_group());
    atomic<>(*data).store(1);
    while (atomic<>(*data).load() == 0) {
    }
  });
}

}  // namespace
}  // namespace corpus
