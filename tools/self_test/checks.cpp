// The kernels of cohort-info --self-test, each against a serial reference. The argument is each one's time
// limit.
#include <sys/time.h>

#include <cmath>
#include <cohort/warp.hpp>
#include <cstdio>
#include <functional>
#include <sycl/sycl.hpp>

namespace {

namespace syclex = sycl::ext::oneapi::experimental;
using item = sycl::nd_item<2>;
using word = std::uint32_t;

/// Work-groups have several rows, and a short last sub-group at every size.
constexpr word rows = 3, columns = 49, group_size = rows * columns, groups = 5, items = groups * group_size;

word value_of(word id) { return (id + 1) * 2654435761U >> 12; }
word id_of(item at) {
  return static_cast<word>(at.get_group_linear_id() * group_size + at.get_local_linear_id());
}

/// A run of work-items, by their ids.
struct span {
  word first;
  word end;

  word sum(const std::function<bool(word)>& counts = [](word) { return true; }) const {
    word total = 0;
    for (word id = first; id < end; ++id) total += counts(id) ? value_of(id) : 0;
    return total;
  }
};

struct place {
  word id;
  word lane;
  word width;
  span sub_group;
  span work_group;
};

template <sycl::memory_scope Scope = sycl::memory_scope::device, class T>
auto atomically(T& cell) {
  return sycl::atomic_ref<T, sycl::memory_order::acq_rel, Scope>(cell);
}

class checker {
 public:
  explicit checker(double seconds)
      : limit_{static_cast<time_t>(seconds), static_cast<suseconds_t>(std::fmod(seconds, 1) * 1e6)} {}

  /// `run` returns what was wrong, or nothing.
  void check(const char* name, const std::function<std::string()>& run) {
    std::printf("  %-48s", name);
    std::fflush(stdout);
    const itimerval timer{{}, limit_};
    setitimer(ITIMER_REAL, &timer, nullptr);
    std::string fault;
    try {
      fault = run();
    } catch (const sycl::exception& failure) {
      fault = failure.what();
    }
    std::puts(fault.empty() ? "right" : ("WRONG: " + fault).c_str());
    has_failed |= !fault.empty();
  }

  /// `body(item, local memory)` is a work-item's result, and `reference(place)` what that should be.
  template <class Body>
  void each_item(const char* name, Body body, const std::function<word(const place&)>& reference) {
    check(name, [&] {
      const std::vector<word> seen =
          launch(items, [body](item at, word* local, word* out) { out[id_of(at)] = body(at, local); });
      const auto width =
          static_cast<word>(queue().get_device().get_info<sycl::info::device::sub_group_sizes>().back());
      for (word id = 0; id < items; ++id) {
        const word lane = id % group_size % width;
        const span work_group{id - id % group_size, id - id % group_size + group_size};
        const word expected = reference(
            {id, lane, width, {id - lane, std::min(id - lane + width, work_group.end)}, work_group});
        if (seen[id] != expected) return mismatch("work-item " + std::to_string(id), seen[id], expected);
      }
      return std::string();
    });
  }

  /// All work-items update one cell, which starts at zero, and may use the next as they like.
  template <class Body>
  void one_total(const char* name, Body body, word expected) {
    check(name, [&] { return mismatch("the total", launch(2, body).front(), expected); });
  }

  static std::string mismatch(const std::string& what, word seen, word expected) {
    return seen == expected ? ""
                            : what + " has " + std::to_string(seen) + ", not " + std::to_string(expected);
  }

  sycl::queue& queue() {
    if (!queue_)
      queue_.emplace([](const sycl::exception_list& errors) { std::rethrow_exception(*errors.begin()); },
                     sycl::property::queue::in_order{});
    return *queue_;
  }

  /// `submit(cells)` gets them as zeros.
  std::vector<word> with_cells(std::size_t count, const std::function<void(word*)>& submit) {
    const auto release = [this](word* used) { sycl::free(used, queue()); };
    const std::unique_ptr<word, decltype(release)> cells(sycl::malloc_device<word>(count, queue()), release);
    std::vector<word> seen(count);
    queue().fill(cells.get(), word{0}, count);
    submit(cells.get());
    queue().copy(cells.get(), seen.data(), count);
    queue().wait_and_throw();
    return seen;
  }

  bool has_failed = false;

 private:
  template <class Body>
  std::vector<word> launch(std::size_t count, Body body) {
    return with_cells(count, [&](word* out) {
      queue().submit([&](sycl::handler& h) {
        const sycl::local_accessor<word> local(group_size, h);
        h.parallel_for(sycl::nd_range<2>{{std::size_t{groups} * rows, columns}, {rows, columns}},
                       [=](item at) { body(at, &local[0], out); });
      });
    });
  }

