// What the tests of graphs share.
#pragma once

#include "support/device.hpp"

namespace test {

using numbers = std::vector<std::uint32_t>;
using after = exp::property::node::depends_on;
inline constexpr exp::property::graph::updatable updatable;

inline sycl::queue unordered_queue() {
  return sycl::queue(queue().get_context(), queue().get_device(), rethrow_first);
}

/// A command group that puts a digit after those of `*number`, which shows the order of several.
inline auto append_digit(std::uint32_t* number, std::uint32_t digit) {
  return [=](sycl::handler& h) { h.single_task([=] { *number = *number * 10 + digit; }); };
}

/// What `submit()` gives `source`.
template <class Submit>
exp::command_graph<> recorded(sycl::queue& source, const Submit& submit,
                              const sycl::property_list& properties = {}) {
  exp::command_graph graph(source, properties);
  graph.begin_recording(source);
  submit();
  graph.end_recording();
  return graph;
}

}  // namespace test
