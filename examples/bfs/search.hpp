// One level of a breadth-first search. It is plain C++: nothing marks it as device code.
#pragma once

#include <sycl/sycl.hpp>

#include "graph.hpp"

namespace bfs {

using counter = sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::device>;

struct edge_range {
  std::uint32_t first;
  std::uint32_t end;
};

/// A lane's place among the edges of a vertex, and the neighbour there.
struct cursor {
  edge_range left;
  std::uint32_t neighbour;

  bool is_edge() const { return left.first < left.end; }
};

struct search {
  const std::uint32_t* first_edge;
  const std::uint32_t* neighbours;
  std::uint32_t* distance;
  edge_range*
      frontiers;  ///< Two, of `vertices` each, which levels use in turn. A vertex is there as its edges.
  std::uint32_t* sizes;  ///< Three, so that one can be cleared while one is read and one grows.
  std::uint32_t vertices;
  std::uint32_t lanes_per_vertex;

  std::uint32_t frontier_size(std::uint32_t level) const { return sizes[level % 3]; }
  edge_range* frontier(std::uint32_t level) const { return frontiers + std::size_t{level % 2} * vertices; }
  edge_range edges_of(std::uint32_t vertex) const { return {first_edge[vertex], first_edge[vertex + 1]}; }

  /// The lanes that found a vertex form a fragment, and make one atomic addition for all of them.
  void push(sycl::sub_group lanes, bool found, edge_range vertex, std::uint32_t level) const {
    const auto finders = sycl::ext::oneapi::experimental::binary_partition(lanes, found);
    if (!found) return;
    std::uint32_t start = 0;
    if (finders.leader()) start = counter(sizes[level % 3]).fetch_add(finders.get_local_linear_range());
    frontier(level)[sycl::group_broadcast(finders, start) + finders.get_local_linear_id()] = vertex;
  }

  /// Each vertex has `lanes_per_vertex` neighbouring work-items, which take its edges in turn.
  cursor start(edge_range edges, std::uint32_t local_id) const {
    return skip(edges, local_id % lanes_per_vertex);
  }
  cursor skip(edge_range edges, std::uint32_t count) const {
    edges.first += count;
    return {edges, edges.first < edges.end ? neighbours[edges.first] : 0};
  }

  /// Claims neighbours for the next level. All lanes call `place(found, vertex)` until none has an edge left.
  /// A narrow level is bound by latency, so it reads a neighbour's edges while the claim is still under way.
  /// Returns how many edges the caller took.
  template <class Place>
  std::uint32_t follow_edges(sycl::sub_group lanes, cursor at, std::uint32_t level, bool is_narrow,
                             const Place& place) const {
    std::uint32_t taken = 0;
    for (; sycl::any_of_group(lanes, at.is_edge()); at = skip(at.left, lanes_per_vertex)) {
      edge_range vertex = at.is_edge() && is_narrow ? edges_of(at.neighbour) : edge_range{};
      const bool found = at.is_edge() && counter(distance[at.neighbour]).fetch_min(level + 1) == unreached;
      if (found && !is_narrow) vertex = edges_of(at.neighbour);
      place(found, vertex);
      taken += at.is_edge() ? 1U : 0U;
    }
    return taken;
  }

  std::uint32_t vertices_at_once(sycl::nd_item<1> item) const {
    return static_cast<std::uint32_t>(item.get_global_range(0)) / lanes_per_vertex;
  }

  /// Deals the frontier, which has `size` vertices, out to the work-groups, and follows its edges.
  template <class Place>
  std::uint32_t expand(sycl::nd_item<1> item, std::uint32_t level, std::uint32_t size,
                       const Place& place) const {
    const sycl::sub_group lanes = item.get_sub_group();
    const auto own = static_cast<std::uint32_t>(item.get_local_id(0));
    const std::uint32_t step = vertices_at_once(item);
    auto slot =
        static_cast<std::uint32_t>(own / lanes_per_vertex * item.get_group_range(0) + item.get_group(0));
    if (item.get_global_id(0) == 0) sizes[(level + 2) % 3] = 0;

    std::uint32_t taken = 0;
    do {
      const edge_range vertex = frontier(level)[slot < vertices ? slot : 0];  // Without waiting for `size`.
      taken +=
          follow_edges(lanes, start(slot < size ? vertex : edge_range{}, own), level, size <= step, place);
      slot += step;
    } while (sycl::any_of_group(lanes, slot < size));
    return taken;
  }
};

}  // namespace bfs
