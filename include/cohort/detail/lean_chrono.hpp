// Clocks and durations, without the calendars of <chrono>, which are slow to parse.
#pragma once

#include <string>

#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE >= 12 && _GLIBCXX_RELEASE <= 14
#include <bits/chrono.h>
#else
#include <chrono>
#endif