  timeval limit_;
  std::optional<sycl::queue> queue_;
};

word sum_over(const auto& group, item at) {
  return sycl::reduce_over_group(group, value_of(id_of(at)), sycl::plus<>{});
}
word scan_over(const auto& group, item at) {
  return sycl::exclusive_scan_over_group(group, value_of(id_of(at)), sycl::plus<>{});
}

void check_sub_groups(checker& on) {
  on.each_item(
      "sub-groups are cut from linear ids",
      [](item at, word*) {
        return at.get_sub_group().get_local_linear_id() * 100 + at.get_sub_group().get_local_linear_range();
      },
      [](const place& at) { return at.lane * 100 + at.sub_group.end - at.sub_group.first; });
  on.each_item(
      "shuffles",
      [](item at, word*) {
        const sycl::sub_group lanes = at.get_sub_group();
        const word mirrored = lanes.get_local_linear_range() - 1 - lanes.get_local_linear_id();
        return sycl::select_from_group(lanes, value_of(id_of(at)), mirrored) ^
               sycl::group_broadcast(lanes, id_of(at));
      },
      [](const place& at) { return value_of(at.sub_group.end - 1 - at.lane) ^ at.sub_group.first; });
  on.each_item(
      "sub-group reductions and scans",
      [](item at, word*) { return sum_over(at.get_sub_group(), at) ^ scan_over(at.get_sub_group(), at); },
      [](const place& at) { return at.sub_group.sum() ^ span { at.sub_group.first, at.id }.sum(); });
  on.each_item(
      "votes, after some lanes have returned",
      [](item at, word*) {
        if (id_of(at) % 3 == 0) return word{0};
        return static_cast<word>(sycl::popcount(cohort::warp::ballot(id_of(at) % 2 == 0 ? 1 : 0)));
      },
      [](const place& at) {
        word count = 0;
        for (word id = at.sub_group.first; id < at.sub_group.end; ++id)
          count += id % 3 != 0 && id % 2 == 0 ? 1 : 0;
        return at.id % 3 == 0 ? 0 : count;
      });
  on.each_item(
      "groups by a ballot",
      [](item at, word*) {
        return sum_over(syclex::binary_partition(at.get_sub_group(), id_of(at) % 3 == 0), at);
      },
      [](const place& at) {
        return at.sub_group.sum([&](word id) { return (id % 3 == 0) == (at.id % 3 == 0); });
      });
#ifdef COHORT_WITH_PLUGIN
  on.each_item(
      "tangles, in a loop and its branches",
      [](item at, word*) {
        word total = 0;
        for (word turn = 0; turn <= id_of(at) % 3; ++turn) {
          if ((id_of(at) + turn) % 2 == 0) total += sum_over(syclex::entangle(at.get_sub_group()), at);
        }
        return total;
      },
      [](const place& at) {
        word total = 0;
        for (word turn = 0; turn < 3; ++turn) {
          const auto comes = [turn](word id) { return turn <= id % 3 && (id + turn) % 2 == 0; };
          total += comes(at.id) ? at.sub_group.sum(comes) : 0;
        }
        return total;
      });
#endif
}

void check_work_groups(checker& on) {
  on.each_item(
      "work-group reductions and scans",
      [](item at, word*) { return sum_over(at.get_group(), at) ^ scan_over(at.get_group(), at); },
      [](const place& at) { return at.work_group.sum() ^ span { at.work_group.first, at.id }.sum(); });
  constexpr word turns = 20, step = 37;
  on.each_item(
      "barriers and local memory",
      [](item at, word* local) {
        word held = value_of(id_of(at));
        for (word turn = 0; turn < turns; ++turn) {
          local[at.get_local_linear_id()] = held;
          sycl::group_barrier(at.get_group());
          held = local[(at.get_local_linear_id() + step) % group_size];
          sycl::group_barrier(at.get_group());
        }
        return held;
      },
      [](const place& at) { return value_of(at.work_group.first + (at.id + turns * step) % group_size); });
  constexpr word staying = 70;
  on.each_item(
      "barriers, after some work-items have returned",
      [](item at, word* local) {
        if (at.get_local_linear_id() >= staying) return word{0};
        local[at.get_local_linear_id()] = value_of(id_of(at));
        sycl::group_barrier(at.get_group());
        return local[staying - 1 - at.get_local_linear_id()];
      },
      [](const place& at) {
        return at.id % group_size >= staying
                   ? 0
                   : value_of(at.work_group.first + staying - 1 - at.id % group_size);
      });
}

void check_atomics(checker& on) {
  const word total = span{0, items}.sum();
  on.each_item(
      "atomics in local memory",
      [](item at, word* local) {
        if (at.get_group().leader()) local[0] = 0;
        sycl::group_barrier(at.get_group());
        atomically<sycl::memory_scope::work_group>(local[0]) += value_of(id_of(at));
        sycl::group_barrier(at.get_group());
        return local[0];
      },
      [](const place& at) { return at.work_group.sum(); });
  on.one_total(
      "atomics in global memory",
      [](item at, word*, word* cells) {
        const auto cell = atomically(cells[0]);
        cell += value_of(id_of(at));
        for (word seen = cell.load(); !cell.compare_exchange_weak(seen, seen + 1);) {
        }
      },
      total + items);
  on.one_total(
      "a lock that lanes wait for",
      [](item at, word*, word* cells) {
        while (atomically(cells[1]).exchange(1) != 0) {
        }
        cells[0] += value_of(id_of(at));
        atomically(cells[1]).store(0);
      },
      total);
  on.check("a reduction across work-groups", [&] {
    constexpr word count = 100'003;
    const std::vector<word> seen = on.with_cells(1, [&](word* sum) {
      on.queue().parallel_for(sycl::range<1>{count}, sycl::reduction(sum, sycl::plus<>{}),
                              [](sycl::id<1> id, auto& own) { own += value_of(static_cast<word>(id[0])); });
    });
    return checker::mismatch("the total", seen.front(), span{0, count}.sum());
  });
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("Run cohort-info --self-test\n", stderr);
    return 2;
  }
  checker on(std::strtod(argv[1], nullptr));
  check_sub_groups(on);
  check_work_groups(on);
  check_atomics(on);
  return on.has_failed ? 1 : 0;
}
