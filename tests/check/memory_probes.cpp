// Programs whose output test_memory.py reads.
#include <sys/resource.h>

#include <bitset>
#include <cstdio>
#include <random>
#include <vector>

#include "check/corpus.hpp"

/// Built without --check.
void write_unseen(sycl::queue& q, int* to, std::size_t count);

namespace corpus {
namespace {

/// Commands on three queues, with random dependencies, barriers and waits, and what precedes each by SYCL's
/// rules.
class random_program {
 public:
  static constexpr std::size_t length = 24;

  random_program(unsigned seed, const sycl::async_handler& on_error)
      : random_(seed),
        queues_{sycl::queue(on_error), sycl::queue(on_error),
                sycl::queue(on_error, sycl::property::queue::in_order{})} {}

  /// Two of the commands write to `cell`. Returns whether one precedes the other.
  bool run(int* cell) {
    const std::size_t second = 1 + below(length - 1);
    const std::size_t first = below(second);
    for (std::size_t i = 0; i < length; ++i) {
      submit(i == first || i == second ? cell : nullptr);
      if (below(12) == 0) wait_for_event(below(i + 1));
      if (below(30) == 0) wait_for_queue(below(3));
    }
    for (sycl::queue& each : queues_) each.wait();
    for (sycl::queue& each : queues_) each.throw_asynchronous();
    return up_to_[second][first];
  }

 private:
  using commands = std::bitset<length>;

  std::size_t below(std::size_t bound) { return random_() % bound; }

  void submit(int* cell) {
    const std::size_t own = events_.size();
    const std::size_t queue = below(3);
    const bool is_barrier = cell == nullptr && below(8) == 0;
    commands before = seen_ | (is_barrier || queue == 2 ? in_queue_[queue] : at_barrier_[queue]);
    std::vector<sycl::event> after;
    for (std::size_t count = is_barrier || own == 0 ? 0 : below(3); count != 0; --count) {
      const std::size_t earlier = below(own);
      after.push_back(events_[earlier]);
      before |= up_to_[earlier];
    }
    events_.push_back(is_barrier ? queues_[queue].ext_oneapi_submit_barrier()
                                 : queues_[queue].single_task(after, [=] {
                                     if (cell != nullptr) *cell = 1;
                                   }));
    up_to_.push_back(before.set(own));
    in_queue_[queue] |= before;
    if (is_barrier) at_barrier_[queue] = before;
  }

  void wait_for_event(std::size_t which) {
    events_[which].wait();
    seen_ |= up_to_[which];
  }
  void wait_for_queue(std::size_t which) {
    queues_[which].wait();
    seen_ |= in_queue_[which];
  }

  std::mt19937 random_;
  sycl::queue queues_[3];
  std::vector<sycl::event> events_;
  std::vector<commands> up_to_;  ///< For each command: itself, and all that precede it.
  commands seen_;
  commands in_queue_[3];
  commands at_barrier_[3];
};

CASE(random_orders) {
  int counts[2] = {};
  for (unsigned seed = 0; seed < 400; ++seed) {
    bool is_reported = false;
    const bool is_ordered =
        random_program(seed, [&](const sycl::exception_list&) { is_reported = true; }).run(data);
    if (is_ordered == is_reported) std::printf("seed %u is wrong\n", seed);
    ++counts[is_ordered ? 1 : 0];
  }
  std::printf("%d unordered, %d ordered\n", counts[0], counts[1]);
}

CASE(two_faults_with_no_handler) {
  sycl::queue plain;
  int* const value = sycl::malloc_device<int>(1, plain);
  plain.single_task([=] { value[1] = 0; }).wait_and_throw();
  plain.single_task([=] { ++value[0]; }).wait_and_throw();
  sycl::free(value, plain);
}

// Only the last work-item reads what was never written, and it only copies that.
CASE(doubt_at_the_end_of_a_launch) {
  constexpr std::size_t size = 1 << 14;
  auto* const bytes = sycl::malloc_device<unsigned char>(size, q);
  int* const fresh = sycl::malloc_device<int>(size + 1, q);
  q.fill(bytes, static_cast<unsigned char>(1), size);
  q.parallel_for(groups(size / 64, 64), [=](item it) {
    const std::size_t i = it.get_global_id(0);
    data[i] += bytes[i]++;
    fresh[i] = i + 1 == size ? fresh[size] : 1;
  });
  q.parallel_for(size, [=](std::size_t i) { data[i] += bytes[i]; }).wait();
  std::printf("%td are right\n", std::count(data, data + size, 3));
  sycl::free(bytes, q);
  sycl::free(fresh, q);
}

CASE(huge_accessor_that_is_not_used) {
  q.submit([&](sycl::handler& h) {
    const sycl::local_accessor<char> unused(std::size_t{1} << 44, h);
    h.single_task([=] { data[0] = 1; });
  });
}

CASE(little_of_much_memory) {
  constexpr std::size_t bytes = std::size_t{1} << 30;
  for (int round = 0; round < 300; ++round) {
    char* const memory = sycl::malloc_device<char>(bytes, q);
    q.parallel_for(4, [=](std::size_t i) { memory[i * (bytes / 4)] = 1; }).wait();
    sycl::free(memory, q);
  }
  rusage used{};
  getrusage(RUSAGE_SELF, &used);
  std::printf("%ld MiB\n", used.ru_maxrss >> 10);
}

CASE(kernel_that_is_not_checked) {
  int* const values = sycl::malloc_device<int>(100, q);
  write_unseen(q, values, 100);
  q.parallel_for(100, [=](std::size_t i) { data[i] = values[i] + 1; }).wait();
  sycl::free(values, q);
}

}  // namespace
}  // namespace corpus
