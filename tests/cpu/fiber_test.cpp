// Fibers and their stacks, with whichever switch the program is built for.
#include "backends/cpu/stacks/fiber.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cfenv>
#include <vector>

#include "backends/cpu/stacks/stack_pool.hpp"

namespace {

using namespace cohort::cpu;
using cohort::target::switch_fiber;

constexpr std::size_t ring_size = 70;  // More than one mapping of stacks.
constexpr std::size_t laps = 3;

/// What the fibers of one test share, since an entry takes no argument.
struct ring_state {
  stack_pool stacks;
  std::array<fiber_context, ring_size> contexts{};
  std::size_t current = 0;
  std::vector<double> log;
  int destroyed = 0;
};
ring_state* ring = nullptr;

class Fibers : public testing::Test {
 protected:
  Fibers() { ring = &state; }
  ~Fibers() override { ring = nullptr; }
  void run(fiber_entry entry) { leave_thread(state.stacks.take(), stack_pool::stack_bytes, entry); }

  ring_state state;
};

void go_round() {
  struct counts_destruction {
    ~counts_destruction() { ++ring->destroyed; }
  } const guard;
  const std::size_t own = ring->current;
  const std::size_t next = (own + 1) % ring_size;
  if (next != 0) ring->contexts[next] = make_fiber(ring->stacks.take(), stack_pool::stack_bytes, &go_round);
  double sum = 0;
  for (std::size_t lap = 0; lap < laps; ++lap) {
    ring->log.push_back(sum += static_cast<double>(own) + 0.5);
    ring->current = next;
    switch_fiber(&ring->contexts[next], &ring->contexts[own]);
  }
  return_to_thread();
}

TEST_F(Fibers, ResumeWhereTheyStoppedAndAreDroppedWithoutUnwinding) {
  run(&go_round);
  ASSERT_EQ(state.log.size(), laps * ring_size);
  for (std::size_t i = 0; i < state.log.size(); ++i) {
    const std::size_t lap = i / ring_size;
    EXPECT_EQ(state.log[i], static_cast<double>(lap + 1) * (static_cast<double>(i % ring_size) + 0.5)) << i;
  }
  EXPECT_EQ(state.destroyed, 0);
  for (std::size_t i = 0; i < ring_size; ++i)
    EXPECT_EQ(state.stacks.locate(stack_address(state.contexts[i])).index, i);
}

TEST_F(Fibers, StartOnStacksThatOthersWereDroppedOn) {
  run(&go_round);
  const std::vector<double> first = std::exchange(state.log, {});
  state.stacks.keep_at_most(ring_size * 2);
  run(&go_round);
  EXPECT_EQ(state.log, first);
}

TEST_F(Fibers, LeaveTheThreadItsRounding) {
  run([] {
    std::fesetround(FE_UPWARD);
    return_to_thread();
  });
  EXPECT_EQ(std::fegetround(), FE_TONEAREST);
}

TEST_F(Fibers, HaveStacksThatKnowTheirBounds) {
  const auto* const top = static_cast<const std::byte*>(state.stacks.take());
  const stack_pool::location stack = state.stacks.locate(top - 1);
  EXPECT_GE(static_cast<std::size_t>(top - stack.bottom), stack_pool::stack_bytes);
  EXPECT_FALSE(state.stacks.is_guard(stack.bottom));
  EXPECT_TRUE(state.stacks.is_guard(stack.bottom - 1));
  EXPECT_TRUE(state.stacks.is_guard(stack.bottom - stack_pool::guard_bytes));
  EXPECT_EQ(state.stacks.words_above(top - 64).size_bytes(), 64U);
  EXPECT_TRUE(state.stacks.words_above(&state).empty());
}

TEST(FibersDeathTest, AThreadCannotReturnToItself) {
  EXPECT_DEATH(return_to_thread(), "only a fiber returns to its thread");
}

}  // namespace
