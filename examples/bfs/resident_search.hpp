// The search in one kernel. A work-group outlives each level, so it keeps the vertices that it finds in local
// memory, and reads their first neighbours while it waits at the barrier. Only a surplus takes the long way,
// through the frontier in global memory, which deals it out to all groups.
#pragma once

#include <cohort/root.hpp>

#include "search.hpp"

namespace bfs {

template <class T>
using local = sycl::local_accessor<T>;

struct resident_search {
  search s;
  std::uint32_t*
      kept_at;  ///< For odd and even levels: one more than the last at which a group kept a vertex.
  local<edge_range> kept;        ///< As many as the work-group visits at once.
  local<std::uint32_t> offered;  ///< How many vertices were ever offered to `kept`.

  /// Returns how many edges the caller took.
  std::uint64_t run(sycl::nd_item<1> item) const {
    const auto root = item.ext_oneapi_get_root_group();
    const sycl::sub_group lanes = item.get_sub_group();
    const auto own = static_cast<std::uint32_t>(item.get_local_id(0));
    const auto room = static_cast<std::uint32_t>(kept.size());
    if (own == 0) offered[0] = 0;
    sycl::group_barrier(item.get_group());

    std::uint64_t taken = 0;
    std::uint32_t offered_before = 0;
    std::uint32_t count = 0;
    std::uint32_t last_size = 0;
    cursor next{};
    for (std::uint32_t level = 0;; ++level) {
      const std::uint32_t size = s.frontier_size(level);
      const bool some_were_kept = level != 0 && kept_at[(level - 1) % 2] == level;
      if (own == 0 && count != 0) counter(kept_at[level % 2]).store(level + 1);

      // A group with a surplus gives away all that it finds, and so does every group after a wide level.
      const bool keeps = count <= room / 2 && last_size <= s.vertices_at_once(item) / 2;
      const auto keep_or_push = [&](bool found, edge_range vertex) {
        const std::uint32_t slot = found && keeps ? local_counter(offered[0])++ - offered_before : room;
        if (slot < room) kept[slot] = vertex;
        s.push(lanes, found && slot >= room, vertex, level + 1);
      };
      taken += s.follow_edges(lanes, next, level, true, keep_or_push);
      if (size != 0 || last_size != 0) {
        taken += s.expand(item, level, size, keep_or_push);
      } else if (!some_were_kept) {
        return taken;
      }
      last_size = size;

      const cohort::arrival ticket = cohort::arrive(root);
      count = sycl::min(offered[0] - offered_before, room);
      offered_before = offered[0];
      const std::uint32_t slot = own / s.lanes_per_vertex;
      next = s.start(slot < count ? kept[slot] : edge_range{}, own);
      sycl::group_barrier(item.get_group());  // Before `kept` is filled again.
      cohort::wait(root, ticket);
    }
  }

 private:
  using local_counter =
      sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;
};

}  // namespace bfs
