// The addresses of the placeholders that host tasks have required. A task may reach one through a pointer,
// where its submission cannot put the address in.
#pragma once

#include <memory>
#include <vector>

#include "runtime/commands/access_order.hpp"

namespace cohort::runtime {

/// They can be looked up while the result lives. Null if `uses` has no placeholder.
std::shared_ptr<void> publish_placeholders(const std::vector<buffer_use>& uses, const device& runner);

/// The start of its buffer or sub-buffer on `runner`, or on the host if that is null. Null if no task has it.
std::byte* find_placeholder(std::uint32_t accessor_serial, const device* runner);

}  // namespace cohort::runtime
