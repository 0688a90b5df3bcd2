// For one file of a program.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

#include "cuda/stand_in/machine.hpp"

/// Takes the place of the C library's, so that an hour can pass at once, and the same way in every run.
// NOLINTNEXTLINE(misc-definitions-in-headers)
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  std::atomic<std::uint64_t>& now = stand_in::the_machine().virtual_time;
  if (now == 0 || clock != CLOCK_MONOTONIC) return static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  const std::uint64_t read = now += 200;
  *time = {static_cast<time_t>(read / 1'000'000'000), static_cast<long>(read % 1'000'000'000)};
  return 0;
}
