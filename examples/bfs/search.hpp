// One level of a breadth-first search. It is plain C++: nothing marks it as device code.
#pragma once

#include <sycl/sycl.hpp>

#include "graph.hpp"

namespace bfs {

using counter = sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::device>;

struct search {
  const std::uint32_t* first_edge;
  const std::uint32_t* neighbours;
  std::uint32_t* distance;
  std::uint32_t* frontiers;  ///< Two, of `vertices` each, which levels use in turn.
  std::uint32_t* sizes;      ///< Three, so that one can be cleared while one is read and one grows.
  std::uint32_t vertices;
  std::uint32_t lanes_per_vertex;

  std::uint32_t frontier_size(std::uint32_t level) const { return sizes[level % 3]; }
  std::uint32_t* frontier(std::uint32_t level) const { return frontiers + std::size_t{level % 2} * vertices; }

  /// The lanes that found a vertex form a fragment, and make one atomic addition for all of them.
  void push(sycl::sub_group lanes, bool found, std::uint32_t vertex, std::uint32_t level) const {
    const auto finders = sycl::ext::oneapi::experimental::binary_partition(lanes, found);
    if (!found) return;
    std::uint32_t start = 0;
    if (finders.leader()) start = counter(sizes[level % 3]).fetch_add(finders.get_local_linear_range());
    frontier(level)[sycl::group_broadcast(finders, start) + finders.get_local_linear_id()] = vertex;
  }

  /// Visits the neighbours of the frontier, which has `size` vertices. Returns how many edges the caller
  /// took.
  std::uint32_t expand(sycl::nd_item<1> item, std::uint32_t level, std::uint32_t size) const {
    const sycl::sub_group lanes = item.get_sub_group();
    const auto own = static_cast<std::uint32_t>(item.get_global_id(0));
    const auto step = static_cast<std::uint32_t>(item.get_global_range(0)) / lanes_per_vertex;
    if (own == 0) sizes[(level + 2) % 3] = 0;

    std::uint32_t taken = 0;
    for (std::uint32_t slot = own / lanes_per_vertex; sycl::any_of_group(lanes, slot < size); slot += step) {
      std::uint32_t edge = 0;
      std::uint32_t end = 0;
      if (slot < size) {
        const std::uint32_t vertex = frontier(level)[slot];
        edge = first_edge[vertex] + own % lanes_per_vertex;
        end = first_edge[vertex + 1];
      }
      for (; sycl::any_of_group(lanes, edge < end); edge += lanes_per_vertex) {
        const std::uint32_t neighbour = edge < end ? neighbours[edge] : 0;
        const bool found = edge < end && counter(distance[neighbour]).fetch_min(level + 1) == unreached;
        push(lanes, found, neighbour, level + 1);
        taken += edge < end ? 1 : 0;
      }
    }
    return taken;
  }
};

}  // namespace bfs
