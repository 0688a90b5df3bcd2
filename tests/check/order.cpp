// Commands that lack a dependency, on each other or on the host. Whichever runs first, the report has the
// same lines.
#include <unistd.h>

#include <condition_variable>
#include <future>
#include <numeric>
#include <thread>
#include <vector>

#include "check/corpus.hpp"

namespace corpus {
namespace {

/// An out-of-order queue, in which test_memory.py can hold back the first of two agents, or the second.
struct unordered : sycl::queue {
  static void pause_if(const char* late) {
    const char* const asked = std::getenv("LATE");
    if (asked != nullptr && std::string_view(asked) == late) usleep(20'000);
  }

  /// For the first agent to depend on. It orders nothing else.
  sycl::event first() {
    return submit([](sycl::handler& h) { h.host_task([] { pause_if("first"); }); });
  }
  static void second() { pause_if("second"); }
};

std::vector<sycl::event> unless(bool bug, const sycl::event& earlier) {
  return bug ? std::vector<sycl::event>() : std::vector{earlier};
}

// expect: missing-dependency; of a device allocation of 20000 bytes
CASE(two_kernels_write) {
  unordered u;
  int* const values = sycl::malloc_device<int>(5000, u);                                            // <-
  const sycl::event made = u.parallel_for(5000, u.first(), [=](std::size_t i) { values[i] = 1; });  // <-
  u.second();
  u.parallel_for(10, unless(bug, made), [=](std::size_t i) { values[4990 + i] = 2; });  // <-
  u.wait();
  sycl::free(values, u);
}

// expect: missing-dependency
CASE(copy_back_beside_its_kernel) {
  unordered u;
  std::vector<int> result(100);
  int* const values = sycl::malloc_device<int>(100, u);                                            // <-
  const sycl::event made = u.parallel_for(100, u.first(), [=](std::size_t i) { values[i] = 1; });  // <-
  u.second();
  u.copy(values, result.data(), 100, unless(bug, made));  // <-
  u.wait();
  sycl::free(values, u);
}

// expect: missing-dependency
CASE(two_in_order_queues) {
  unordered u;
  sycl::queue other(sycl::property::queue::in_order{});
  int* const values = sycl::malloc_shared<int>(100, q);  // <-
  q.ext_oneapi_submit_barrier({u.first()});
  q.fill(values, 1, 100);  // <-
  u.second();
  if (!bug) other.ext_oneapi_submit_barrier({q.ext_oneapi_submit_barrier()});
  other.parallel_for(100, [=](std::size_t i) { data[i] = values[i]; }).wait();  // <-
  q.wait();
  sycl::free(values, q);
}

// expect: missing-dependency; the host read
CASE(host_reads_without_waiting) {
  unordered u;
  int* const result = sycl::malloc_shared<int>(1, u);                 // <-
  sycl::event made = u.single_task(u.first(), [=] { *result = 1; });  // <-
  u.second();
  if (!bug) made.wait();
  data[0] = *result;  // <-
  u.wait();
  sycl::free(result, u);
}

// expect: missing-dependency; the host read; a copy wrote
CASE(vector_read_before_its_copy_ends) {
  unordered u;
  std::vector<int> result(3000);
  sycl::event copied = u.copy(data, result.data(), 3000, u.first());  // <-
  u.second();
  while (!bug && copied.get_info<sycl::info::event::command_execution_status>() !=
                     sycl::info::event_command_status::complete)
    std::this_thread::yield();
  data[5000] = std::accumulate(result.begin(), result.end(), 0);  // <-
  u.wait();
}

// expect: missing-dependency; the host wrote; a copy read
CASE(staging_reused_too_soon) {
  unordered u;
  int staging[2] = {1, 2};
  u.copy(staging, data, 1, u.first());  // <-
  u.second();
  staging[bug ? 0 : 1] = 3;  // <-
  u.wait();
}

// expect: missing-dependency; a host task wrote
CASE(host_task_beside_a_kernel) {
  unordered u;
  int* const values = sycl::malloc_host<int>(1, u);  // <-
  const sycl::event before = u.first();
  u.submit([&](sycl::handler& h) {
    h.depends_on(before);
    h.host_task([=] { *values = 1; });  // <-
  });
  u.second();
  if (!bug) u.ext_oneapi_submit_barrier();
  u.single_task([=] { data[0] = *values; });  // <-
  u.wait();
  sycl::free(values, u);
}

// expect: missing-dependency; offset 3 of
CASE(neighbouring_bytes) {
  unordered u;
  char* const bytes = sycl::malloc_shared<char>(8, u);                           // <-
  u.parallel_for(bug ? 4 : 3, u.first(), [=](std::size_t i) { bytes[i] = 1; });  // <-
  u.second();
  u.parallel_for(5, [=](std::size_t i) { bytes[3 + i] = 2; });  // <-
  u.wait();
  sycl::free(bytes, u);
}

// expect: missing-dependency
CASE(usm_beside_a_buffer) {
  unordered u;
  sycl::buffer<int> token(data + 1000, 1);
  int* const values = sycl::malloc_shared<int>(1, u);  // <-
  const sycl::event before = u.first();
  u.submit([&](sycl::handler& h) {
    h.depends_on(before);
    if (!bug) token.get_access<sycl::access_mode::read_write>(h);
    h.single_task([=] { *values = 1; });  // <-
  });
  u.second();
  token.get_host_access();
  *values = 2;  // <-
  u.wait();
  sycl::free(values, u);
}

// expect: missing-dependency
CASE(plain_write_beside_atomics) {
  unordered u;
  int* const counter = sycl::malloc_shared<int>(1, u);  // <-
  *counter = 0;
  u.single_task(u.first(), [=] { ++atomic<>(*counter); });  // <-
  u.second();
  bug ? u.single_task([=] { *counter = 5; })  // <-
      : u.single_task([=] { atomic<>(*counter) += 5; });
  u.wait();
  sycl::free(counter, u);
}

// expect: freed-in-use; of a device allocation
CASE(free_without_waiting) {
  unordered u;
  int* const values = sycl::malloc_device<int>(100, u);                   // <-
  u.parallel_for(100, u.first(), [=](std::size_t i) { values[i] = 1; });  // <-
  u.second();
  if (!bug) u.wait();
  sycl::free(values, u);  // <-
  u.wait();
}

// expect: freed-in-use; a copy read
CASE(free_in_a_host_task) {
  unordered u;
  int* const values = sycl::malloc_device<int>(100, u);             // <-
  const sycl::event copied = u.copy(values, data, 100, u.first());  // <-
  u.second();
  u.submit([&](sycl::handler& h) {
    h.depends_on(unless(bug, copied));
    h.host_task([=, scope = u.get_context()] { sycl::free(values, scope); });  // <-
  });
  u.wait();
}

// In the legal twin, the host gets the same addresses for another object.
// expect: missing-dependency
CASE(staging_that_a_task_gives_back) {
  unordered u;
  int pool[2] = {1, 2};
  const sycl::event copied = u.copy(pool, data, 2, u.first());  // <-
  int ends[2];
  if (pipe(ends) != 0) std::abort();
  if (!bug) {
    u.submit([&](sycl::handler& h) {
      h.depends_on(copied);
      h.host_task([=] { close(ends[1]); });
    });
    char none = 0;
    if (read(ends[0], &none, 1) != 0) std::abort();
  }
  u.second();
  pool[1] = 3;  // <-
  u.wait();
}

// The legal twin is ordered only by what the host's threads do with a host task.
// expect: missing-dependency
CASE(gate_opened_too_soon) {
  unordered u;
  int* const values = sycl::malloc_shared<int>(2, u);  // <-
  std::promise<void> open;
  const sycl::event gate = u.submit(
      [&](sycl::handler& h) { h.host_task([opened = open.get_future().share()] { opened.wait(); }); });
  const sycl::event made = u.single_task(bug ? u.first() : gate, [=] { values[1] = values[0]; });  // <-
  u.second();
  values[0] = 1;  // <-
  open.set_value();

  std::mutex mutex;
  std::condition_variable changed;
  bool is_done = false;
  u.submit([&](sycl::handler& h) {
    h.depends_on(made);
    h.host_task([&] {
      std::jthread([=] { data[1] = values[1]; }).join();
      const std::lock_guard lock(mutex);
      is_done = true;
      changed.notify_one();
    });
  });
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return is_done; });
  lock.unlock();
  data[0] = values[1];
  u.wait();
  sycl::free(values, u);
}

// expect: missing-dependency
CASE(flag_that_releases_nothing) {
  unordered u;
  int* const cells = sycl::malloc_shared<int>(2, u);  // <-
  cells[0] = 0;
  const memory_order order = bug ? memory_order::relaxed : memory_order::seq_cst;
  u.single_task(u.first(), [=] {
    cells[1] = 1;  // <-
    atomic<memory_order::relaxed, memory_scope::system>(cells[0]).store(1, order);
  });
  while (std::atomic_ref(cells[0]).load() == 0) std::this_thread::yield();
  data[0] = cells[1];  // <-
  u.wait();
  sycl::free(cells, u);
}

}  // namespace
}  // namespace corpus
