// Who waits for whom, with no fibers: the test plays the work-items.
#include "backends/cpu/fibers/group_waits.hpp"

#include <gtest/gtest.h>

namespace {

using namespace cohort::cpu;

/// Ten work-items in sub-groups of four, which have all started.
class GroupWaits : public testing::Test {
 protected:
  GroupWaits() {
    waits.reset(10, 4, nullptr);
    waits.note_started(10);
  }

  bool meet_all(std::uint32_t count, stop_kind kind = stop_kind::work_group_meeting) {
    return waits.meet_all(count, {}, kind, nullptr);
  }

  /// Takes all that can run, in the order in which they would.
  item_list resumed() {
    item_list items;
    for (next_step step = waits.next_after(0); step.action != next_step::none;
         step = waits.next_after(step.item))
      items.push_back(step.item);
    return items;
  }

  group_waits waits;
};

TEST_F(GroupWaits, ABarrierLetsAllGoWhenTheLastComes) {
  EXPECT_TRUE(meet_all(9));
  EXPECT_EQ(resumed(), item_list{});
  EXPECT_FALSE(meet_all(1));
  EXPECT_EQ(resumed(), (item_list{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}));
}

TEST_F(GroupWaits, AReturnCompletesABarrier) {
  EXPECT_TRUE(meet_all(5));
  waits.retire(3, 8);
  EXPECT_EQ(resumed(), (item_list{0, 1, 2, 8, 9}));
}

TEST_F(GroupWaits, DisjointLanesAdvanceApart) {
  EXPECT_TRUE(waits.meet_lanes(4, 5, {}, 0b0101, nullptr));
  EXPECT_TRUE(waits.meet_lanes(5, 6, {}, 0b1010, nullptr));
  EXPECT_FALSE(waits.meet_lanes(7, 8, {}, 0b1010, nullptr));
  EXPECT_EQ(resumed(), (item_list{5, 7}));
}

TEST_F(GroupWaits, AShortSubGroupWaitsForNoMissingLane) {
  EXPECT_FALSE(waits.meet_lanes(8, 10, {}, ~lane_mask{0}, nullptr));
  EXPECT_EQ(resumed(), (item_list{8, 9}));
}

TEST_F(GroupWaits, ARootBarrierHoldsTheGroupUntilItIsReleased) {
  EXPECT_FALSE(meet_all(10, stop_kind::root_barrier));
  EXPECT_TRUE(waits.is_held());
  EXPECT_EQ(resumed(), item_list{});
  waits.release();
  EXPECT_EQ(resumed().size(), 10U);
}

TEST_F(GroupWaits, AYieldIsNoDeadlock) {
  meet_all(9);
  waits.yield(6);
  EXPECT_EQ(resumed(), item_list{});
  EXPECT_FALSE(waits.is_deadlocked());
  waits.wake_yielded();
  EXPECT_EQ(resumed(), item_list{6});
}

TEST_F(GroupWaits, ADeadlockNamesWhoCameAndWhoDidNot) {
  waits.meet_lanes(4, 6, {}, 0b1111, nullptr);
  meet_all(8);
  EXPECT_EQ(resumed(), item_list{});
  EXPECT_TRUE(waits.is_deadlocked());
  const std::vector<open_wait> open = waits.open_waits();
  ASSERT_EQ(open.size(), 2U);
  EXPECT_EQ(open[0].missing, (item_list{4, 5}));
  EXPECT_EQ(open[1].came, (item_list{4, 5}));
  EXPECT_EQ(open[1].missing, (item_list{2, 3}));
}

using GroupWaitsDeathTest = GroupWaits;

TEST_F(GroupWaitsDeathTest, CountingAWorkItemTwiceIsCaught) {
  waits.retire(0, 2);
  EXPECT_DEATH(waits.retire(1, 3), "each work-item returns once");
  EXPECT_DEATH(meet_all(9), "each work-item arrives at a meeting once");
}

}  // namespace
