// Which of a machine's processors fall to one rank of a parallel job.
#pragma once

#include <algorithm>
#include <vector>

#include "backends/cpu/device/topology.hpp"
#include "support/rank.hpp"

namespace cohort::cpu {

struct rank_share {
  std::vector<processor> processors;
  std::size_t threads;
};

/// `mask` is what the rank may use, with each core's processors together. `of_launcher` counts what its
/// launcher had to give out.
inline rank_share share_for(const support::rank& self, const std::vector<processor>& mask,
                            std::size_t of_launcher) {
  const std::size_t ranks = self.ranks_on_machine;
  if (mask.size() < of_launcher) {
    // The launcher's binding stands. If it is to a package, say, other ranks have the same one. Which they
    // are is unknown, so each just runs fewer threads.
    const std::size_t bindings = of_launcher / mask.size();
    const std::size_t sharers = (ranks + bindings - 1) / bindings;
    return {mask, std::max<std::size_t>(1, mask.size() / sharers)};
  }
  if (ranks >= mask.size()) return {{mask[self.on_machine % mask.size()]}, 1};

  // Whole cores, if there are enough.
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < mask.size(); ++i) {
    if (i == 0 || mask[i].core != mask[i - 1].core) starts.push_back(i);
  }
  const auto boundary = [&](std::size_t rank) {
    const bool by_core = starts.size() >= ranks && rank < ranks;
    return mask.data() + (by_core ? starts[rank * starts.size() / ranks] : rank * mask.size() / ranks);
  };
  const std::vector<processor> own(boundary(self.on_machine), boundary(self.on_machine + 1));
  return {own, own.size()};
}

}  // namespace cohort::cpu
