// Every collective on random groups of every shape, against a serial reference.
#include <complex>
#include <map>
#include <random>

#include "kernels/per_item.hpp"

namespace test {
namespace {

enum class shape {
  work_group,
  sub_group,
  halves,
  quarters,
  labels,
  branch,
  chunks_of_4,
  chunks_of_16,
  half_chunks,
  count
};

/// The same for all work-items of a trial.
struct trial {
  shape groups;
  std::uint32_t size;
  std::uint32_t width;
  std::uint32_t delta;
  std::uint32_t pick;
};

template <class T>
struct input {
  T value;
  std::uint32_t key;
  std::uint32_t source;
  bool returns;
};

template <class T>
struct output {
  std::size_t rank, size;
  T total, total_from_init, inclusive, inclusive_from_init, exclusive, first, picked, left, right, crossed,
      selected;
  bool any, all, none;
};

template <class Group, class T, class Op>
void exercise(Group g, const trial& t, const input<T>& in, T init, Op op, output<T>& out) {
  using index = typename Group::linear_id_type;
  out.rank = g.get_local_linear_id();
  out.size = g.get_local_linear_range();
  out.total = sycl::reduce_over_group(g, in.value, op);
  out.total_from_init = sycl::reduce_over_group(g, in.value, init, op);
  out.inclusive = sycl::inclusive_scan_over_group(g, in.value, op);
  out.inclusive_from_init = sycl::inclusive_scan_over_group(g, in.value, op, init);
  out.exclusive = sycl::exclusive_scan_over_group(g, in.value, init, op);
  out.first = sycl::group_broadcast(g, in.value);
  out.picked = sycl::group_broadcast(g, in.value, static_cast<index>(t.pick % out.size));
  out.left = sycl::shift_group_left(g, in.value, t.delta);
  out.right = sycl::shift_group_right(g, in.value, t.delta);
  out.crossed = sycl::permute_group_by_xor(g, in.value, t.delta);
  out.selected = sycl::select_from_group(g, in.value, in.source);
  out.any = sycl::any_of_group(g, in.source == 0);
  out.all = sycl::all_of_group(g, in.source, [](std::uint32_t source) { return source != 1; });
  out.none = sycl::none_of_group(g, in.source == 2);
}

template <class T, class Op>
void run_item(sycl::nd_item<1> item, const trial& t, const input<T>& in, T init, Op op, output<T>& out) {
  if (in.returns) return;
  const sycl::sub_group lanes = item.get_sub_group();
  const auto with = [&](auto group) { exercise(group, t, in, init, op, out); };
  switch (t.groups) {
    case shape::work_group: return with(item.get_group());
    case shape::sub_group: return with(lanes);
    case shape::halves: return with(exp::get_ballot_group(lanes, in.key % 2 == 0));
    case shape::labels: return with(cohort::labeled_partition(lanes, in.key));
    case shape::chunks_of_4: return with(exp::get_fixed_size_group<4>(lanes));
    case shape::chunks_of_16: return with(exp::chunked_partition<16>(lanes));
    default: break;
  }
  // The remaining shapes differ from those only in how they are formed, so a reduction shows them.
  const auto briefly = [&](auto group) {
    out.rank = group.get_local_linear_id();
    out.size = group.get_local_linear_range();
    out.total = sycl::reduce_over_group(group, in.value, op);
  };
  if (t.groups == shape::quarters) {
    briefly(exp::binary_partition(exp::binary_partition(lanes, in.key % 2 == 0), in.key / 2 % 2 == 0));
  } else if (t.groups == shape::half_chunks) {
    const auto inner = exp::chunked_partition<4>(exp::chunked_partition<16>(lanes));
    briefly(exp::binary_partition(inner, in.key % 2 == 0));
  } else if (in.key % 2 == 0) {
    briefly(exp::entangle(lanes));
  }
}

std::uint32_t chunk_size(shape groups) {
  return groups == shape::chunks_of_4                                    ? 4
         : groups == shape::chunks_of_16 || groups == shape::half_chunks ? 16
                                                                         : 1;
}

/// The work-items that have a rank in the group of `own`. Returned ones keep theirs in a fixed group.
template <class T>
std::vector<std::size_t> ranks_around(std::size_t own, const trial& t, const std::vector<input<T>>& in) {
  std::vector<std::size_t> ranks;
  const std::size_t base = own / t.size * t.size;
  for (std::size_t i = base; i < base + t.size; ++i) {
    const auto same = [&](std::size_t run) { return (i - base) / run == (own - base) / run; };
    const auto agrees = [&](std::uint32_t modulus) { return in[i].key % modulus == in[own].key % modulus; };
    const bool is_near = same(t.width) && !in[i].returns;
    bool is_member = false;
    switch (t.groups) {
      case shape::work_group: is_member = true; break;
      case shape::sub_group: is_member = same(t.width); break;
      case shape::quarters: is_member = is_near && agrees(4); break;
      case shape::labels: is_member = is_near && in[i].key == in[own].key; break;
      case shape::chunks_of_4:
      case shape::chunks_of_16: is_member = same(chunk_size(t.groups)); break;
      case shape::half_chunks: is_member = same(4) && agrees(2); break;
      default: is_member = is_near && agrees(2);
    }
    if (is_member) ranks.push_back(i);
  }
  return ranks;
}

template <class T>
bool same(const T& a, const T& b) {
  if constexpr (requires { a.size(); }) {
    return std::equal(&a[0], &a[0] + a.size(), &b[0]);
  } else {
    return a == b;
  }
}

/// The name of the first result of `own` that is wrong, or nothing.
template <class T, class Op>
std::string first_mistake(std::size_t own, const trial& t, const std::vector<input<T>>& in, T init, Op op,
                          const output<T>& out) {
  const std::vector<std::size_t> ranks = ranks_around(own, t, in);
  const auto rank = static_cast<std::size_t>(std::find(ranks.begin(), ranks.end(), own) - ranks.begin());
  const auto folds_to = [&](const T& got, std::size_t end, bool has_total) {
    T total = init;
    for (std::size_t r = 0; r < end; ++r) {
      if (in[ranks[r]].returns) continue;
      total = has_total ? static_cast<T>(op(total, in[ranks[r]].value)) : in[ranks[r]].value;
      has_total = true;
    }
    return same(got, total);
  };
  // A source that is outside the group, or has returned, may give anything.
  const auto comes_from = [&](const T& got, std::size_t r) {
    return r >= ranks.size() || in[ranks[r]].returns || same(got, in[ranks[r]].value);
  };
  const auto someone_has = [&](std::uint32_t source) {
    return std::any_of(ranks.begin(), ranks.end(),
                       [&](std::size_t i) { return !in[i].returns && in[i].source == source; });
  };
  if (out.rank != rank || out.size != ranks.size()) return "rank or size";
  if (!folds_to(out.total, ranks.size(), false)) return "reduce";
  if (t.groups == shape::quarters || t.groups == shape::half_chunks || t.groups == shape::branch) return {};
  if (!folds_to(out.total_from_init, ranks.size(), true)) return "reduce with init";
  if (!folds_to(out.inclusive, rank + 1, false)) return "inclusive scan";
  if (!folds_to(out.inclusive_from_init, rank + 1, true)) return "inclusive scan with init";
  if (!folds_to(out.exclusive, rank, true)) return "exclusive scan";
  if (!comes_from(out.first, 0) || !comes_from(out.picked, t.pick % ranks.size())) return "broadcast";
  if (!comes_from(out.left, rank + t.delta) || !comes_from(out.right, rank - t.delta)) return "shift";
  if (!comes_from(out.crossed, rank ^ t.delta)) return "permute";
  if (!comes_from(out.selected, in[own].source)) return "select";
  return out.any == someone_has(0) && out.all == !someone_has(1) && out.none == !someone_has(2) ? "" : "vote";
}

template <class Op, class Make>
void check_random_groups(Op op, Make make) {
  using T = decltype(make(0U));
  constexpr auto shapes = static_cast<std::uint32_t>(shape::count);
  for (std::uint32_t seed = 0; seed < 8 * shapes; ++seed) {
    std::mt19937 engine(seed);
    const auto below = [&](std::uint32_t bound) { return static_cast<std::uint32_t>(engine() % bound); };
    const auto groups = static_cast<shape>(seed % shapes);
    const std::uint32_t unit = chunk_size(groups);
    if (unit > sub_group_size()) continue;
    const trial t{groups, unit * (1 + below(150 / unit)), sub_group_size(), below(2) == 0 ? 1 : below(40),
                  below(1000)};
    const std::uint32_t round = seed / shapes;
    const std::uint32_t rarity = 1 + below(8);
    const std::uint32_t cut = below(t.size);
    std::vector<input<T>> in;
    for (std::uint32_t i = 0; i < 2 * t.size; ++i) {
      // Nobody returns; or some do at random; or all from some point on; or a run in the middle.
      const std::uint32_t local = i % t.size;
      const bool returns[] = {false, below(3) == 0, local > cut, local < cut && local > cut / 4};
      in.push_back({make(below(UINT32_MAX)), below(rarity) == 0 ? below(7) : 1, below(70),
                    unit == 1 && (!is_checked() || groups == shape::branch) && returns[round % 4]});
    }
    const device_array<input<T>> inputs(in);
    const T init = make(below(UINT32_MAX));
    const auto out =
        per_item<output<T>>(sycl::nd_range<1>{in.size(), t.size},
                            [t, init, op, all = inputs.data()](sycl::nd_item<1> item, output<T>& own) {
                              run_item(item, t, all[item.get_global_id(0)], init, op, own);
                            });
    for (std::size_t i = 0; i < in.size(); ++i) {
      if (in[i].returns || (groups == shape::branch && in[i].key % 2 != 0)) continue;
      ASSERT_EQ(first_mistake(i, t, in, init, op, out[i]), "")
          << "seed " << seed << ", work-item " << i << " of " << t.size;
    }
  }
}

/// Seven bytes, so that it fills no whole number of words.
struct letters {
  unsigned char text[7];
  friend bool operator==(const letters&, const letters&) = default;
};

struct join_ends {
  letters operator()(letters first, const letters& second) const {
    for (int i = 3; i < 7; ++i) first.text[i] = second.text[i];
    return first;
  }
};

TEST(Collectives, KeepTheOrderOfOperands) { check_random_groups(compose{}, affine_from); }

TEST(Collectives, MoveAnyTriviallyCopyableType) {
  check_random_groups(join_ends{}, [](std::uint32_t bits) {
    letters made{};
    for (unsigned char& letter : made.text) letter = static_cast<unsigned char>((bits *= 69069) >> 24);
    return made;
  });
}

TEST(Collectives, SumIntegers) {
  check_random_groups(sycl::plus<>{},
                      [](std::uint32_t bits) { return static_cast<int>(bits % 2001) - 1000; });
}

TEST(Collectives, SumDoubles) {
  check_random_groups(sycl::plus<double>{}, [](std::uint32_t bits) { return bits / 8.0; });
}

TEST(Collectives, FindTheLargestHalf) {
  check_random_groups(sycl::maximum<sycl::half>{},
                      [](std::uint32_t bits) { return sycl::half(bits % 2000); });
}

TEST(Collectives, FindTheLeastOfEachElement) {
  check_random_groups(sycl::minimum<>{},
                      [](std::uint32_t bits) { return sycl::uint3(bits, bits * 3, ~bits); });
}

/// Each operator from its own identity, which also reaches every hardware reduction.
template <template <class> class Op, class T>
void check_operator(T (*make)(std::size_t)) {
  struct folds {
    T of_lanes, of_group, before;
  };
  constexpr std::size_t size = 70;
  std::vector<T> values(size);
  for (std::size_t i = 0; i < size; ++i) values[i] = make(i);
  const device_array<T> in(values);
  const auto out = per_item<folds>(one_group(size), [all = in.data()](sycl::nd_item<1> item, folds& own) {
    const T x = all[item.get_local_id(0)];
    own = {sycl::reduce_over_group(item.get_sub_group(), x, Op<T>{}),
           sycl::reduce_over_group(item.get_group(), x, Op<T>{}),
           sycl::exclusive_scan_over_group(item.get_group(), x, Op<T>{})};
  });
  const auto fold = [&](std::size_t first, std::size_t end) {
    T total = sycl::known_identity_v<Op<T>, T>;
    for (std::size_t i = first; i < std::min(end, size); ++i) total = Op<T>{}(total, values[i]);
    return total;
  };
  for (std::size_t i = 0; i < size; ++i) {
    const std::size_t first = i / sub_group_size() * sub_group_size();
    ASSERT_TRUE(same(out[i].of_lanes, fold(first, first + sub_group_size()))) << i;
    ASSERT_TRUE(same(out[i].of_group, fold(0, size))) << i;
    ASSERT_TRUE(same(out[i].before, fold(0, i))) << i;
  }
}

template <class T>
T scattered(std::size_t i) {
  return static_cast<T>((i + 1) * 0x9E3779B97F4A7C15 >> 20 | 0x101);
}

TEST(Collectives, TakeEveryOperator) {
  check_operator<sycl::plus>(scattered<unsigned char>);
  check_operator<sycl::multiplies>(scattered<std::uint64_t>);
  check_operator<sycl::minimum>(scattered<short>);
  check_operator<sycl::minimum>(scattered<unsigned>);
  check_operator<sycl::maximum>(scattered<int>);
  check_operator<sycl::maximum>(scattered<unsigned>);
  check_operator<sycl::bit_and>(scattered<int>);
  check_operator<sycl::bit_or>(scattered<unsigned>);
  check_operator<sycl::bit_xor>(scattered<int>);
  using flags = sycl::marray<bool, 2>;
  check_operator<sycl::logical_and>(+[](std::size_t i) { return flags(true, i != 40); });
  check_operator<sycl::logical_or>(+[](std::size_t i) { return flags(false, i == 9); });
  check_operator<sycl::plus>(
      +[](std::size_t i) { return sycl::marray<float, 3>(static_cast<float>(i), 1.F, 0.5F); });
}

TEST(Collectives, MultiplyComplexNumbers) {
  using complex = std::complex<float>;
  static_assert(sycl::known_identity_v<sycl::plus<>, complex> == 0.F);
  static_assert(sycl::known_identity_v<sycl::multiplies<>, complex> == 1.F);
  static_assert(!sycl::has_known_identity_v<sycl::minimum<>, complex>);
  // Every product of these is exact.
  check_operator<sycl::multiplies>(+[](std::size_t i) { return complex(1, i % 3 == 0 ? -1 : 1); });
}

TEST(Collectives, CoverTheLargestWorkGroup) {
  const auto out =
      per_item<affine>(sycl::nd_range<3>{{4, 8, 32}, {4, 8, 32}}, [](sycl::nd_item<3> item, affine& own) {
        const auto rank = static_cast<std::uint32_t>(item.get_local_linear_id());
        own = sycl::inclusive_scan_over_group(item.get_group(), affine_from(rank), compose{});
      });
  affine expected{1, 0};
  for (std::uint32_t i = 0; i < out.size(); ++i)
    ASSERT_EQ(out[i], expected = compose{}(expected, affine_from(i))) << i;
}

struct running_values {
  affine map;
  std::uint32_t sum;
  double whole_number;
  friend bool operator==(const running_values&, const running_values&) = default;
};

/// Collectives in a loop. If nobody can return, a GPU's compiler proves that and leaves out its tests.
/// Groups are runs of `span` work-items, and those that return do so `span` at a time if `whole_runs_leave`.
template <bool SomeReturn, class MakeGroup>
void check_repeated(MakeGroup group_of, std::size_t span, std::size_t size, bool whole_runs_leave = false) {
  const std::size_t unit = whole_runs_leave ? span : 1;
  const auto leaves = [unit](std::size_t i, std::uint32_t round) {
    return SomeReturn && i / unit % 7 == round;
  };
  const auto start = [](std::size_t i) {
    const auto bits = static_cast<std::uint32_t>(i);
    return running_values{affine_from(bits), bits, static_cast<double>(bits % 5)};
  };
  const std::uint32_t rounds = 3 + static_cast<std::uint32_t>(size % 2);
  const auto out = per_item<running_values>(one_group(size), [=](sycl::nd_item<1> item, running_values& own) {
    const auto g = group_of(item);
    running_values x = start(item.get_local_id(0));
    for (std::uint32_t round = 0; round < rounds; ++round) {
      if (leaves(item.get_local_id(0), round)) return;
      x = {compose{}(sycl::reduce_over_group(g, x.map, compose{}),
                     sycl::inclusive_scan_over_group(g, x.map, compose{})),
           sycl::reduce_over_group(g, x.sum, sycl::plus<>{}) +
               static_cast<std::uint32_t>(g.get_local_linear_range()),
           sycl::reduce_over_group(g, x.whole_number, sycl::plus<>{}) -
               sycl::exclusive_scan_over_group(g, x.whole_number, sycl::plus<>{})};
    }
    own = x;
  });
  for (std::size_t first = 0; first < size; first += span) {
    const std::size_t members = std::min(span, size - first);
    std::map<std::size_t, running_values> left;
    for (std::size_t i = first; i < first + members; ++i) left[i] = start(i);
    for (std::uint32_t round = 0; round < rounds; ++round) {
      std::erase_if(left, [&](const auto& each) { return leaves(each.first, round); });
      running_values total{{1, 0}, static_cast<std::uint32_t>(members), 0};
      for (auto& [i, x] : left) {
        const double before = total.whole_number;
        total = {compose{}(total.map, x.map), total.sum + x.sum, before + x.whole_number};
        x = {total.map, 0, before};
      }
      for (auto& [i, x] : left)
        x = {compose{}(total.map, x.map), total.sum, total.whole_number - x.whole_number};
    }
    for (const auto& [i, x] : left) ASSERT_EQ(out[i], x) << "work-item " << i << " of " << size;
  }
}

template <bool SomeReturn>
void check_repeated_on_each_group() {
  for (const std::size_t size : {1UL, 8UL, 21UL, 32UL, 64UL, 72UL, 255UL, 256UL, 264UL, 288UL, 1024UL}) {
    if (!on_cuda() && size > 16 * sub_group_size()) continue;  // A barrier for each sub-group is slow there.
    check_repeated<SomeReturn>([](sycl::nd_item<1> item) { return item.get_group(); }, size, size);
    check_repeated<SomeReturn>([](sycl::nd_item<1> item) { return item.get_sub_group(); }, sub_group_size(),
                               size);
    if (size % 4 != 0 || sub_group_size() < 4) continue;
    check_repeated<SomeReturn>(
        [](sycl::nd_item<1> item) { return exp::chunked_partition<4>(item.get_sub_group()); }, 4, size, true);
  }
}

TEST(Collectives, RepeatWhereAllComeTogether) { check_repeated_on_each_group<false>(); }
TEST(Collectives, RepeatWhileMoreAndMoreReturn) {
  if (is_checked()) GTEST_SKIP() << "the checker reports work-items that return before a collective";
  check_repeated_on_each_group<true>();
}

TEST(Collectives, FindEveryRankInAMask) {
  std::mt19937_64 engine(1);
  for (int trial = 0; trial < 3000; ++trial) {
    const std::uint64_t half = engine();
    const std::uint64_t dense = half | engine();
    const std::uint64_t masks[] = {dense, ~dense & engine(), dense << (engine() % 64), ~std::uint64_t{0}};
    const std::uint64_t mask = masks[trial % 4];
    for (std::uint32_t lane = 0, rank = 0; lane < 64; ++lane) {
      if ((mask >> lane & 1) == 0) continue;
      ASSERT_EQ(cohort::detail::nth_set_bit(mask, rank++), lane) << std::hex << mask;
    }
  }
}

}  // namespace
}  // namespace test
