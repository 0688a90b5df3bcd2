// Random structured kernels, which one SYCL kernel interprets. Each runs as it is, and then with a planted
// fault. Usage: program COUNT. It needs a checked run, and plants data races too if it is built with --races.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <optional>
#include <random>
#include <vector>

#include "check/corpus.hpp"

namespace corpus {
namespace {

using cohort::target::call_site;
using fragment = exp::fragment<sycl::sub_group>;

enum class action {
  // These hold other statements.
  loop,
  branch,
  by_sub_group,
  split,
  chunks,
  // These do not.
  barrier,
  reduce,
  scan,
  broadcast,
  shift,
  exchange,
  lock,
  opportunistic,
  count
};

enum class fault {
  none,
  early_return,
  other_site,
  other_operation,
  other_argument,
  no_barrier,
  relaxed_lock
};
constexpr std::array rule_for{"",
                              "[skipped-collective]",
                              "[different-call-sites]",
                              "[mismatched-collective]",
                              "[non-uniform-argument]",
                              "[data-race]",
                              "[data-race]"};

constexpr int most_statements = 48;

/// Its body is the statements after it up to `end`, and the second arm of a branch starts at `middle`.
struct statement {
  action what;
  int middle;
  int end;
  unsigned salt;
};

struct kernel_program {
  statement statements[most_statements];
  int size = 0;
  fault planted = fault::none;
  int faulty = -1;
};

struct outcome {
  int wrong_results;
  int faults_met;
  int locks[most_statements];
  int guarded[most_statements];
  int lock_turns[most_statements];
};

template <int Number>
call_site site_numbered() {
  return call_site::current();
}

template <int... Numbers>
std::array<call_site, sizeof...(Numbers)> make_sites(std::integer_sequence<int, Numbers...>) {
  return {site_numbered<Numbers>()...};
}

/// One for each statement, and one more.
const auto sites = make_sites(std::make_integer_sequence<int, most_statements + 1>{});

unsigned hash(unsigned salt, std::size_t value) {
  const unsigned bits = (salt + static_cast<unsigned>(value)) * 0x9E3779B9U;
  return (bits ^ bits >> 15) * 0x85EBCA6BU >> 16;
}

struct interpreter {
  const kernel_program& code;
  outcome& out;
  item self;
  int* tile;

  void expect(bool holds) const {
    if (!holds) ++atomic<>(out.wrong_results);
  }

  /// All members of `g` run the statements. `name` is the same for them all. Returns false after an early
  /// return.
  template <class Group>
  bool run(Group g, unsigned name, int first, int end) const {
    for (int at = first; at < end; at = code.statements[at].end) {
      const bool goes_on =
          code.statements[at].what < action::barrier ? run_body(g, name, at) : run_leaf(g, name, at);
      if (!goes_on) return false;
    }
    return true;
  }

  template <class Group>
  bool run_body(Group g, unsigned name, int at) const {
    const statement& own = code.statements[at];
    const call_site site = sites[static_cast<std::size_t>(at)];
    const auto arm = [&](auto part, unsigned part_name, bool is_first) {
      return is_first ? run(part, part_name, at + 1, own.middle) : run(part, part_name, own.middle, own.end);
    };
    if (own.what == action::loop) {
      for (unsigned turn = hash(own.salt, name) % 4; turn != 0; --turn) {
        if (!run(g, hash(name, turn), at + 1, own.end)) return false;
      }
      return true;
    }
    if (own.what == action::branch) return arm(g, name, hash(own.salt, name) % 2 == 0);
    if constexpr (Group::fence_scope == memory_scope::work_group) {
      const sycl::sub_group lanes = self.get_sub_group();
      const unsigned lanes_name = hash(name, lanes.get_group_linear_id());
      if (own.what != action::by_sub_group) return run_body(lanes, lanes_name, at);
      return arm(lanes, lanes_name, hash(own.salt, lanes_name) % 2 == 0);
    } else {
      if constexpr (std::is_same_v<Group, sycl::sub_group>) {
        if (own.what == action::chunks && g.get_local_linear_range() % 4 == 0) {
          const fragment four = exp::chunked_partition<4>(g, site);
          const unsigned four_name = hash(name, four.get_group_linear_id());
          return arm(four, four_name, four_name % 2 == 0);
        }
      }
      const bool side = hash(own.salt + name, self.get_local_id(0)) % (2 + own.salt % 5) == 0;
      // Fragments of every parent are alike but for their type, which would otherwise nest without end.
      return arm(std::bit_cast<fragment>(exp::binary_partition(g, side, site)), hash(name, side), side);
    }
  }

