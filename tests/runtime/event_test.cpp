// What an event says about its command.
#include "runtime/gate.hpp"

namespace {

namespace profiling = sycl::info::event_profiling;
using sycl::info::event_command_status;
using test::status_of;

TEST(Event, DefaultOneIsComplete) {
  sycl::event event;
  event.wait_and_throw();
  EXPECT_EQ(status_of(event), event_command_status::complete);
  EXPECT_TRUE(event.get_wait_list().empty());
}

TEST(Event, StatusFollowsTheCommand) {
  sycl::queue q;
  test::gate gate(q);
  sycl::event held = q.single_task(gate.event(), [] {});
  EXPECT_NE(status_of(gate.event()), event_command_status::complete);
  EXPECT_EQ(status_of(held), event_command_status::submitted);
  EXPECT_TRUE(held.get_wait_list() == std::vector{gate.event()});
  EXPECT_EQ(held.get_backend(), q.get_backend());
  gate.open();
  held.wait();
  EXPECT_EQ(status_of(gate.event()), event_command_status::complete);
  EXPECT_EQ(status_of(held), event_command_status::complete);
}

TEST(Event, EveryKindOfCommandHasOrderedTimes) {
  sycl::queue q({sycl::property::queue::in_order{}, sycl::property::queue::enable_profiling{}});
  constexpr std::size_t count = 1 << 16;
  const test::device_array<int> values(2 * count);
  int* const data = values.data();
  const std::vector events{q.parallel_for(count, [=](sycl::id<1> i) { data[i] = 1; }),
                           q.fill(data, 2, count),
                           q.copy(data, data + count, count),
                           q.submit([](sycl::handler& h) { h.host_task([] {}); }),
                           q.memset(data, 0, 0),
                           q.ext_oneapi_submit_barrier(),
                           q.submit([](sycl::handler&) {})};
  std::uint64_t previous_submit = 1;
  for (const sycl::event& event : events) {
    const std::uint64_t submit = event.get_profiling_info<profiling::command_submit>();
    const std::uint64_t start = event.get_profiling_info<profiling::command_start>();
    EXPECT_LE(std::exchange(previous_submit, submit), submit);
    EXPECT_LE(submit, start);
    EXPECT_LE(start, event.get_profiling_info<profiling::command_end>());
    EXPECT_EQ(status_of(event), event_command_status::complete);
  }
  EXPECT_LT(events[0].get_profiling_info<profiling::command_start>(),
            events[0].get_profiling_info<profiling::command_end>());
}

TEST(Event, HasNoTimesWithoutProfiling) {
  for (const sycl::event& event : {sycl::event(), test::queue().ext_oneapi_submit_barrier()}) {
    test::expect_error(sycl::errc::invalid, {"enable_profiling"},
                       [&] { event.get_profiling_info<profiling::command_end>(); });
  }
}

}  // namespace
