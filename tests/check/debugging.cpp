// Programs for the sanitizers and gdb. test_debugging.py finds each line by its mark.
#include <climits>
#include <thread>
#include <vector>

#include "check/corpus.hpp"

namespace corpus {
namespace {

// expect: heap-buffer-overflow
CASE(write_past_an_allocation) {
  int* const values = sycl::malloc_device<int>(64, q);
  q.parallel_for(groups(1, 64), [=](item it) {
    sycl::group_barrier(it.get_group());
    values[local(it) + (bug ? 1 : 0)] = 1;  // <-
  });
  q.wait();
  sycl::free(values, q);
}

// expect: stack-buffer-overflow
CASE(write_past_a_private_array) {
  q.parallel_for(groups(2, 64), [=](item it) {
    int kept[4] = {};
    int* volatile const start = kept;
    sycl::group_barrier(it.get_group());
    start[bug && local(it) == 40 ? 4 : 3] = 1;  // <-
    data[global(it)] = sycl::reduce_over_group(it.get_sub_group(), kept[3], sycl::plus<>{});
  });
}

// expect: signed integer overflow
CASE(overflow_a_sum) {
  q.parallel_for(groups(1, 64), [=](item it) {
    const int most = sycl::group_broadcast(it.get_group(), INT_MAX - (bug ? 0 : 64));
    data[local(it)] = most + local(it);  // <-
  });
}

void wait_for_the_others(item it) {
  sycl::group_barrier(it.get_group());  // <- stop_in_a_helper
}

// expect: skipped-collective
CASE(stop_in_a_helper) {
  q.parallel_for(groups(1, 64), [=](item it) {
    if (!bug || local(it) >= 8) wait_for_the_others(it);  // <-
  });
}

void submit_in_turns(sycl::queue q, int* own, bool bug) {
  for (int turn = 0; turn < 6; ++turn) {
    const sycl::event cleared = q.fill(own, 0, 96);
    q.parallel_for(groups(3, 32), cleared, [=](item it) {
       own[global(it)] = sycl::reduce_over_group(it.get_group(), 1, sycl::plus<>{});
       if (local(it) < (bug ? 2 : 32)) sycl::group_barrier(it.get_sub_group());
       sycl::group_barrier(it.get_group());
     }).wait();
    q.parallel_for(groups(3, 8), root_sync, [=](item it) {
       own[global(it)] = atomic<>(own[95])++;
       sycl::group_barrier(it.ext_oneapi_get_root_group());
       own[32 + global(it)] = own[23 - global(it)];
     }).wait();
    q.submit([](sycl::handler& h) { h.host_task([] {}); }).wait();
  }
}

/// With the bug, launches deadlock, and their fibers are dropped halfway.
// expect: deadlock
CASE(several_threads_submit) {
  const auto ignore = [](const sycl::exception_list&) {};
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([=] {
      sycl::queue own(ignore);
      submit_in_turns(i % 2 == 0 ? q : own, data + 100 * i, bug);
      own.wait_and_throw();
    });
  }
}

}  // namespace
}  // namespace corpus
