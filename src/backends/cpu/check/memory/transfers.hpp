// Checks copies and fills.
#pragma once

#include "runtime/commands/command.hpp"

namespace cohort::check {

/// At its submission, under the history's lock.
void watch_ordinary_memory(const sycl::detail::operation& transfer);

/// As it starts. False if it would overrun an allocation, and so is not to run.
bool examine_transfer(const runtime::command& transfer);

}  // namespace cohort::check
