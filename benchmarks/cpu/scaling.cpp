// Whether time and memory grow linearly with the number of queues, sub-buffers, host tasks and the like. Each
// shape runs in a process of its own at N and at 10 N, and the second may cost at most 15 times the first.
// Usage: cpu_scaling [N] [part of a shape's name]
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <future>
#include <numeric>
#include <random>
#include <sycl/sycl.hpp>
#include <vector>

namespace {

constexpr double most_growth = 15;
constexpr int repeats = 5;
/// Elements of a sub-buffer, which must start at a multiple of 128 bytes.
constexpr std::size_t part = 32;

std::size_t most_heap_bytes = 0;
std::size_t heap_bytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

/// Holds work back, so that all of it is pending at once, and the memory is then measured.
class gate {
 public:
  explicit gate(sycl::queue& q)
      : event(q.submit([this](sycl::handler& h) {
          h.host_task([opened = opening_.get_future().share()] { opened.wait(); });
        })) {}
  void open() {
    most_heap_bytes = heap_bytes();
    opening_.set_value();
  }

 private:
  std::promise<void> opening_;

 public:
  const sycl::event event;
};

/// Not commutative, so a wrong order shows.
unsigned step(unsigned value, std::size_t index) { return value * 3 + static_cast<unsigned>(index); }

unsigned after_steps(std::size_t count) {
  unsigned value = 0;
  for (std::size_t i = 0; i < count; ++i) value = step(value, i);
  return value;
}

template <class Task>
sycl::event host_task(sycl::queue& q, const std::vector<sycl::event>& after, Task task) {
  return q.submit([&](sycl::handler& h) {
    h.depends_on(after);
    h.host_task(task);
  });
}

void step_buffer(sycl::queue& q, sycl::buffer<unsigned>& values, std::size_t index,
                 const sycl::event& after) {
  q.submit([&](sycl::handler& h) {
    h.depends_on(after);
    const sycl::accessor value(values, h);
    h.single_task([=] { value[0] = step(value[0], index); });
  });
}

void read_buffer(sycl::queue& q, sycl::buffer<unsigned>& values, std::size_t at, unsigned* out,
                 const sycl::event& after) {
  q.submit([&](sycl::handler& h) {
    h.depends_on(after);
    const sycl::accessor value(values, h, sycl::read_only);
    h.single_task([=] { *out = value[at]; });
  });
}

bool is_ascending(const unsigned* values, std::size_t count, std::size_t stride = 1) {
  for (std::size_t i = 0; i < count; ++i) {
    if (values[i * stride] != i) return false;
  }
  return true;
}

/// Each shape has a queue, and `n` zeros in shared memory.
struct setting {
  sycl::queue& q;
  unsigned* out;
  std::size_t n;
};

bool event_chain_over_queues(setting given) {
  std::vector<sycl::queue> queues(given.n);
  gate start(given.q);
  sycl::event last = start.event;
  for (std::size_t i = 0; i < given.n; ++i)
    last = queues[i].single_task(last, [i, out = given.out] { *out = step(*out, i); });
  start.open();
  last.wait_and_throw();
  return *given.out == after_steps(given.n);
}

bool errors_along_queues(setting given) {
  std::size_t handled = 0;
  gate start(given.q);
  std::vector<sycl::event> events{start.event};
  for (std::size_t i = 0; i < given.n; ++i) {
    sycl::queue own([&](const sycl::exception_list& errors) { handled += errors.size(); });
    events.push_back(host_task(own, {events.back()}, [] { throw 0; }));
  }
  start.open();
  events.back().wait_and_throw();
  const bool has_all = handled == given.n;
  sycl::event::wait_and_throw(events);
  return has_all && handled == given.n;
}

bool one_buffer_on_queues(setting given) {
  std::vector<sycl::queue> queues(given.n);
  {
    sycl::buffer<unsigned> value(given.out, 1);
    gate start(given.q);
    for (std::size_t i = 0; i < given.n; ++i) step_buffer(queues[i], value, i, start.event);
    start.open();
  }
  return *given.out == after_steps(given.n);
}

bool readers_on_queues(setting given) {
  std::vector<sycl::queue> queues(given.n);
  std::vector<unsigned> values(given.n);
  std::iota(values.begin(), values.end(), 0);
  sycl::buffer source(values);
  gate start(given.q);
  for (std::size_t i = 0; i < given.n; ++i) read_buffer(queues[i], source, i, given.out + i, start.event);
  step_buffer(given.q, source, 1, {});
  start.open();
  given.q.wait();
  return is_ascending(given.out, given.n);
}

enum class order { ascending, from_end, random };

void write_parts(setting given, sycl::buffer<unsigned>& whole, order taken, const sycl::event& after) {
  std::vector<std::size_t> indices(given.n);
  std::iota(indices.begin(), indices.end(), 0);
  if (taken == order::from_end) std::ranges::reverse(indices);
  if (taken == order::random) std::ranges::shuffle(indices, std::mt19937(1));
  for (const std::size_t i : indices) {
    sycl::buffer<unsigned> piece(whole, i * part, part);
    step_buffer(given.q, piece, i, after);
  }
}

template <order Taken>
bool sub_buffers(setting given) {
  std::vector<unsigned> values(given.n * part);
  {
    sycl::buffer whole(values);
    gate start(given.q);
    write_parts(given, whole, Taken, start.event);
    start.open();
  }
  return is_ascending(values.data(), given.n, part);
}

bool sub_buffers_between_readers(setting given) {
  std::vector<unsigned> values(given.n * part);
  sycl::buffer whole(values);
  gate start(given.q);
  for (std::size_t i = 0; i < given.n; ++i) read_buffer(given.q, whole, i * part, given.out + i, start.event);
  write_parts(given, whole, order::random, {});
  for (std::size_t i = 0; i < given.n; ++i) read_buffer(given.q, whole, i * part, given.out + i, {});
  start.open();
  given.q.wait();
  return is_ascending(given.out, given.n);
}

bool sub_buffers_and_whole_in_turn(setting given) {
  std::vector<unsigned> values(given.n * part);
  sycl::buffer whole(values);
  gate start(given.q);
  for (std::size_t i = 0; i < given.n; ++i) {
    sycl::buffer<unsigned> piece(whole, i * part, part);
    step_buffer(given.q, piece, i, start.event);
    read_buffer(given.q, whole, i * part, given.out + i, {});
  }
  start.open();
  given.q.wait();
  return is_ascending(given.out, given.n);
}

bool temporary_buffers(setting given) {
  gate start(given.q);
  for (std::size_t i = 0; i < given.n; ++i) {
    const unsigned zero[1] = {};
    sycl::buffer<unsigned> value(std::begin(zero), std::end(zero));
    step_buffer(given.q, value, i, start.event);
    read_buffer(given.q, value, 0, given.out + i, {});
  }
  start.open();
  given.q.wait();
  return is_ascending(given.out, given.n);
}

bool live_host_accessors(setting given) {
  {
    sycl::buffer<unsigned> value(given.out, 1);
    std::vector<sycl::host_accessor<unsigned>> live;
    for (std::size_t i = 0; i < given.n; ++i) {
      const auto& held = live.emplace_back(value);
      held[0] = step(held[0], i);
    }
    most_heap_bytes = heap_bytes();
    while (!live.empty()) live.pop_back();
  }
  return *given.out == after_steps(given.n);
}

bool independent_host_tasks(setting given) {
  gate start(given.q);
  std::vector<sycl::event> all;
  all.reserve(given.n);
  for (unsigned i = 0; i < given.n; ++i)
    all.push_back(host_task(given.q, {start.event}, [=] { given.out[i] = i; }));
  bool is_right = false;
  sycl::event last = host_task(given.q, all, [&] { is_right = is_ascending(given.out, given.n); });
  start.open();
  last.wait();
  return is_right;
}

bool chained_host_tasks(setting given) {
  gate start(given.q);
  sycl::event last = start.event;
  for (std::size_t i = 0; i < given.n; ++i)
    last = host_task(given.q, {last}, [i, last, out = given.out] { *out = step(*out, i); });
  start.open();
  last.wait();
  return *given.out == after_steps(given.n);
}

bool host_tasks_between_barriers(setting given) {
  gate start(given.q);
  for (std::size_t i = 0; i < given.n; ++i) {
    given.q.ext_oneapi_submit_barrier();
    host_task(given.q, {}, [i, out = given.out] { *out = step(*out, i); });
  }
  start.open();
  given.q.wait();
  return *given.out == after_steps(given.n);
}

bool frees_of_memory_in_use(setting given) {
  gate start(given.q);
  for (unsigned i = 0; i < given.n; ++i) {
    auto* const value = sycl::malloc_shared<unsigned>(1, given.q);
    *value = i;
    given.q.copy(value, given.out + i, 1, start.event);
    sycl::free(value, given.q);
  }
  start.open();
  given.q.wait();
  return is_ascending(given.out, given.n);
}

struct shape {
  const char* name;
  bool (*run)(setting);
};

constexpr shape shapes[] = {
    {"queues: an event chain", event_chain_over_queues},
    {"queues: a chain of errors", errors_along_queues},
    {"queues: one buffer", one_buffer_on_queues},
    {"queues: readers of one buffer", readers_on_queues},
    {"sub-buffers: ascending", sub_buffers<order::ascending>},
    {"sub-buffers: from the end", sub_buffers<order::from_end>},
    {"sub-buffers: in random order", sub_buffers<order::random>},
    {"sub-buffers: between whole reads", sub_buffers_between_readers},
    {"sub-buffers: in turn with the whole", sub_buffers_and_whole_in_turn},
    {"host tasks: independent, then joined", independent_host_tasks},
    {"host tasks: a chain", chained_host_tasks},
    {"host tasks: between barriers", host_tasks_between_barriers},
    {"temporary buffers", temporary_buffers},
    {"live host accessors", live_host_accessors},
    {"frees of memory in use", frees_of_memory_in_use},
};

struct cost {
  double milliseconds;
  double heap_kib;
  bool is_right;
};

cost measure_here(const shape& measured, std::size_t n) {
  sycl::queue q;
  auto* const out = sycl::malloc_shared<unsigned>(n, q);
  q.fill(out, 0U, n).wait();
  measured.run({q, out, 10});  // Starts the threads, and loads the kernels.
  q.fill(out, 0U, n).wait();
  const std::size_t heap_before = heap_bytes();
  const auto start = std::chrono::steady_clock::now();
  const bool is_right = measured.run({q, out, n});
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  return {time.count(), static_cast<double>(most_heap_bytes - heap_before) / 1024, is_right};
}

/// The median run, each in a new process so that none finds the heap of another.
cost measure(const shape& measured, std::size_t n) {
  std::vector<cost> runs(repeats);
  for (cost& run : runs) {
    int ends[2];
    if (pipe(ends) != 0) return {};
    if (fork() == 0) {
      run = measure_here(measured, n);
      _exit(write(ends[1], &run, sizeof run) == sizeof run ? 0 : 1);
    }
    close(ends[1]);
    const bool has_result = read(ends[0], &run, sizeof run) == sizeof run;
    close(ends[0]);
    wait(nullptr);
    if (!has_result || !run.is_right) return {};
  }
  std::ranges::sort(runs, {}, &cost::milliseconds);
  return runs[repeats / 2];
}

}  // namespace

