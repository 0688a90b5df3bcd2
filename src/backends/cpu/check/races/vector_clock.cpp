// An immutable binary trie with compressed paths. Its shape depends only on its keys, so two that descend
// from one have equal pointers wherever neither has changed.
#include "backends/cpu/check/races/vector_clock.hpp"

#include <bit>

namespace cohort::check {

struct vector_clock::node {
  std::uint64_t key;  ///< Of a branch, any key below it.
  std::uint64_t bit;  ///< The highest in which the keys below differ. Zero in a leaf.
  std::uint32_t time;
  link children[2];

  std::size_t side_of(std::uint64_t other) const { return (other & bit) != 0 ? 1 : 0; }
};

std::uint32_t vector_clock::time_of(std::uint64_t key) const {
  const node* at = root_.get();
  if (at == nullptr) return 0;
  while (at->bit != 0) at = at->children[at->side_of(key)].get();
  return at->key == key ? at->time : 0;
}

vector_clock::link vector_clock::merge(const link& a, const link& b) {
  if (a == b || b == nullptr) return a;
  if (a == nullptr) return b;
  if (a->bit < b->bit) return merge(b, a);

  node joined{a->key, std::bit_floor(a->key ^ b->key), 0, {}};
  if (joined.bit > a->bit) {
    joined.children[joined.side_of(a->key)] = a;
    joined.children[joined.side_of(b->key)] = b;
    return std::make_shared<node>(std::move(joined));
  }
  if (a->bit == 0) return a->time >= b->time ? a : b;

  joined.bit = a->bit;
  for (std::size_t side = 0; side < 2; ++side) {
    const link& own = a->children[side];
    joined.children[side] = a->bit == b->bit             ? merge(own, b->children[side])
                            : a->side_of(b->key) == side ? merge(own, b)
                                                         : own;
  }
  for (const link* each : {&a, &b}) {
    if ((*each)->children[0] == joined.children[0] && (*each)->children[1] == joined.children[1])
      return *each;
  }
  return std::make_shared<node>(std::move(joined));
}

void vector_clock::learn(std::uint64_t key, std::uint32_t time) {
  if (time > time_of(key)) root_ = merge(root_, std::make_shared<node>(node{key, 0, time, {}}));
}

void vector_clock::learn(const vector_clock& other) { root_ = merge(other.root_, root_); }

}  // namespace cohort::check
