#pragma once

#include <cstdint>
#include <vector>

#include <sycl/backend.hpp>
#include <sycl/detail/handle.hpp>

namespace sycl {

namespace info {
enum class event_command_status : int { submitted, running, complete };

namespace event {
struct command_execution_status {
  using return_type = event_command_status;
};
}  // namespace event

// Nanoseconds on the host's steady clock.
namespace event_profiling {
struct command_submit {
  using return_type = std::uint64_t;
};
struct command_start {
  using return_type = std::uint64_t;
};
struct command_end {
  using return_type = std::uint64_t;
};
}  // namespace event_profiling
}  // namespace info

class event : public detail::handle<event, std::shared_ptr<cohort::runtime::command>> {
 public:
  using handle::handle;
  /// An event that is complete already.
  event();

  backend get_backend() const noexcept;
  /// The events that this one still waits for.
  std::vector<event> get_wait_list();

  void wait();
  void wait_and_throw();
  static void wait(const std::vector<event>& events);
  static void wait_and_throw(const std::vector<event>& events);

  template <class Param>
  typename Param::return_type get_info() const {
    return query(Param{});
  }
  /// Waits for the command. Throws errc::invalid unless its queue has property::queue::enable_profiling.
  template <class Param>
  typename Param::return_type get_profiling_info() const {
    return query(Param{});
  }

 private:
  info::event_command_status query(info::event::command_execution_status) const;
  std::uint64_t query(info::event_profiling::command_submit) const;
  std::uint64_t query(info::event_profiling::command_start) const;
  std::uint64_t query(info::event_profiling::command_end) const;
};

}  // namespace sycl

template <>
struct std::hash<sycl::event> : sycl::detail::hash_handle {};
