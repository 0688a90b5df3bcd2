// Errors that arise after submission reach a handler, or else fail the process.
#include <cstdlib>
#include <stdexcept>

#include "support/device.hpp"

namespace {

using messages = std::vector<std::string>;
using testing::ExitedWithCode;

sycl::event fail_later(sycl::queue& q, const char* message) {
  return q.submit([=](sycl::handler& h) { h.host_task([=] { throw std::runtime_error(message); }); });
}

sycl::async_handler collect_into(messages& collected) {
  return [&collected](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors) {
      try {
        std::rethrow_exception(error);
      } catch (const std::runtime_error& failure) {
        collected.emplace_back(failure.what());
      }
    }
  };
}

TEST(AsyncError, OfAnEarlierCommandInAnotherQueueComesWithTheEvent) {
  messages first;
  messages last;
  sycl::queue first_queue(collect_into(first));
  sycl::queue last_queue(collect_into(last));
  const sycl::event failed = fail_later(first_queue, "earlier");
  const sycl::event between = last_queue.ext_oneapi_submit_barrier({failed});
  last_queue.ext_oneapi_submit_barrier({between}).wait_and_throw();
  EXPECT_EQ(first, messages{"earlier"});
  EXPECT_EQ(last, messages{});
}

TEST(AsyncError, ReachesTheHandlerOnceAndOnlyWhenAskedFor) {
  messages collected;
  sycl::queue q(collect_into(collected), sycl::property::queue::in_order{});
  fail_later(q, "first");
  fail_later(q, "second");
  q.wait();
  EXPECT_EQ(collected, messages{});
  q.throw_asynchronous();
  q.wait_and_throw();
  EXPECT_EQ(collected, (messages{"first", "second"}));
  fail_later(q, "third").wait_and_throw();
  EXPECT_EQ(collected.back(), "third");
}

TEST(AsyncError, QueuesHandlerComesBeforeTheContexts) {
  messages by_context;
  messages by_queue;
  const sycl::context context(collect_into(by_context));
  sycl::queue plain(context, sycl::device());
  sycl::queue own(context, sycl::device(), collect_into(by_queue));
  fail_later(plain, "plain").wait_and_throw();
  fail_later(own, "own").wait_and_throw();
  EXPECT_EQ(by_context, messages{"plain"});
  EXPECT_EQ(by_queue, messages{"own"});
}

/// Leaves an error behind, and exits as if all were well.
[[noreturn]] void exit_after_error(const sycl::async_handler& handler, bool keeps_queue) {
  {
    sycl::queue q(handler);
    fail_later(q, "left behind");
    if (keeps_queue) std::exit(0);
  }
  std::exit(0);
}

TEST(AsyncErrorDeathTest, UncollectedOneIsPrintedAndFailsTheProcess) {
  for (const bool keeps_queue : {true, false}) {
    EXPECT_EXIT(exit_after_error(test::rethrow_first, keeps_queue), ExitedWithCode(1),
                "never collected.*wait_and_throw.*left behind");
    EXPECT_EXIT(exit_after_error({}, keeps_queue), ExitedWithCode(1), "asynchronous error: left behind");
  }
}

TEST(AsyncErrorDeathTest, DefaultHandlerTerminates) {
  const auto collect_without_handler = [] {
    sycl::queue q;
    fail_later(q, "unhandled").wait_and_throw();
  };
  EXPECT_DEATH(collect_without_handler(), "unhandled.*async_handler");
}

}  // namespace
