#include "support/rank.hpp"

#include <charconv>
#include <string_view>

#include "support/environment.hpp"

namespace cohort::inline support {
namespace {

struct launcher_variables {
  const char* rank;
  const char* size;
  const char* local_rank;
  const char* local_size;
};

/// A list with an entry for each machine. Only the tasks of srun have it: a batch script is no rank.
constexpr const char* slurm_tasks_per_node = "SLURM_STEP_TASKS_PER_NODE";

/// Batch systems come last: an mpirun in one of their jobs passes on variables that are not the rank's own.
constexpr launcher_variables launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK",
     "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
    {"PALS_RANKID", "PMI_SIZE", "PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
    {"PMI_RANK", "PMI_SIZE", "PMI_LOCAL_RANK", "PMI_LOCAL_SIZE"},
    {"JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE", "JSM_NAMESPACE_LOCAL_RANK", "JSM_NAMESPACE_LOCAL_SIZE"},
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE", "FLUX_TASK_LOCAL_ID", ""},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", slurm_tasks_per_node}};

[[noreturn]] void reject(const char* name, const std::string& why) {
  reject_variable(name, why, ". Let the launcher set it, or unset it");
}

bool take_number(std::string_view& rest, std::uint32_t& number) {
  const auto [end, failure] = std::from_chars(rest.begin(), rest.end(), number);
  rest = {end, rest.end()};
  return failure == std::errc{};
}

bool take(std::string_view& rest, std::string_view prefix) {
  if (!rest.starts_with(prefix)) return false;
  rest.remove_prefix(prefix.size());
  return true;
}

std::uint32_t number_in(const char* name, std::uint32_t otherwise = 0) {
  std::string_view rest = variable(name);
  if (!rest.empty() && (!take_number(rest, otherwise) || !rest.empty()))
    reject(name, "it is no whole number");
  return otherwise;
}

/// "4(x2),3" stands for three machines.
std::uint32_t slurm_tasks_here() {
  std::string_view rest = variable(slurm_tasks_per_node);
  std::uint32_t machine = number_in("SLURM_NODEID");
  for (std::uint32_t tasks = 0; take_number(rest, tasks); take(rest, ",")) {
    std::uint32_t repeats = 1;
    if (take(rest, "(x") && !(take_number(rest, repeats) && take(rest, ")"))) break;
    if (machine < repeats) return tasks;
    machine -= repeats;
  }
  reject(slurm_tasks_per_node, "it has no entry for SLURM_NODEID");
}

bool is_placement_on() {
  const std::string_view placement = variable("COHORT_PLACEMENT");
  if (placement.empty() || placement == "rank" || placement == "off") return placement != "off";
  reject_variable("COHORT_PLACEMENT", "use rank or off");
}

}  // namespace

std::optional<rank> this_rank() {
  for (const launcher_variables& names : launchers) {
    const bool is_slurm = names.local_size == slurm_tasks_per_node;
    const bool has_local_size = !variable(names.local_size).empty();
    if (variable(names.local_rank).empty() || (is_slurm && !has_local_size)) continue;
    const std::uint32_t local = number_in(names.local_rank);
    const std::uint32_t local_size = is_slurm ? slurm_tasks_here() : number_in(names.local_size);
    if (has_local_size && local >= local_size)
      reject(names.local_rank, text("this machine has ", local_size, " ranks"));
    // Where the job's size is not given, a rank in the job suggests that there are other machines.
    const bool may_have_company = local_size != 1 || !variable(names.rank).empty();
    if (number_in(names.size, may_have_company ? 2 : 1) <= 1) break;
    return rank{number_in(names.rank, local), local, local_size};
  }
  return std::nullopt;
}

std::optional<rank> placed_rank() { return is_placement_on() ? this_rank() : std::nullopt; }

std::optional<rank> rank_sharing_machine() {
  const std::optional<rank> self = placed_rank();
  return self && self->ranks_on_machine > 1 ? self : std::nullopt;
}

}  // namespace cohort::inline support
