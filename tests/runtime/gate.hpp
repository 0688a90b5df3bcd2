// Holds commands back until a test lets them go.
#pragma once

#include <chrono>
#include <future>

#include "support/device.hpp"

namespace test {

/// A host task that ends when `open` is called.
class gate {
 public:
  explicit gate(sycl::queue& q)
      : event_(q.submit([opened = opening_.get_future().share()](sycl::handler& h) {
          h.host_task(
              [opened] { EXPECT_EQ(opened.wait_for(std::chrono::minutes(1)), std::future_status::ready); });
        })) {}

  void open() { opening_.set_value(); }
  sycl::event event() const { return event_; }

 private:
  std::promise<void> opening_;
  sycl::event event_;
};

inline sycl::info::event_command_status status_of(const sycl::event& event) {
  return event.get_info<sycl::info::event::command_execution_status>();
}

}  // namespace test