  template <class Group>
  bool run_leaf(Group g, unsigned name, int at) const {
    const statement& own = code.statements[at];
    const auto size = static_cast<unsigned>(g.get_local_linear_range());
    const auto rank = static_cast<unsigned>(g.get_local_linear_id());
    const fault planted = at == code.faulty && size > 1 ? code.planted : fault::none;
    const fault mine = rank == hash(own.salt, name) % size ? planted : fault::none;
    if (mine != fault::none) ++atomic<>(out.faults_met);
    if (mine == fault::early_return) return false;
    const call_site site = sites[static_cast<std::size_t>(mine == fault::other_site ? most_statements : at)];
    if (mine == fault::other_operation) return sycl::any_of_group(g, true, site);

    const unsigned number = (own.salt + (mine == fault::other_argument ? 1 : 0)) % size;
    switch (own.what) {
      case action::reduce:
        expect(sycl::reduce_over_group(g, 1U, number, sycl::plus<>{}, site) == size + number);
        break;
      case action::scan:
        expect(sycl::exclusive_scan_over_group(g, 1U, number, sycl::plus<>{}, site) == rank + number);
        break;
      case action::broadcast: expect(sycl::group_broadcast(g, rank, number, site) == number); break;
      case action::shift:
        expect(sycl::shift_group_left(g, rank, number, site) == rank + number || rank + number >= size);
        break;
      case action::exchange: {
        const int next = sycl::select_from_group(g, local(self), (rank + 1) % size, site);
        tile[local(self)] = local(self) + at;
        if (planted != fault::no_barrier) sycl::group_barrier(g, Group::fence_scope, site);
        expect(next < static_cast<int>(self.get_local_range(0)) && tile[next] == next + at);
        sycl::group_barrier(g, Group::fence_scope, site);
        break;
      }
      case action::lock: {
        sycl::group_barrier(g, Group::fence_scope, site);
        if (rank >= 2) break;  // More would only spin for longer.
        const atomic<> lock(out.locks[at]);
        while (lock.exchange(
                   1, planted == fault::relaxed_lock ? memory_order::relaxed : memory_order::acquire) != 0) {
        }
        ++out.guarded[at];
        ++atomic<>(out.lock_turns[at]);
        lock.store(0, memory_order::release);
        break;
      }
      case action::opportunistic:
        sycl::group_barrier(g, Group::fence_scope, site);
        for (unsigned turn = hash(own.salt, rank) % 3; turn != 0; --turn) {
          const auto here = exp::this_work_item::get_opportunistic_group(site);
          expect(sycl::reduce_over_group(here, 1U, sycl::plus<>{}, site) == here.get_local_linear_range());
        }
        break;
      default: sycl::group_barrier(g, Group::fence_scope, site);
    }
    return true;
  }
};

class generator {
 public:
  explicit generator(unsigned seed) : engine_(seed) {}

  int below(int bound) { return static_cast<int>(engine_() % static_cast<unsigned>(bound)); }

  void add_block(kernel_program& code, int depth) {
    constexpr int leaves_from = static_cast<int>(action::barrier);
    for (int left = (depth == 0 ? 4 : 1) + below(3); left != 0 && code.size < most_statements; --left) {
      statement& own = code.statements[code.size++];
      const bool nests = depth < 3 && below(3) == 0;
      own.what = static_cast<action>(
          nests ? below(leaves_from) : leaves_from + below(static_cast<int>(action::count) - leaves_from));
      own.salt = static_cast<unsigned>(below(1 << 20));
      if (nests) add_block(code, depth + 1);
      own.middle = code.size;
      if (nests) add_block(code, depth + 1);
      own.end = code.size;
    }
  }

  void plant(kernel_program& code) {
    do {
      code.faulty = below(code.size);
    } while (code.statements[code.faulty].what < action::barrier);
    const action what = code.statements[code.faulty].what;
    std::vector choices{fault::early_return, fault::other_site, fault::other_operation};
    if (what >= action::reduce && what <= action::shift) choices.push_back(fault::other_argument);
    if (cohort::target::is_built_for_races && what == action::exchange) choices = {fault::no_barrier};
    if (cohort::target::is_built_for_races && what == action::lock) choices = {fault::relaxed_lock};
    code.planted = choices[static_cast<std::size_t>(below(static_cast<int>(choices.size())))];
  }

 private:
  std::mt19937 engine_;
};

}  // namespace
}  // namespace corpus

int main(int argc, char** argv) {
  using namespace corpus;
  std::string reports;
  sycl::queue q([&](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors) {
      try {
        std::rethrow_exception(error);
      } catch (const sycl::exception& report) {
        reports += report.what();
      }
    }
  });
  outcome* const out = sycl::malloc_shared<outcome>(1, q);
  const auto run = [&](const kernel_program& code, sycl::nd_range<1> shape) {
    *out = {};
    reports.clear();
    with_tile(q, shape, [code, out](item it, auto tile) {
      interpreter{code, *out, it, &tile[0]}.run(it.get_group(), static_cast<unsigned>(group(it)), 0,
                                                code.size);
    });
    q.wait_and_throw();
  };

  const unsigned count = argc > 1 ? static_cast<unsigned>(std::stoul(argv[1])) : 100;
  unsigned caught = 0;
  unsigned failures = 0;
  for (unsigned seed = 0; seed < count; ++seed) {
    const auto fail = [&](const char* what) {
      std::printf("Kernel %u: %s\n%s\n", seed, what, reports.c_str());
      ++failures;
    };
    generator random(seed);
    kernel_program code;
    random.add_block(code, 0);
    const auto group_count = static_cast<std::size_t>(random.below(3)) + 1;
    const sycl::nd_range<1> shape = groups(group_count, static_cast<std::size_t>(random.below(100)) + 1);
    run(code, shape);
    if (!reports.empty()) fail("a false report");
    if (out->wrong_results != 0 || !std::ranges::equal(out->guarded, out->lock_turns)) fail("a wrong result");

    random.plant(code);
    run(code, shape);
    if (out->faults_met == 0) {
      if (!reports.empty()) fail("a report of a fault that was never reached");
    } else if (reports.find(rule_for[static_cast<std::size_t>(code.planted)]) == std::string::npos) {
      fail("a planted fault was missed");
    } else {
      ++caught;
    }
  }
  std::printf("%u kernels, %u planted faults reached and caught, %u failures\n", count, caught, failures);
  sycl::free(out, q);
  return failures == 0 && caught > count / 8 ? 0 : 1;
}
