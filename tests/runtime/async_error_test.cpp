// Errors that arise after submission reach a handler, or else fail the process.
#include <pthread.h>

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

TEST(AsyncError, OfEveryQueueInALongChainComesOnceWithTheLastEvent) {
  messages collected;
  messages unrelated;
  sycl::queue beside(collect_into(unrelated));
  fail_later(beside, "unrelated").wait();
  std::vector<sycl::event> chain(1);
  for (int i = 0; i < 100; ++i) {
    chain.push_back(sycl::queue(collect_into(collected)).submit([&](sycl::handler& h) {
      h.depends_on(chain.back());
      h.host_task([i] { throw std::runtime_error(std::to_string(i)); });
    }));
    if (i % 7 == 0) chain.back().wait();
  }
  chain.back().wait_and_throw();
  ASSERT_EQ(collected.size(), 100U);
  EXPECT_EQ(collected.front() + collected.back(), "099");
  sycl::event::wait_and_throw(chain);
  EXPECT_EQ(collected.size(), 100U);
  EXPECT_EQ(unrelated, messages{});
  beside.throw_asynchronous();
}

TEST(AsyncErrorDeathTest, AHostTaskThatGetsNoThreadIsOneAndLaterWorkRuns) {
  const auto exit_with_value = [] {
    const test::device_array<int> value(1);
    pthread_attr_t huge;
    pthread_attr_init(&huge);
    pthread_attr_setstacksize(&huge, std::size_t{1} << 60);
    pthread_setattr_default_np(&huge);
    test::queue().submit([](sycl::handler& h) { h.host_task([] {}); });
    test::queue().fill(value.data(), 7, 1);
    test::expect_error(sycl::errc::runtime, {"refused a thread"}, [] { test::queue().wait_and_throw(); });
    _exit(HasFailure() ? 1 : value.read().front());
  };
  EXPECT_EXIT(exit_with_value(), ExitedWithCode(7), "");
}

}  // namespace
