// Exact tangles, which only the plugin route has.
//
// Each case calls `at(place, ...)` with numbers that spell out a lane's way: the branch, the call and the
// iteration. Run serially on the host, it gives each lane's list of ways. On the device the same call forms a
// tangle, which must hold just the lanes of the sub-group that list the same way.
#include <array>
#include <cohort/warp.hpp>

#include "per_item.hpp"

namespace {

using namespace test;
using item1 = sycl::nd_item<1>;
using std::uint32_t;
using std::uint64_t;

/// Leaves a short last sub-group at every size above 2.
constexpr uint32_t group_size = 130;

struct trace {
  static constexpr uint32_t room = 64;
  uint32_t count;
  std::array<uint32_t, room> ways;
  std::array<uint64_t, room> tangles;
};

template <bool OnDevice>
struct probe {
  uint32_t id;
  trace& seen;

  void operator()(uint32_t place, uint32_t first = 0, uint32_t second = 0) const {
    seen.ways[seen.count] = place * 10'000 + first * 100 + second;
    if constexpr (OnDevice) {
      const sycl::sub_group lanes = oneapi::this_work_item::get_sub_group();
      const uint64_t own = uint64_t{1} << lanes.get_local_linear_id();
      seen.tangles[seen.count] = sycl::reduce_over_group(exp::entangle(lanes), own, sycl::bit_or<>{});
    }
    ++seen.count;
  }

  /// A number below `bound` that differs from lane to lane.
  uint32_t roll(uint32_t bound, uint32_t salt = 0) const {
    const uint32_t mixed = (id + 1) * 2654435761U + salt * 0x85EBCA6BU;
    return ((mixed ^ mixed >> 15) * 0x2C1B3C6DU >> 16) % bound;
  }

