#include "backends/cuda/specialise/launch_history.hpp"

namespace cohort::cuda {
namespace {

constexpr std::size_t remembered_launches = 16;
constexpr std::size_t least_repeats = 2;
constexpr std::size_t most_values_of_a_fact = 8;
/// Launches that have nothing in common must not pay for the search for ever.
constexpr std::size_t launches_in_a_search = 128;
constexpr std::size_t launches_between_searches = 4096;

fact_set common_facts(launch_facts a, launch_facts b) {
  fact_set common = ~fact_set{0};
  for (std::size_t i = 0; i < a.size(); ++i) common ^= fact_set{a[i] != b[i]} << i;
  return common;
}

}  // namespace

std::optional<assumptions> launch_history::add(launch_facts facts) {
  if (++fruitless_launches_ % launches_between_searches > launches_in_a_search) return std::nullopt;
  std::size_t repeats = 0;
  std::size_t of_same_size = 0;
  fact_set stable = trusted_;
  for (const std::vector<std::uint64_t>& earlier : recent_) {
    const fact_set common = common_facts(earlier, facts);
    if ((common & work_group_facts) != work_group_facts) continue;
    ++of_same_size;
    if ((common & trusted_) == trusted_) ++repeats;
    stable &= common;
  }
  if (repeats >= least_repeats) return propose(facts, trusted_);
  if (recent_.size() == remembered_launches) {
    if (of_same_size > least_repeats) return propose(facts, stable);
    recent_.pop_front();
  }
  recent_.emplace_back(facts.begin(), facts.end());
  return std::nullopt;
}

assumptions launch_history::propose(launch_facts facts, fact_set chosen) {
  fruitless_launches_ = 0;
  values_proposed_.resize(facts.size());
  for (std::size_t i = first_grid_fact; i < facts.size(); ++i) {
    if ((chosen >> i & 1) != 0) values_proposed_[i].insert(facts[i]);
    if (values_proposed_[i].size() > most_values_of_a_fact) trusted_ &= ~(fact_set{1} << i);
  }
  assumptions proposed(facts, chosen & trusted_);
  std::erase_if(recent_, [&](const auto& each) { return proposed.hold_for(each); });
  return proposed;
}

}  // namespace cohort::cuda
