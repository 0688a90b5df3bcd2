// What a rank reads from its launcher, and which processors fall to it.
#include "support/rank.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <set>
#include <sycl/exception.hpp>

#include "backends/cpu/device/rank_share.hpp"

namespace {

using cohort::this_rank;
using cohort::cpu::processor;
using cohort::cpu::share_for;
using variables = std::map<std::string, std::string>;

template <class Read>
auto with(const variables& given, const Read& read) {
  struct restorer {
    const variables& given;
    ~restorer() {
      for (const auto& [name, value] : given) unsetenv(name.c_str());
    }
  } restore{given};
  for (const auto& [name, value] : given) setenv(name.c_str(), value.c_str(), 1);
  return read();
}

std::vector<std::uint32_t> rank_with(const variables& given) {
  const auto self = with(given, this_rank);
  return self ? std::vector{self->in_job, self->on_machine, self->ranks_on_machine}
              : std::vector<std::uint32_t>{};
}

variables open_mpi(int local_rank, int local_size) {
  return {{"OMPI_COMM_WORLD_LOCAL_RANK", std::to_string(local_rank)},
          {"OMPI_COMM_WORLD_LOCAL_SIZE", std::to_string(local_size)}};
}

TEST(Rank, ComesFromEachLauncher) {
  using numbers = std::vector<std::uint32_t>;
  const variables slurm{{"SLURM_PROCID", "9"},
                        {"SLURM_STEP_NUM_TASKS", "11"},
                        {"SLURM_LOCALID", "1"},
                        {"SLURM_NODEID", "2"},
                        {"SLURM_STEP_TASKS_PER_NODE", "4(x2),3"}};
  EXPECT_EQ(rank_with(slurm), (numbers{9, 1, 3}));
  EXPECT_EQ(
      rank_with({{"PMI_RANK", "5"}, {"PMI_SIZE", "6"}, {"MPI_LOCALRANKID", "0"}, {"MPI_LOCALNRANKS", "1"}}),
      (numbers{5, 0, 1}));
  EXPECT_EQ(rank_with({{"PALS_RANKID", "6"}, {"PALS_LOCAL_RANKID", "2"}, {"PALS_LOCAL_SIZE", "4"}}),
            (numbers{6, 2, 4}));
  EXPECT_EQ(rank_with({{"PALS_RANKID", "6"}, {"PALS_LOCAL_RANKID", "0"}, {"PALS_LOCAL_SIZE", "1"}}),
            (numbers{6, 0, 1}));
  EXPECT_EQ(rank_with({{"PMI_RANK", "6"}, {"PMI_LOCAL_RANK", "2"}, {"PMI_LOCAL_SIZE", "3"}}),
            (numbers{6, 2, 3}));
  EXPECT_EQ(rank_with({{"JSM_NAMESPACE_RANK", "7"},
                       {"JSM_NAMESPACE_LOCAL_RANK", "1"},
                       {"JSM_NAMESPACE_LOCAL_SIZE", "6"}}),
            (numbers{7, 1, 6}));
  EXPECT_EQ(rank_with({{"FLUX_TASK_RANK", "5"}, {"FLUX_JOB_SIZE", "8"}, {"FLUX_TASK_LOCAL_ID", "1"}}),
            (numbers{5, 1, 0}));
  variables mpirun_in_slurm = open_mpi(3, 4);
  mpirun_in_slurm.insert(slurm.begin(), slurm.end());
  EXPECT_EQ(rank_with(mpirun_in_slurm), (numbers{3, 3, 4}));
}

TEST(Rank, LoneProcessesAndBatchScriptsHaveNone) {
  EXPECT_TRUE(rank_with({}).empty());
  EXPECT_TRUE(rank_with(open_mpi(0, 1)).empty());
  EXPECT_TRUE(rank_with({{"SLURM_PROCID", "0"}, {"SLURM_LOCALID", "0"}, {"SLURM_NTASKS", "8"}}).empty());
}

TEST(Rank, WithNoLocalSizeKeepsItsProcessors) {
  const variables given{{"PALS_LOCAL_RANKID", "3"}};
  EXPECT_EQ(rank_with(given), (std::vector<std::uint32_t>{3, 3, 0}));
  EXPECT_FALSE(with(given, cohort::rank_sharing_machine));
}

TEST(Rank, NonsenseIsRefused) {
  for (const variables& given : {open_mpi(2, 2), open_mpi(-1, 2), open_mpi(0, 0),
                                 variables{{"SLURM_LOCALID", "0"}, {"SLURM_STEP_TASKS_PER_NODE", "2(x"}}}) {
    EXPECT_THROW(rank_with(given), sycl::exception);
  }
  EXPECT_THROW(with({{"COHORT_PLACEMENT", "no"}}, cohort::rank_sharing_machine), sycl::exception);
}

std::vector<processor> machine(std::uint32_t cores, std::uint32_t threads_per_core) {
  std::vector<processor> all;
  all.reserve(cores * threads_per_core);
  for (std::uint32_t i = 0; i < cores * threads_per_core; ++i)
    all.push_back({i / threads_per_core + i % threads_per_core * cores, i / threads_per_core, 0, 0});
  return all;
}

TEST(Share, UnboundRanksDivideTheMachine) {
  for (std::uint32_t cores = 1; cores <= 9; ++cores) {
    for (const std::uint32_t threads_per_core : {1U, 2U, 4U}) {
      const std::vector<processor> all = machine(cores, threads_per_core);
      for (std::uint32_t ranks = 2; ranks <= all.size() + 2; ++ranks) {
        SCOPED_TRACE(testing::Message() << ranks << " ranks, " << cores << " cores of " << threads_per_core);
        std::multiset<std::uint32_t> taken;
        std::set<std::size_t> sizes;
        std::map<std::uint32_t, std::set<std::uint32_t>> ranks_by_core;
        for (std::uint32_t rank = 0; rank < ranks; ++rank) {
          const auto share = share_for({rank, rank, ranks}, all, all.size());
          ASSERT_EQ(share.threads, share.processors.size());
          sizes.insert(share.threads);
          for (const processor& each : share.processors) {
            taken.insert(each.id);
            ranks_by_core[each.core].insert(rank);
          }
        }
        EXPECT_EQ(taken.size(), std::max<std::size_t>(ranks, all.size()));
        EXPECT_EQ(std::set(taken.begin(), taken.end()).size(), all.size());
        EXPECT_GE(*sizes.begin(), 1U);
        EXPECT_LE(*sizes.rbegin() - *sizes.begin(), threads_per_core);
        for (const auto& [core, users] : ranks_by_core) EXPECT_TRUE(ranks > cores || users.size() == 1);
      }
    }
  }
}

TEST(Share, ALaunchersBindingStands) {
  const std::vector<processor> package = machine(8, 2);
  for (const auto& [ranks, threads] : {std::pair{2U, 16U}, {3U, 8U}, {8U, 4U}, {100U, 1U}}) {
    const auto share = share_for({1, 1, ranks}, package, 2 * package.size());
    EXPECT_EQ(share.processors.size(), package.size());
    EXPECT_EQ(share.threads, threads);
  }
}

}  // namespace
