// Generated undirected graphs, and the serial search that the kernels are checked against.
#pragma once

#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "../support.hpp"

namespace bfs {

inline constexpr std::uint32_t unreached = UINT32_MAX;

/// The neighbours of v are `neighbours[first_edge[v]]` up to `neighbours[first_edge[v + 1]]`.
struct graph {
  std::vector<std::uint32_t> first_edge;
  std::vector<std::uint32_t> neighbours;
};

/// `for_each_edge(add)` calls `add(a, b)` for every edge, and is asked twice: to count, and to fill.
template <class ForEachEdge>
graph from_edges(std::uint32_t vertices, const ForEachEdge& for_each_edge) {
  graph made{std::vector<std::uint32_t>(vertices + 1), {}};
  for_each_edge([&](std::uint32_t a, std::uint32_t b) {
    ++made.first_edge[a];
    ++made.first_edge[b];
  });
  std::inclusive_scan(made.first_edge.begin(), made.first_edge.end(), made.first_edge.begin());
  made.neighbours.resize(made.first_edge.back());
  for_each_edge([&](std::uint32_t a, std::uint32_t b) {
    made.neighbours[--made.first_edge[a]] = b;
    made.neighbours[--made.first_edge[b]] = a;
  });
  return made;
}

/// A square grid with one side street in six closed: thousands of levels, each with little work.
inline graph road_network(std::uint32_t vertices) {
  const auto width = static_cast<std::uint32_t>(std::ceil(std::sqrt(vertices)));
  return from_edges(vertices, [=](auto add) {
    for (std::uint32_t v = 0; v < vertices; ++v) {
      const auto is_open = [&](std::uint64_t way) {
        return v < width || example::hash(2ULL * v + way) % 6 != 0;
      };
      if ((v + 1) % width != 0 && v + 1 < vertices && is_open(0)) add(v, v + 1);
      if (v + width < vertices && is_open(1)) add(v, v + width);
    }
  });
}

/// Four links from each vertex, mostly to the few with the lowest numbers: a handful of levels, very uneven.
inline graph power_law(std::uint32_t vertices) {
  return from_edges(vertices, [=](auto add) {
    for (std::uint64_t link = 0; link < 4ULL * vertices; ++link) {
      const double uniform = example::hash(link) / 0x1p32;
      add(static_cast<std::uint32_t>(link / 4), static_cast<std::uint32_t>(uniform * uniform * vertices));
    }
  });
}

/// Distances from vertex 0.
inline std::vector<std::uint32_t> serial_search(const graph& g) {
  std::vector<std::uint32_t> distance(g.first_edge.size() - 1, unreached);
  std::vector<std::uint32_t> order{0};
  distance[0] = 0;
  for (std::size_t next = 0; next < order.size(); ++next) {
    const std::uint32_t v = order[next];
    for (std::uint32_t edge = g.first_edge[v]; edge < g.first_edge[v + 1]; ++edge) {
      const std::uint32_t neighbour = g.neighbours[edge];
      if (distance[neighbour] != unreached) continue;
      distance[neighbour] = distance[v] + 1;
      order.push_back(neighbour);
    }
  }
  return distance;
}

}  // namespace bfs
