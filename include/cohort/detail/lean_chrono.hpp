// Clocks and durations, without the calendars of <chrono>. Those add 0.1 s to the 1.0 s in which clang 22
// parses <sycl/sycl.hpp> with libstdc++ 12.
#pragma once

#include <string>

#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE >= 12 && _GLIBCXX_RELEASE <= 14
#include <bits/chrono.h>
#else
#include <chrono>
#endif