  void barrier() const {
    if constexpr (OnDevice) sycl::group_barrier(oneapi::this_work_item::get_work_group<1>());
  }
};

void compare(const std::vector<trace>& seen, const std::vector<trace>& serial) {
  const uint32_t width = sub_group_size();
  uint32_t total = 0;
  for (uint32_t id = 0; id < group_size; ++id) {
    ASSERT_LT(serial[id].count, trace::room);
    ASSERT_EQ(seen[id].ways, serial[id].ways) << "work-item " << id;
    const uint32_t first = id - id % width;
    for (uint32_t i = 0; i < serial[id].count; ++i, ++total) {
      const uint32_t way = serial[id].ways[i];
      const uint64_t expected = lanes_where(std::min(width, group_size - first), [&](uint32_t lane) {
        return std::ranges::count(serial[first + lane].ways, way) != 0;
      });
      ASSERT_EQ(seen[id].tangles[i], expected) << "work-item " << id << " on way " << way;
    }
  }
  EXPECT_GT(total, 0U);
}

template <class Case>
std::vector<trace> run_serially(Case body) {
  std::vector<trace> serial(group_size);
  for (uint32_t id = 0; id < group_size; ++id) body(probe<false>{id, serial[id]});
  return serial;
}

template <class Case>
void expect_exact(Case body) {
  const auto seen = per_item<trace>(one_group(group_size), [body](item1 item, trace& own) {
    body(probe<true>{static_cast<uint32_t>(item.get_local_id(0)), own});
  });
  compare(seen, run_serially(body));
}

TEST(ExactTangle, KeepsIdenticalArmsApartAndRejoinsThem) {
  expect_exact([](auto at) {
    const uint32_t side = at.roll(2);
    if (side == 0) {  // NOLINT(bugprone-branch-clone)
      at(1, side);
    } else {
      at(1, side);
    }
    at(2);
    if (at.roll(3, 1) != 0) {
      if (at.roll(2, 2) != 0) at(3);
      at(4);
    }
    at(5);
  });
}

inline std::uint32_t doubled(std::uint32_t value) { return 2 * value; }
std::uint32_t doubled_or_terminate(std::uint32_t value) noexcept { return doubled(value); }

std::uint32_t count_survivors(sycl::sub_group lanes) {
  for (std::uint32_t turn = 0; turn < 2; ++turn) {
    if (lanes.get_local_linear_id() % 5 == turn + 1) return 0;
    static_cast<void>(cohort::warp::match_any_sync(cohort::warp::full_mask, turn));
  }
  return static_cast<std::uint32_t>(exp::entangle(lanes).get_local_linear_range());
}

TEST(ExactTangle, DoesNotHoldUpALaneThatReturnsThroughANoexceptFunction) {
  const std::uint32_t width = sub_group_size();
  const auto seen = per_item<std::uint32_t>(one_group(width), [](sycl::nd_item<1> item, std::uint32_t& out) {
    out = doubled_or_terminate(count_survivors(item.get_sub_group()));
  });
  const auto survives = [](std::uint32_t lane) { return lane % 5 != 1 && lane % 5 != 2; };
  const auto survivors = static_cast<std::uint32_t>(std::popcount(lanes_where(width, survives)));
  for (std::uint32_t lane = 0; lane < width; ++lane)
    EXPECT_EQ(seen[lane], survives(lane) ? 2 * survivors : 0);
}

TEST(ExactTangle, TellsIterationsApart) {
  expect_exact([](auto at) {
    for (uint32_t i = 0; i < 6; ++i) {
      if (at.roll(3, i) == 0) at(1, i);
    }
    uint32_t i = 0;
    do {
      for (uint32_t j = at.roll(3, i), turn = 0; j < 3; ++j, ++turn) at(2, i, turn);
      at(3, i);
    } while (at.roll(4, 9) > i++);
    at(4);
  });
}

TEST(ExactTangle, IsOfOneIterationBeforeBreakAndContinue) {
  expect_exact([](auto at) {
    for (uint32_t i = 0; i < 6; ++i) {
      const uint32_t choice = at.roll(5, i);
      if (choice == 0) {
        for (uint32_t j = 0; j < at.roll(3, 7); ++j) at(1, i, j);
        at(2, i);
        break;
      }
      if (choice == 1) {
        at(3, i);
        continue;
      }
      at(4, i);
    }
    at(5);
  });
}

// Only the names of clang's blocks tell what is still in these loops from what follows them.
TEST(ExactTangle, KnowsWhereABodyEndsThatNeverRunsOffItsEnd) {
  expect_exact([](auto at) {
    uint32_t turns = 0;
    while (true) {
      if (turns++ < at.roll(4)) continue;
      for (uint32_t j = 0; j < at.roll(3, 1); ++j) at(1, turns, j);
      while (true) {
        if (at.roll(2, 2) < 2) break;
      }
      at(2, turns);
      break;
    }
    at(3);
    for (turns = 0;;) {
      if (turns++ < at.roll(4, 3)) continue;
      break;
    }
    at(4);
    for (turns = 0;;) {
      if (turns++ < at.roll(4, 4)) continue;
      at(5, turns);
      return;
    }
  });
}

TEST(ExactTangle, RejoinsWithoutThoseThatLeft) {
  expect_exact([](auto at) {
    for (uint32_t i = 0; i < 5; ++i) {
      if (at.roll(2, i) == 0) {
        const uint32_t choice = at.roll(8, 10 + i);
        if (choice == 0) break;
        if (choice == 1) continue;
        at(1, i);
        if (choice == 2) return;
      }
      at(2, i);
    }
    at(3);
  });
}

template <class Probe>
[[gnu::noinline]] uint32_t search(Probe at, uint32_t call) {
  for (uint32_t i = 0; i < 3; ++i) {
    if (at.roll(3, call * 3 + i) == 0) {
      at(1, call, i);
      return i;
    }
  }
  at(2, call);
  return 3;
}

TEST(ExactTangle, FollowsEachCallOfAHelper) {
  expect_exact([](auto at) {
    const uint32_t side = at.roll(2);
    // NOLINTNEXTLINE(misc-redundant-expression,bugprone-branch-clone)
    const uint32_t found = side == 0 ? search(at, side) : search(at, side);
    at(3);
    if (found != 1) search(at, 2);
    search(at, 3);
  });
}

TEST(ExactTangle, FollowsASwitch) {
  expect_exact([](auto at) {
    for (uint32_t i = 0; i < 3; ++i) {
      switch (at.roll(8, i)) {
        case 0: at(1, i); [[fallthrough]];
        case 1:
        case 2:
          at(2, i);
          if (at.roll(2, 5) == 0) break;
          [[fallthrough]];
        default: at(3, i); break;
        case 3: at(4, i); continue;
        case 4: at(5, i); return;
        case 5: break;
      }
      at(6, i);
    }
    at(7);
  });
}

TEST(ExactTangle, FollowsConditionalOperators) {
  expect_exact([](auto at) {
    const auto holds = [&](uint32_t place) {
      at(place);
      return at.roll(3, place) != 0;
    };
    if ((holds(1) && holds(2)) || holds(3)) at(4);
    const bool both = holds(5) && (holds(6) ? holds(7) : holds(8));
    at(both ? 9 : 9);  // NOLINT(misc-redundant-expression,bugprone-branch-clone)
    if (both) at(10);
  });
}

template <class Probe>
struct guard {
  Probe at;
  uint32_t place;
  uint32_t turn;
  ~guard() { at(place, turn); }
};

struct counted {
  uint32_t& count;
  ~counted() { ++count; }
};

// On the CPU, the calls in these scopes are invokes.
TEST(ExactTangle, RunsADestructorWithAllThatEnteredItsScope) {
  expect_exact([](auto at) {
    uint32_t destroyed = 0;
    {
      const guard<decltype(at)> outer{at, 1, 0};
      for (uint32_t i = 0; i < 4; ++i) {
        const counted plain{destroyed};
        if (at.roll(7, i) == 0) continue;
        const guard<decltype(at)> inner{at, 2, i};
        const uint32_t choice = at.roll(6, 10 + i);
        if (choice == 0) break;
        if (choice == 1) continue;
        at(3, i);
        if (choice == 2) return;
      }
      at(4);
    }
    for (guard<decltype(at)> counter{at, 5, 0}; destroyed < 5; ++destroyed) {
      if (at.roll(4, destroyed) == 0) break;
    }
    if (destroyed % 2 == 0) at(6);
  });
}

template <class Probe>
void descend(Probe at, uint32_t node) {
  if (node > 7 || at.roll(5, node) == 0) return;
  at(1, node);
  descend(at, 2 * node);
  if (at.roll(2, 20 + node) == 0) descend(at, 2 * node + 1);
  at(2, node);
}

TEST(ExactTangle, FollowsRecursion) {
  if (on_opencl()) GTEST_SKIP() << refuses_recursion;
#ifndef __OPTIMIZE__
  if (on_cuda()) GTEST_SKIP() << "unoptimised frames outgrow the stack that the driver allows for recursion";
#endif
  expect_exact([](auto at) { descend(at, 1); });
}

TEST(ExactTangle, FollowsGoto) {
  expect_exact([](auto at) {
    uint32_t turn = 0;
  again:
    at(1, turn);
    if (turn++ < at.roll(3)) goto again;
    for (uint32_t i = 0;; ++i) {
      for (uint32_t j = 0; j < 2; ++j) {
        if (i < 3 && at.roll(4, 2 * i + j) != 0) continue;
        at(2, i, j);
        goto done;
      }
    }
  done:
    at(3);
  });
}

// The labels have names that clang gives to blocks of its own.
TEST(ExactTangle, EndsALoopBeforeALabelOfAnyName) {
  expect_exact([](auto at) {
    uint32_t destroyed = 0;
#define LEAVE_LOOP_FOR(label, place)       \
  for (uint32_t i = at.roll(4, place);;) { \
    const counted plain{destroyed};        \
    if (i-- == 0) goto label;              \
  }                                        \
  label:                                   \
  at(place)
    LEAVE_LOOP_FOR(cleanup, 1);
    LEAVE_LOOP_FOR(cont, 2);
    LEAVE_LOOP_FOR(lpad, 3);
#undef LEAVE_LOOP_FOR
    uint32_t left = at.roll(4);
    while (true) {
      if (left-- == 0) goto cleanup1;
    }
  cleanup1:
    at(4);
  });
}

TEST(ExactTangle, KeepsALabelInItsLoop) {
  expect_exact([](auto at) {
    for (uint32_t i = 0; i < 5; ++i) {
      if (at.roll(4, i) == 0) goto last;
      if (at.roll(2, 9 + i) == 0) continue;
    last:
      at(1, i);
      break;
    }
    at(2);
  });
}

TEST(ExactTangle, FollowsPointersToFunctions) {
  expect_exact([](auto at) {
    using step = void (*)(decltype(at), uint32_t);
    static constexpr step steps[] = {[](decltype(at) here, uint32_t i) { here(1, i); },
                                     [](decltype(at) here, uint32_t i) { here(2, i); }};
    for (uint32_t i = 0; i < 4; ++i) {
      if (at.roll(3, i) != 0) steps[at.roll(2, 5 + i)](at, i);
    }
  });
}

TEST(ExactTangle, MixesWithBarriers) {
  expect_exact([](auto at) {
    for (uint32_t i = 0; i < 4; ++i) {
      if (at.roll(2, i) == 0) at(1, i);
      at.barrier();
      for (uint32_t j = 0; j < at.roll(3, i); ++j) at(2, i, j);
      at.barrier();
    }
  });
}

// A lane that stayed to say that it is returning would keep the others at their barrier for ever.
TEST(ExactTangle, NeverWaitsForALaneThatReturnsFromTheKernel) {
  if (is_checked()) GTEST_SKIP() << "the checker reports a barrier that some skip by returning";
  expect_exact([](auto at) {
    uint32_t destroyed = 0;
    for (uint32_t i = 0; i < 3; ++i) {
      const counted plain{destroyed};
      if (at.roll(9, i) == 0) return;
      at.barrier();
    }
    at(1);
    for (uint32_t i = 0; i < 3; ++i) {
      const counted plain{destroyed};
      if (i != 1) {
        if (at.roll(9, 10 + i) == 0) return;
        at.barrier();
        if (at.roll(9, 20 + i) == 0) {
          at(2, i);
          return;
        }
        at.barrier();
      }
      at(3, i);
    }
    at(4);
  });
}

TEST(ExactTangle, LetsALaneReturnOnAHelpersWord) {
  if (is_checked()) GTEST_SKIP() << "the checker reports a barrier that some skip by returning";
  expect_exact([](auto at) {
    const auto goes_on = [at](uint32_t i) {
      if (at.roll(6, i) == 0) return false;
      at.barrier();
      at(1, i);
      return true;
    };
    for (uint32_t i = 0; i < 3; ++i) {
      if (!goes_on(i)) return;
    }
    at(2);
  });
}

TEST(ExactTangle, WorksInEveryKindOfLaunch) {
  const auto body = [](auto at) {
    for (uint32_t i = 0; i < 3; ++i) {
      if (at.roll(7, i) == 0) return;
      if (at.roll(2, 5 + i) == 0) at(1, i);
    }
  };
  const device_array<trace> traces(group_size);
  const device_array<uint32_t> sum(1);
  queue().parallel_for(one_group(group_size), sycl::reduction(sum.data(), sycl::plus<>{}),
                       [body, out = traces.data()](item1 item, auto& total) {
                         const auto id = static_cast<uint32_t>(item.get_local_id(0));
                         total += 1U;
                         body(probe<true>{id, out[id]});
                       });
  compare(traces.read(), run_serially(body));
  EXPECT_EQ(sum.read()[0], group_size);

  // The device cuts a plain range into work-groups, each a whole number of sub-groups.
  const device_array<trace> of_range(group_size);
  queue().parallel_for(sycl::range<1>{group_size}, [body, out = of_range.data()](sycl::id<1> id) {
    body(probe<true>{static_cast<uint32_t>(id[0]), out[id[0]]});
  });
  compare(of_range.read(), run_serially(body));
}

}  // namespace