int main(int argc, char** argv) {
  const long n = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 5000;
  if (n < 10) {
    std::fputs("Usage: cpu_scaling [N, at least 10] [part of a shape's name]\n", stderr);
    return 2;
  }
  std::printf("N = %-34ld %9s %9s %6s %9s %9s %6s\n", n, "ms at N", "at 10 N", "ratio", "KiB at N", "at 10 N",
              "ratio");
  bool is_good = true;
  for (const shape& each : shapes) {
    if (argc > 2 && std::strstr(each.name, argv[2]) == nullptr) continue;
    std::fflush(stdout);
    const cost small = measure(each, static_cast<std::size_t>(n));
    const cost large = measure(each, static_cast<std::size_t>(10 * n));
    const double time = large.milliseconds / small.milliseconds;
    const double memory = large.heap_kib / small.heap_kib;
    const bool is_right = small.is_right && large.is_right;
    const bool is_linear = time <= most_growth && memory <= most_growth;
    const char* const verdict = is_linear ? "ok" : "NOT LINEAR";
    std::printf("%-38s %9.1f %9.1f %6.1f %9.0f %9.0f %6.1f  %s\n", each.name, small.milliseconds,
                large.milliseconds, time, small.heap_kib, large.heap_kib, memory,
                is_right ? verdict : "WRONG");
    is_good = is_good && is_right && is_linear;
  }
  return is_good ? 0 : 1;
}
