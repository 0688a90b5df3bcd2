// What the two sides of the collectives benchmark share: the rows, the data and the loop.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define BENCH_SHARED __host__ __device__
#else
#define BENCH_SHARED
#endif

namespace twin {

enum class operation { reduce, inclusive_scan, exclusive_scan, broadcast, shift, select, count };
/// A `fragment` has other lanes in every round. A `fixed_fragment` is formed once, so a compiler can move
/// all that depends only on its mask out of the loop.
enum class group { sub_group, chunk, work_group, fragment, fixed_fragment, count };
enum class library { cooperative_groups, cub };

inline constexpr unsigned group_size = 256;
inline constexpr unsigned chunk_size = 8;

constexpr bool is_sparse(group where) { return where == group::fragment || where == group::fixed_fragment; }

/// Whether the work-item with this random key is in the round's fragment, which holds `density` eighths of
/// the lanes on average. It costs an addition and a comparison, so that the collective is what is timed.
BENCH_SHARED inline bool is_member(std::uint32_t key, unsigned round, unsigned density) {
  return key * (round + 1) < density << 29;
}

/// Sixteen bytes, with an operator that no library knows.
struct moments {
  double sum;
  float square;
  std::uint32_t count;
  BENCH_SHARED friend moments operator+(const moments& a, const moments& b) {
    return {a.sum + b.sum, a.square + b.square, a.count + b.count};
  }
  friend bool operator==(const moments&, const moments&) = default;
};

/// Keeps values small and whole, so that sums are exact in any order, yet makes each round need the last.
template <class T>
BENCH_SHARED T feed_back(T result, T start, T limit) {
  return result < limit ? start : limit;
}
BENCH_SHARED inline moments feed_back(const moments& result, const moments& start, const moments& limit) {
  return {feed_back(result.sum, start.sum, limit.sum), feed_back(result.square, start.square, limit.square),
          feed_back(result.count, start.count, limit.count)};
}

template <class T>
struct job {
  const T* in;
  const std::uint32_t* keys;  ///< For `is_member`.
  T* out;
  T limit;
  unsigned items;
  unsigned density;
  int rounds;

  /// Applies `collective(members, value, round)` again and again.
  template <class Group, class Collective>
  BENCH_SHARED void repeat(unsigned item, const Group& members, Collective collective) const {
    const T start = in[item];
    T result = start;
    for (int round = 0; round < rounds; ++round)
      result = collective(members, feed_back(result, start, limit), static_cast<unsigned>(round));
    out[item] = result;
  }

  /// The same on the fragments that `partition(predicate)` forms. Other lanes keep their last result.
  template <group Where, class Partition, class Collective>
  BENCH_SHARED void repeat_on_fragments(unsigned item, Partition partition, Collective collective) const {
    const std::uint32_t key = keys[item];
    if constexpr (Where == group::fixed_fragment) {
      const bool takes_part = is_member(key, 0, density);
      const auto members = partition(takes_part);
      if (takes_part) repeat(item, members, collective);
    } else {
      const T start = in[item];
      T result = start;
      for (int round = 0; round < rounds; ++round) {
        const bool takes_part = is_member(key, static_cast<unsigned>(round), density);
        const auto members = partition(takes_part);
        if (takes_part)
          result = collective(members, feed_back(result, start, limit), static_cast<unsigned>(round));
      }
      out[item] = result;
    }
  }
};

/// A rank below `size` that differs from round to round, without a division.
BENCH_SHARED inline unsigned some_rank(unsigned salt, unsigned size) {
  return (salt * 40503U & 0xFFFF) * size >> 16;
}

/// Launches and waits. Returns false, and does nothing, if that library has no such collective.
template <class T>
bool run(library peer, operation what, group where, const job<T>& work);

}  // namespace twin
