#include "backends/cpu/launch/group_queue.hpp"

#include <gtest/gtest.h>

#include <deque>
#include <vector>

namespace {

using cohort::cpu::group_queue;

struct queued_launch {
  queued_launch(std::size_t groups, std::uint32_t workers, bool root_sync, bool in_any_order = true) {
    kernel.demands.root_sync = root_sync;
    run.kernel = &kernel;
    run.plan.groups[0] = groups;
    run.plan.groups[1] = run.plan.groups[2] = 1;
    run.share_among(workers, in_any_order);
    for (std::uint32_t index = 0; index < workers; ++index) queues.emplace_back(run, index);
  }

  cohort::cpu::kernel_run run{};
  cohort::runtime::kernel_record kernel{};
  std::deque<group_queue> queues;
};

TEST(GroupQueue, GivesEachWorkGroupToOneWorker) {
  for (const bool root_sync : {false, true}) {
    for (const std::size_t groups : {3U, 97U, 100'003U}) {
      queued_launch launch(groups, 3, root_sync);
      std::vector<int> taken(groups);
      for (bool has_any = true; std::exchange(has_any, false);) {
        for (group_queue& each : launch.queues) {
          if (!each.has_next()) continue;
          ++taken.at(each.take());
          has_any = true;
        }
      }
      EXPECT_EQ(taken, std::vector<int>(groups, 1)) << groups << " groups, root_sync " << root_sync;
    }
  }
}

TEST(GroupQueue, GivesAWorkerTheSameWorkGroupsWhoeverComesFirst) {
  queued_launch launch(6, 3, false);
  for (const auto& [worker, group] : {std::pair{2U, 2U}, {0, 0}, {2, 5}, {1, 1}, {2, 3}}) {
    ASSERT_TRUE(launch.queues[worker].has_next());
    EXPECT_EQ(launch.queues[worker].take(), group);
  }
}

TEST(GroupQueue, StartsWorkGroupsThatMayWaitInOrder) {
  queued_launch launch(6, 3, false, false);
  for (std::size_t group = 0; group < 6; ++group) {
    group_queue& taker = launch.queues[2 - group / 3];
    ASSERT_TRUE(taker.has_next());
    EXPECT_EQ(taker.take(), group);
  }
}

TEST(GroupQueue, SharesARootLaunchEvenlyFromTheStart) {
  const queued_launch launch(11, 3, true);
  EXPECT_EQ(launch.queues[0].claimed(), 3U);
  EXPECT_EQ(launch.queues[1].claimed(), 4U);
  EXPECT_EQ(launch.queues[2].claimed(), 4U);
}

TEST(GroupQueue, ClaimsNothingOnceTheLaunchHasFailed) {
  queued_launch launch(10, 2, false);
  EXPECT_TRUE(launch.queues[0].has_next());
  launch.run.has_failed = true;
  EXPECT_FALSE(launch.queues[1].has_next());
}

}  // namespace
